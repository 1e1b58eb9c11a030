//! One precompile, its price, and the two published address tables.

use mldsa_simd::AnyParameterSet;
use revm::precompile::{PrecompileHalt, PrecompileOutput, u64_to_address};
use revm::primitives::{Address, Bytes, address};

/// The addresses and prices of the draft EIP-8355.
pub const EIP_8355: [Precompile; 3] = [
    eip_8355(0x12, AnyParameterSet::MlDsa44),
    eip_8355(0x13, AnyParameterSet::MlDsa65),
    eip_8355(0x14, AnyParameterSet::MlDsa87),
];

const fn eip_8355(address: u64, set: AnyParameterSet) -> Precompile {
    Precompile { address: u64_to_address(address), set, gas: Gas::eip_8355(set) }
}

/// The addresses of KXCO's chain. Its prices are not published, so the caller gives them.
///
/// ML-DSA-65 is at `0x0b`, which has been Ethereum's BLS12-381 G1 addition since Prague, so this
/// table can only be registered with [`Precompiles::replacing`](crate::Precompiles::replacing).
#[must_use]
pub const fn kxco(gas_65: Gas, gas_87: Gas) -> [Precompile; 2] {
    let address_87 = address!("4b58434f00000000000000000000000000000087");
    [
        Precompile { address: u64_to_address(0x0b), set: AnyParameterSet::MlDsa65, gas: gas_65 },
        Precompile { address: address_87, set: AnyParameterSet::MlDsa87, gas: gas_87 },
    ]
}

/// The price of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gas {
    /// Charged for every call, however short its input.
    pub base: u64,
    /// Charged for each 32 bytes of message, rounded up.
    pub per_word: u64,
}

impl Gas {
    /// The price of `set` in the draft EIP-8355.
    #[must_use]
    pub const fn eip_8355(set: AnyParameterSet) -> Self {
        let base = match set {
            AnyParameterSet::MlDsa44 => 6_500,
            AnyParameterSet::MlDsa65 => 9_000,
            AnyParameterSet::MlDsa87 => 13_500,
        };
        Self { base, per_word: 6 }
    }
}

/// Verification for one parameter set, at an address and a price.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precompile {
    /// Where contracts call it.
    pub address: Address,
    /// The set of the keys and signatures that it takes.
    pub set: AnyParameterSet,
    /// What a call costs.
    pub gas: Gas,
}

impl Precompile {
    /// The gas for an input of this length, or `None` if it is more than a `u64` holds.
    #[must_use]
    pub fn cost(&self, input_len: usize) -> Option<u64> {
        let message_len = input_len.saturating_sub(self.set.public_key_len() + self.set.signature_len());
        let words = u64::try_from(message_len.div_ceil(32)).ok()?;
        self.gas.per_word.checked_mul(words)?.checked_add(self.gas.base)
    }

    /// Charges for `input` and then verifies it, for hosts with a precompile provider of their own.
    /// The arguments are those of [`revm::precompile::Precompile::execute`].
    #[must_use]
    pub fn execute(&self, input: &[u8], gas_limit: u64, reservoir: u64) -> PrecompileOutput {
        self.charge(input, gas_limit, reservoir, |input| self.set.precompile(input))
    }

    /// [`execute`](Self::execute) through a cache. The output and the gas are the same, hit or miss.
    #[cfg(feature = "cache")]
    #[must_use]
    pub fn execute_cached(
        &self,
        cache: &crate::KeyCache,
        input: &[u8],
        gas_limit: u64,
        reservoir: u64,
    ) -> PrecompileOutput {
        self.charge(input, gas_limit, reservoir, |input| self.set.precompile_cached(cache, input))
    }

    fn charge(
        &self,
        input: &[u8],
        gas_limit: u64,
        reservoir: u64,
        verify: impl FnOnce(&[u8]) -> [u8; 32],
    ) -> PrecompileOutput {
        let Some(cost) = self.cost(input.len()).filter(|&cost| cost <= gas_limit) else {
            return PrecompileOutput::halt(PrecompileHalt::OutOfGas, reservoir);
        };
        PrecompileOutput::new(cost, Bytes::from(verify(input)), reservoir)
    }
}
