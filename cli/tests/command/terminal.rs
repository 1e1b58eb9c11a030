//! What changes when a terminal is watching.

use mldsa_simd::AnyParameterSet::MlDsa44;
use rexpect::session::{PtySession, spawn_command};

use crate::{
    harness::{Folder, hex},
    passwords::{PASSWORD, encrypted_key},
};

fn in_terminal(folder: &Folder, arguments: &str) -> PtySession {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_mldsa"));
    command.args(arguments.split_whitespace()).current_dir(folder.path("")).env("TERM", "xterm");
    spawn_command(command, Some(60_000)).unwrap()
}

#[test]
fn a_terminal_gets_a_progress_bar_and_hex() {
    let folder = Folder::with_key(MlDsa44);
    let arguments = "sign --key key.pem --deterministic message";
    let screen = in_terminal(&folder, arguments).exp_eof().unwrap();
    assert!(screen.contains("11 B/11 B") && screen.contains(&hex(&folder.read("sig"))), "{screen}");
    assert_eq!(folder.run(arguments).exits(0).stderr(), "");
}

#[test]
fn accumulated_keys_are_counted() {
    let screen = in_terminal(&Folder::new(), "kat --accumulated 100 --set 44").exp_eof().unwrap();
    assert!(screen.contains("/100 keys") && screen.contains("1 passed, 0 failed"), "{screen}");
}

#[test]
fn a_password_is_asked_for() {
    let folder = Folder::with_key(MlDsa44);
    folder.write("locked", encrypted_key());
    let mut session = in_terminal(&folder, "pubkey --key locked --out p");
    session.exp_string("Password for locked: ").unwrap();
    session.send_line(PASSWORD).unwrap();
    session.exp_eof().unwrap();
    assert!(folder.read("p") == folder.read("public.pem"));
}

#[test]
fn a_new_password_is_asked_for_twice() {
    let folder = Folder::new();
    for (again, written) in [("other", false), ("secret", true)] {
        let mut session = in_terminal(&folder, "keygen --encrypt --out locked");
        for (question, answer) in [("new key: ", "secret"), ("again: ", again)] {
            session.exp_string(question).unwrap();
            session.send_line(answer).unwrap();
        }
        assert_eq!(session.exp_eof().unwrap().contains("passwords differ"), !written);
        assert_eq!(folder.path("locked").exists(), written);
    }
    folder.pipe("pubkey --key locked --password-file -", b"secret").ok();
}
