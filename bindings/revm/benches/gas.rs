//! Gas per second at EIP-8355's prices. Each call is a whole transaction to a contract that makes
//! one STATICCALL, and only the precompile's own gas is counted.

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Chain, signed_input};
use mldsa_revm::{EIP_8355, Precompiles};
use mldsa_simd::Backend;
use revm::primitives::U256;
use revm::primitives::hardfork::SpecId;

const KEYS: u8 = 64;
const MESSAGE_LENS: [usize; 3] = [32, 256, 65_536];

fn main() {
    // `cargo bench` passes this flag. Under `cargo test` it is enough that every call runs.
    let measuring = std::env::args().any(|argument| argument == "--bench");
    let (warm_up, rounds) = if measuring { (200, 3_000) } else { (0, 1) };

    println!("Backend {}, median of {rounds} transactions\n", Backend::active());
    println!("| Set | Message, bytes | Gas | Time, µs | Mgas/s |\n|---|--:|--:|--:|--:|");
    // One length at a time, since a long message would evict the next call's data from the cache.
    for len in MESSAGE_LENS {
        measure(len, warm_up, rounds);
    }
}

fn measure(len: usize, warm_up: usize, rounds: usize) {
    let mut chain = Chain::new(Precompiles::new(SpecId::OSAKA).with(EIP_8355).unwrap());
    let mut rows = EIP_8355.map(|precompile| {
        let inputs: Vec<_> = (0..KEYS).map(|i| signed_input(precompile.set, i, &vec![i; len], b"")).collect();
        let gas = precompile.cost(inputs[0].len()).unwrap();
        (precompile, gas, inputs, Vec::new())
    });
    for round in 0..warm_up + rounds {
        for (precompile, gas, inputs, seconds) in &mut rows {
            let start = Instant::now();
            let call = chain.static_call(precompile.address, &inputs[round % inputs.len()], 1_000_000);
            seconds.push(start.elapsed().as_secs_f64());
            assert_eq!((call.word, call.gas), (Some(U256::ONE), *gas));
        }
    }
    for (precompile, gas, _, mut seconds) in rows {
        let timed = &mut seconds[warm_up..];
        timed.sort_by(f64::total_cmp);
        let micros = timed[rounds / 2] * 1e6;
        println!("| {} | {len} | {gas} | {micros:.1} | {:.0} |", precompile.set, gas as f64 / micros);
    }
}
