//! `kat --accumulated --state`.

use std::{fs, process::Stdio, thread, time::Duration};

use mldsa_simd::Backend;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::harness::{Folder, MESSAGE, hex};

const SHORT_RUN: &str = "--backend portable kat --accumulated 100 --set 44 --state state";

fn after_a_short_run() -> (Folder, String) {
    let folder = Folder::new();
    folder.run(SHORT_RUN).ok();
    let state = String::from_utf8(folder.read("state")).unwrap();
    (folder, state)
}

#[test]
fn a_killed_run_resumes_and_reaches_the_published_digest() {
    let (folder, backend) = (Folder::new(), Backend::available().last().unwrap());
    let arguments = format!("--backend {backend} kat --accumulated 10000 --set 44 --state state");
    let name = format!("ML-DSA-44 on {backend}");
    // Whenever the file is read, it is whole.
    let saved_keys = || {
        let file: Value = serde_json::from_slice(&fs::read(folder.path("state")).ok()?).unwrap();
        file["state"]["digests"][&name]["keys"].as_u64()
    };
    let mut child = folder.command(&arguments).stdout(Stdio::null()).spawn().unwrap();
    while saved_keys().is_none() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let keys = saved_keys().unwrap();
    assert!((1..10000).contains(&keys), "{keys}");

    let resumed = folder.run(&arguments).exits(0);
    assert_eq!(resumed.stderr(), format!("mldsa: {name}: resuming after {keys} keys\n"));
    assert!(resumed.stdout().contains("1 passed, 0 failed  in total"));
    assert_eq!(saved_keys(), Some(10000));
}

#[test]
fn each_set_and_backend_has_its_own_digest() {
    let folder = Folder::new();
    folder.write("state", "");
    let [first, second] = [(); 2].map(|()| folder.run("kat --accumulated 100 --state state").exits(0));
    assert_eq!(first.stdout(), second.stdout());
    assert_eq!(first.stderr(), "");
    assert_eq!(second.stderr().matches("resuming after 100 keys").count(), 3 * Backend::available().count());
}

#[test]
fn the_digest_comes_from_the_saved_state() {
    let (folder, file) = after_a_short_run();
    let mut file: Value = serde_json::from_str(&file).unwrap();
    file["state"]["digests"]["ML-DSA-44 on portable"]["outputs"]["words"][0] = 0.into();
    file["sha256"] = hex(&Sha256::digest(file["state"].to_string())).into();
    folder.write("state", file.to_string());
    assert!(folder.run(SHORT_RUN).exits(1).stdout().contains("FAILED on portable"));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_kept() {
    let (folder, file) = after_a_short_run();
    let (recounted, newer) = (file.replace(":100,", ":101,"), file.replace("state 1", "state 2"));
    for damaged in
        [&file.as_bytes()[..file.len() / 2], recounted.as_bytes(), newer.as_bytes(), b"{}", MESSAGE]
    {
        folder.write("state", damaged);
        folder.refuses(SHORT_RUN, &["state: is damaged"]);
    }
}

#[test]
fn the_state_of_another_run_is_refused_and_kept() {
    let (folder, _) = after_a_short_run();
    let saved = "a run over 100 keys of ML-DSA-44 on portable,";
    folder.refuses(&SHORT_RUN.replace("100", "10000"), &[saved, "10000 keys"]);
    folder.refuses(&SHORT_RUN.replace("44", "65"), &[saved, "ML-DSA-65"]);
    if let Some(second) = Backend::available().nth(1) {
        folder.refuses(&SHORT_RUN.replace("portable", second.name()), &[saved, second.name()]);
    }
}

#[test]
fn a_place_that_cannot_keep_the_state_is_refused_before_the_work() {
    let folder = Folder::new();
    for (path, cause) in [("-", "regular file"), (".", "regular file"), ("missing/state", "its folder")] {
        folder.refuses(&format!("kat --accumulated 60000000 --state {path}"), &[cause]);
    }
    folder.run("kat --state state").exits(2);
}
