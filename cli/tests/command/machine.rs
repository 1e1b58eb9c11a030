//! `info`, `speed` and the choice of backend.

use mldsa_simd::Backend;
use serde_json::Value;

use crate::harness::{Folder, Run};

fn backend_of(folder: &Folder, arguments: &str, ceiling: &str) -> String {
    let info = Run::of(folder.command(arguments).env("MLDSA_BACKEND", ceiling)).text();
    info.lines().find_map(|line| line.strip_prefix("backend: ")).unwrap().into()
}

#[test]
fn the_fastest_backend_under_the_ceiling_is_the_default() {
    let folder = Folder::new();
    let fastest = Backend::available().last().unwrap().name();
    assert_eq!(backend_of(&folder, "info", ""), fastest);
    assert_eq!(backend_of(&folder, "info", "avx512"), fastest);
    assert_eq!(backend_of(&folder, "info", "portable"), "portable");
}

#[test]
fn the_flag_picks_a_backend_or_fails() {
    let folder = Folder::new();
    for name in Backend::NAMES {
        let arguments = format!("--backend {name} info");
        match name.parse::<Backend>() {
            Ok(_) => assert_eq!(backend_of(&folder, &arguments, "portable"), *name),
            Err(_) => folder.run(&arguments).fails(2, &[name, "not available"]),
        }
    }
    assert!(folder.run("--backend sve info").exits(2).stderr().contains("portable"));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_listed_features_explain_the_available_backends() {
    let info = Folder::new().run("info").text();
    let listed: Vec<_> =
        info.lines().find_map(|line| line.strip_prefix("features:")).unwrap().split(' ').collect();
    let avx2 = "sse3 ssse3 sse4.1 sse4.2 popcnt bmi1 bmi2 avx avx2";
    let avx512 = format!("{avx2} fma f16c avx512f avx512bw avx512vl avx512vbmi avx512vbmi2 avx512vnni");
    for (backend, needed) in [("avx2", avx2), ("avx512", &avx512)] {
        assert_eq!(needed.split(' ').all(|name| listed.contains(&name)), backend.parse::<Backend>().is_ok());
    }
}

#[test]
fn an_unknown_ceiling_is_an_error() {
    let run = Run::of(Folder::new().command("info").env("MLDSA_BACKEND", "avx3"));
    run.fails(2, &["MLDSA_BACKEND", "avx3", "portable"]);
}

#[test]
fn speed_reports_every_set_and_operation() {
    let folder = Folder::new();
    let report: Value = serde_json::from_slice(&folder.run("speed --json --rounds 65").ok()).unwrap();
    assert_eq!(report["backend"], Backend::available().last().unwrap().name());
    let sets = report["sets"].as_array().unwrap();
    let sizes: Vec<_> = sets.iter().map(|set| &set["signature_bytes"]).collect();
    assert_eq!(sizes, [2420, 3309, 4627]);
    for set in sets {
        let operations = set["operations"].as_array().unwrap();
        let names: Vec<_> = operations.iter().map(|timing| &timing["operation"]).collect();
        assert_eq!(names[..4], ["keygen", "sign", "verify", "verify, prepared"]);
        assert_eq!(names[4..], ["sign, batch", "verify, batch, prepared", "verify, batch, mixed keys"]);
        for timing in operations {
            let micros = |name: &str| timing["microseconds"][name].as_f64().unwrap();
            assert!(0.0 < micros("median") && micros("median") <= micros("p90"));
            assert!((timing["per_second"].as_f64().unwrap() * micros("mean") - 1e6).abs() < 1.0);
            assert_eq!(timing["samples"], 65u64.div_ceil(timing["batch"].as_u64().unwrap()));
            assert_eq!(timing["cycles"].is_object(), cfg!(target_arch = "x86_64"));
        }
    }
    let table = folder.run("speed --rounds 1").text();
    assert!(table.contains("ML-DSA-65: public key 1952, expanded key 4032, signature 3309 bytes"));
}

#[test]
fn a_long_enough_run_of_speed_times_a_block() {
    let report: Value = serde_json::from_slice(&Folder::new().run("speed --json --rounds 501").ok()).unwrap();
    for set in 0..3 {
        let block = &report["sets"][set]["operations"][7];
        assert_eq!(block["operation"], "verify, block");
        assert_eq!([&block["batch"], &block["samples"]], [10_000, 2]);
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(Folder::new().command("kat").stdout(writer));
    assert_eq!(run.exits(2).stderr(), "");
}
