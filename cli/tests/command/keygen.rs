use mldsa_simd::{AnyParameterSet, AnyParameterSet::*, AnySigningKey, PrivateKeyForm};
use sha2::{Digest, Sha256};

use crate::harness::{Folder, SEED, hex, key, saved_forms};

#[test]
fn the_default_is_a_fresh_ml_dsa_87_seed_in_pem() {
    let folder = Folder::new();
    let [first, second] = ["a", "b"].map(|name| {
        assert!(folder.run(&format!("keygen --out {name} --pub-out {name}.pub")).ok().is_empty());
        let pem = String::from_utf8(folder.read(name)).unwrap();
        let key = AnySigningKey::from_pem(&pem).unwrap();
        assert_eq!(key.parameter_set(), MlDsa87);
        assert_eq!(*key.to_pem(PrivateKeyForm::Seed).unwrap(), pem);
        assert_eq!(folder.read(&format!("{name}.pub")), key.verifying_key().to_pem().as_bytes());
        pem
    });
    assert_ne!(first, second);
}

#[test]
fn every_format_and_form_is_read_back() {
    let pairs = [
        ("pem", "seed"),
        ("pem", "expanded"),
        ("pem", "both"),
        ("der", "seed"),
        ("der", "expanded"),
        ("der", "both"),
        ("jwk", "seed"),
        ("raw", "seed"),
        ("raw", "expanded"),
        ("hex", "seed"),
        ("hex", "expanded"),
        ("base64", "seed"),
        ("base64", "expanded"),
    ];
    for set in AnyParameterSet::ALL {
        let folder = Folder::with_key(set);
        folder.write("seed", SEED);
        for (format, form) in pairs {
            let options = format!("--set {set} --format {format} --form {form}");
            folder.run(&format!("keygen --seed-file seed {options} --out k --pub-out p --force")).ok();
            let bare_seed = form == "seed" && ["raw", "hex", "base64"].contains(&format);
            let hint = if bare_seed { format!("--set {set}") } else { String::new() };
            let signature = folder.run(&format!("sign --key k {hint} --deterministic message")).ok();
            assert!(signature == folder.read("sig"), "{options}");
            folder.run("verify --key p --sig sig message").ok();
            assert!(folder.run(&format!("pubkey --key key.pem --format {format}")).ok() == folder.read("p"));
        }
    }
}

#[test]
fn a_key_is_converted_and_keeps_its_set() {
    let folder = Folder::with_key(MlDsa44);
    let convert = |options: &str| folder.run(&format!("keygen --seed-file key.pem --out - {options}"));
    assert_eq!(convert("--format jwk").text().trim_end(), *key(MlDsa44).to_jwk().unwrap());
    assert_eq!(convert("--format hex").text(), hex(&SEED) + "\n");
    assert_eq!(convert("--format der --form both").ok(), *key(MlDsa44).to_der(PrivateKeyForm::Both).unwrap());
    convert("--set 65").fails(2, &["key.pem", "ML-DSA-44", "ML-DSA-65"]);
    convert("--format raw --form both").fails(2, &["--form both"]);
    convert("--format jwk --form expanded").fails(2, &["JWK"]);
    folder.write("expanded", convert("--form expanded").ok());
    folder.refuses("keygen --seed-file expanded --out k", &["expanded", "holds no seed"]);
    folder.refuses("keygen --seed-file public.pem --out k", &["public.pem", "private key is needed"]);
}

fn derived(folder: &Folder, options: &str) -> String {
    let arguments = format!("keygen --master-file master {options} --out k --force --format raw --pub-out -");
    hex(&Sha256::digest(folder.run(&arguments).ok()))
}

#[test]
fn a_binary_master_gives_the_published_keys() {
    let folder = Folder::new();
    for (master, options, digest) in [
        (
            vec![0; 32],
            "--set 65 --info platform-v1",
            "dc29825b2f9cc9f1671ca499c27d013c2b4ac86e1c6ce365f40556ec82916e57",
        ),
        (
            vec![0xff; 32],
            "--set 65 --info test",
            "b5efe3602d7d87e29ce642ff44a682ded5408e43b965b2a22e5aedec0d8ab9aa",
        ),
        (
            (0..16).collect(),
            "--info clé-1",
            "6a4644eb19d72f48a8fe8d032a1148407fde655f5ae2c29849071db3ad0fe8e9",
        ),
    ] {
        folder.write("master", master);
        assert_eq!(derived(&folder, options), digest);
    }
}

#[test]
fn a_text_master_is_never_guessed() {
    let folder = Folder::new();
    let fingerprint = |master: &[u8]| {
        let key = AnySigningKey::from_master(MlDsa87, master, "a").unwrap();
        hex(&Sha256::digest(key.verifying_key().as_bytes()))
    };
    let digits = "00".repeat(32);
    for (form, file) in saved_forms(&format!("{digits}\n")) {
        folder.write("master", &file);
        folder.refuses("keygen --master-file master --info a --out new", &["master", "--master-format"]);
        let base64 = b"\xd3\x4d\x34".repeat(16);
        for (format, master) in
            [("hex", &[0; 32][..]), ("base64", &base64), ("text", digits.as_bytes()), ("raw", &file)]
        {
            let options = format!("--info a --master-format {format}");
            assert_eq!(derived(&folder, &options), fingerprint(master), "{form} as {format}");
        }
    }
}

#[test]
fn a_short_master_or_an_empty_label_is_refused() {
    let folder = Folder::new();
    folder.write("short", [0; 15]);
    folder.write("master", [0; 16]);
    folder.refuses("keygen --master-file short --info a --out k", &["short", "16", "15"]);
    folder.refuses("keygen --master-file master --info= --out k", &["--info"]);
    folder.refuses("keygen --master-file master --master-format hex --info a --out k", &["binary"]);
    for arguments in ["--master-file master", "--info a", "--seed-file master --info a"] {
        folder.run(&format!("keygen {arguments} --out k")).exits(2);
    }
}

#[test]
fn a_master_shorter_than_a_seed_gets_a_warning() {
    let folder = Folder::new();
    let warning = |len: usize| {
        folder.write("master", hex(&vec![7; len]));
        folder
            .run("keygen --master-file master --master-format hex --info a --out k --force")
            .exits(0)
            .stderr()
    };
    assert!(warning(16).contains("a 16-byte master secret caps any parameter set at 128 bits"));
    assert!(warning(31).contains("248 bits"));
    assert_eq!(warning(32), "");
}
