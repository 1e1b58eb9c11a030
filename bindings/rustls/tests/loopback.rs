//! The example server and client over loopback, against each other and against OpenSSL's.
//!
//! Run them with `MLDSA_OPENSSL=/path/to/openssl cargo test -p mldsa-rustls -- --include-ignored`.

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use common::Identity;
use mldsa_simd::AnyParameterSet::{self, MlDsa44, MlDsa65, MlDsa87};
use mldsa_simd::PrivateKeyForm;
use tempfile::TempDir;
use x509_cert::der::pem::{self, LineEnding};

const SERVER: &str = "server --cert server.crt --key server.key --listen 127.0.0.1:0";
const S_SERVER: &str = "openssl s_server -www -accept 127.0.0.1:0 -cert server.crt -key server.key";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("request", "GET / HTTP/1.0\r\n\r\n");
        folder
    }

    /// With keys and certificates that OpenSSL made: `ca`, and under it `server` and `client`.
    fn by_openssl(authority: &str, peers: &str) -> Self {
        let folder = Self::new();
        let request = |name: &str, algorithm: &str, rest: &str| {
            let files = format!("-keyout {name}.key -out {name}.crt");
            folder.succeeds(&format!(
                "openssl req -x509 -noenc -newkey {algorithm} {files} -subj /CN={name} {rest}"
            ));
        };
        request("ca", authority, "");
        let leaf =
            "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost";
        request("server", peers, leaf);
        request("client", peers, leaf);
        folder
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn save(&self, name: &str, identity: &Identity) {
        let blocks =
            identity.chain.iter().map(|der| pem::encode_string("CERTIFICATE", LineEnding::LF, der).unwrap());
        self.write(&format!("{name}.crt"), &blocks.collect::<String>());
        self.write(&format!("{name}.key"), &identity.key.to_pem(PrivateKeyForm::Seed).unwrap());
    }

    /// Changes one digit of the signature.
    fn tamper_with(&self, name: &str) {
        let mut text = fs::read_to_string(self.0.path().join(name)).unwrap();
        let at = text[..text.rfind("-----END").unwrap() - 60].rfind(|c| c != '\n').unwrap();
        text.replace_range(at..=at, if text[at..].starts_with('A') { "B" } else { "A" });
        self.write(name, &text);
    }

    /// The line's first word is `openssl`, or the name of an example.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = match words.next().unwrap() {
            "openssl" => {
                env::var_os("MLDSA_OPENSSL").expect("MLDSA_OPENSSL must name OpenSSL 3.5 or later").into()
            }
            example => {
                let folder = env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
                assert!(folder.is_dir(), "the examples are not built: run `cargo test` without `--test`");
                folder.join(example)
            }
        };
        let mut command = Command::new(program);
        command
            .args(words)
            .current_dir(&self.0)
            .stdin(fs::File::open(self.0.path().join("request")).unwrap());
        command
    }

    fn run(&self, line: &str) -> (Option<i32>, String) {
        let output = self.command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }

    fn succeeds(&self, line: &str) -> String {
        let (code, text) = self.run(line);
        assert_eq!(code, Some(0), "{line}: {text}");
        text
    }

    fn prints(&self, line: &str, expected: &[&str]) {
        let text = self.succeeds(line);
        assert!(expected.iter().all(|part| text.contains(part)), "{line}: {text}");
    }

    fn fails(&self, line: &str, cause: &str) {
        let (code, text) = self.run(line);
        assert!(code == Some(1) && text.contains(cause), "{line}: {code:?}, {text}");
    }

    fn serve(&self, line: &str) -> Server {
        let mut process = self.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let mut lines = (&mut output).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line[line.find("127.0.0.1:")?..].to_owned()));
        Server {
            process,
            _output: output,
            address: address.unwrap_or_else(|| panic!("{line} did not listen")),
        }
    }
}

struct Server {
    process: Child,
    /// Held open, so that it can go on printing.
    _output: BufReader<ChildStdout>,
    address: String,
}

impl Server {
    fn client(&self, rest: &str) -> String {
        format!("client --ca ca.crt --connect {} {rest}", self.address)
    }

    fn s_client(&self, rest: &str) -> String {
        let checks = "-CAfile ca.crt -verify_return_error -verify_hostname localhost";
        format!("openssl s_client -brief -ign_eof {checks} -connect {} {rest}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn our_own_files() -> Folder {
    let (folder, root) = (Folder::new(), Identity::root(MlDsa87));
    folder.save("ca", &root);
    folder.save("server", &root.issue("middle", MlDsa65).issue("localhost", MlDsa44));
    folder.save("client", &root.issue("localhost", MlDsa65));
    folder
}

#[test]
fn the_examples_talk_to_each_other() {
    let folder = our_own_files();
    let (open, strict) = (folder.serve(SERVER), folder.serve(&format!("{SERVER} --client-ca ca.crt")));
    folder.prints(&open.client(""), &["Hello, anonymous client"]);
    folder.fails(&open.client("--name example.com"), "not valid for name");
    folder.fails(&strict.client(""), "CertificateRequired");
    folder.prints(&strict.client("--cert client.crt --key client.key"), &["Hello, certified client"]);
}

#[test]
fn the_server_names_what_is_wrong_with_its_options() {
    let folder = our_own_files();
    for (from, to, cause) in [
        ("server.key", "client.key", "KeyMismatch"),
        ("server.key", "server.crt", "cannot read an unencrypted private key in PEM from server.crt"),
        ("server.crt", "server.key", "server.key has no certificate"),
        ("server.crt", "absent", "cannot read certificates from absent"),
        (":0", "", "cannot listen on 127.0.0.1"),
    ] {
        folder.fails(&SERVER.replace(from, to), cause);
    }
}

/// Each set as the peers' under another as the authority's, and ML-DSA above and below Ed25519.
fn pairings() -> impl Iterator<Item = (Folder, String)> {
    let [a, b, c] = AnyParameterSet::ALL.map(AnyParameterSet::name);
    [(a, b), (b, c), (c, a), ("Ed25519", a), (a, "Ed25519")].into_iter().map(|(authority, peers)| {
        (Folder::by_openssl(authority, peers), peers.replace('-', "").to_lowercase())
    })
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later in MLDSA_OPENSSL"]
fn openssl_as_the_client() {
    for (folder, scheme) in pairings() {
        let (open, strict) = (folder.serve(SERVER), folder.serve(&format!("{SERVER} --client-ca ca.crt")));
        let signed = format!("Signature type: {scheme}");
        folder.prints(&open.s_client(""), &[&signed, "Verification: OK", "Hello, anonymous client"]);
        folder.fails(&open.s_client("-sigalgs ecdsa_secp256r1_sha256"), "alert handshake failure");

        let certified = strict.s_client("-cert client.crt -key client.key");
        folder.prints(&certified, &[&signed, "Hello, certified client"]);
        folder.fails(&strict.s_client(""), "alert certificate required");
        folder.tamper_with("client.crt");
        folder.fails(&certified, "alert decrypt error");
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later in MLDSA_OPENSSL"]
fn openssl_as_the_server() {
    for (folder, scheme) in pairings() {
        folder.prints(&folder.serve(S_SERVER).client(""), &["TLSv1.3", "no client certificate available"]);

        let strict = folder.serve(&format!("{S_SERVER} -CAfile ca.crt -Verify 1 -verify_return_error"));
        let (certified, signed) =
            (strict.client("--cert client.crt --key client.key"), format!("Peer signature type: {scheme}"));
        folder.prints(&certified, &[&signed, "Subject: CN=client", "Verify return code: 0 (ok)"]);

        folder.tamper_with("server.crt");
        folder.fails(&folder.serve(S_SERVER).client(""), "invalid peer certificate: BadSignature");
    }
}
