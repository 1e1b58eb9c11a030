//! Whole TLS 1.3 handshakes in memory, on rustls's aws-lc-rs provider as it is and with our ML-DSA.
//!
//! Key exchange and ciphers are aws-lc's throughout. A time is that of both ends together.

#[path = "../tests/common/mod.rs"]
mod common;

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use common::{Identity, client, handshake, server};
use mldsa_rustls::{KeyCache, with_ml_dsa, with_ml_dsa_cached};
use mldsa_simd::{AnyParameterSet, Backend};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::{ClientConfig, HandshakeKind, NamedGroup, ServerConfig};

const WARM_UP_ROUNDS: usize = 4;
const ROUNDS: usize = 101;
/// Enough that a turn averages over the number of attempts that a signature takes.
const HANDSHAKES_IN_A_TURN: usize = 16;

static AUTHORITIES: LazyLock<KeyCache> = LazyLock::new(|| KeyCache::new(4 << 20));

type Ends = (Arc<ClientConfig>, Arc<ServerConfig>);

fn main() {
    let theirs = || CryptoProvider {
        kx_groups: vec![aws_lc_rs::kx_group::X25519MLKEM768],
        ..aws_lc_rs::default_provider()
    };
    let providers =
        [theirs(), with_ml_dsa(theirs()), with_ml_dsa_cached(theirs(), &AUTHORITIES)].map(Arc::new);

    println!("Backend: {}\n", Backend::active());
    println!("| Set | Certificates | aws-lc-rs, µs | Ours, µs | Ratio | With the cache, µs | Ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for set in AnyParameterSet::ALL {
        let root = Identity::root(set);
        let issuer = root.issue("intermediate", set);
        let (host, user) = (issuer.issue("localhost", set), issuer.issue("localhost", set));
        for (label, is_mutual) in [("Server's", false), ("Both", true)] {
            let contenders = providers.each_ref().map(|provider| {
                let client = client(provider, &root, is_mutual.then(|| user.load(provider)));
                (client, server(provider, host.load(provider), is_mutual.then_some(&root)))
            });
            check_agreement(&contenders, is_mutual);
            let rounds = race(&contenders);
            let time = |index: usize| median(rounds.iter().map(|times| times[index]));
            let ratio = |index: usize| median(rounds.iter().map(|times| times[0] / times[index]));
            let ours = [1, 2].map(|index| format!("{:.0} | {:.2}", time(index), ratio(index))).join(" | ");
            println!("| {set} | {label} | {:.0} | {ours} |", time(0));
        }
    }
}

/// Every client makes the same full handshake with every server.
fn check_agreement(contenders: &[Ends], is_mutual: bool) {
    for (client, _) in contenders {
        for (_, server) in contenders {
            let connection = handshake(client, server).unwrap();
            assert_eq!(connection.handshake_kind(), Some(HandshakeKind::Full));
            assert_eq!(
                connection.negotiated_key_exchange_group().unwrap().name(),
                NamedGroup::X25519MLKEM768
            );
            assert_eq!(connection.peer_certificates().is_some(), is_mutual);
        }
    }
}

/// For each round, the microseconds of one handshake by each contender. They take turns to go first.
fn race<const N: usize>(contenders: &[Ends; N]) -> Vec<[f64; N]> {
    let rounds = (0..WARM_UP_ROUNDS + ROUNDS).map(|round| {
        let mut times = [0.0; N];
        for index in (0..N).map(|turn| (round + turn) % N) {
            let ((client, server), start) = (&contenders[index], Instant::now());
            for _ in 0..HANDSHAKES_IN_A_TURN {
                handshake(client, server).unwrap();
            }
            times[index] = start.elapsed().as_secs_f64() * 1e6 / HANDSHAKES_IN_A_TURN as f64;
        }
        times
    });
    rounds.collect::<Vec<_>>().split_off(WARM_UP_ROUNDS)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
