//! A chain in memory, with one contract that calls precompiles.

use mldsa_revm::{AnyParameterSet, Precompiles};
use mldsa_simd::AnySigningKey;
use revm::bytecode::opcode::*;
use revm::context::result::ExecutionResult;
use revm::context::{Evm, TxEnv};
use revm::database::InMemoryDB;
use revm::handler::instructions::EthInstructions;
use revm::handler::{EthFrame, MainnetContext};
use revm::interpreter::interpreter::EthInterpreter;
use revm::primitives::{Address, Bytes, U256};
use revm::state::{AccountInfo, Bytecode};
use revm::{Context, ExecuteEvm, MainBuilder, MainContext};

const CONTRACT: Address = Address::repeat_byte(0xc0);

/// Takes `address ‖ gas ‖ input`, makes that STATICCALL, and returns three words: the callee's
/// output, whether it succeeded, and the gas that went by.
#[rustfmt::skip]
const STATIC_CALLER: &[u8] = &[
    // Copy the call data to 96, after the three words, which puts the input at 160.
    CALLDATASIZE, PUSH0, PUSH1, 96, CALLDATACOPY,
    GAS,
    PUSH1, 32, PUSH0,
    PUSH1, 64, CALLDATASIZE, SUB, PUSH1, 160,
    PUSH0, CALLDATALOAD, PUSH1, 32, CALLDATALOAD,
    STATICCALL,
    GAS,
    SWAP1, PUSH1, 32, MSTORE,
    SWAP1, SUB, PUSH1, 64, MSTORE,
    PUSH1, 96, PUSH0, RETURN,
];

/// What the contract spends between its two GAS opcodes, besides the callee's charge: 29 for
/// the plain opcodes, and 100 for a STATICCALL to a warm address.
const CALL_OVERHEAD: u64 = 129;

type Host = MainnetContext<InMemoryDB>;

pub struct Chain(pub Evm<Host, (), EthInstructions<EthInterpreter, Host>, Precompiles, EthFrame>);

/// What a STATICCALL came to.
#[derive(Debug, PartialEq)]
pub struct Call {
    /// `None` if the call failed.
    pub word: Option<U256>,
    pub gas: u64,
}

impl Chain {
    pub fn new(precompiles: Precompiles) -> Self {
        let mut db = InMemoryDB::default();
        let code = Bytecode::new_legacy(Bytes::from_static(STATIC_CALLER));
        db.insert_account_info(CONTRACT, AccountInfo::default().with_code(code));
        Self(Context::mainnet().with_db(db).build_mainnet().with_precompiles(precompiles))
    }

    pub fn transact(&mut self, to: Address, data: &[u8], gas_limit: u64) -> ExecutionResult {
        let tx = TxEnv::builder().caller(Address::repeat_byte(0xca)).to(to).gas_limit(gas_limit);
        self.0.transact(tx.data(data.to_vec().into()).build().unwrap()).unwrap().result
    }

    pub fn static_call(&mut self, to: Address, input: &[u8], gas: u64) -> Call {
        let data = [to.into_word().as_slice(), &U256::from(gas).to_be_bytes::<32>(), input].concat();
        let result = self.transact(CONTRACT, &data, 16_000_000);
        assert!(result.is_success(), "{result:?}");
        let words: Vec<U256> = result.output().unwrap().chunks(32).map(U256::from_be_slice).collect();
        Call { word: (words[1] == U256::ONE).then_some(words[0]), gas: words[2].to::<u64>() - CALL_OVERHEAD }
    }
}

/// `public key ‖ signature ‖ message` under the key of a repeated seed byte.
pub fn signed_input(set: AnyParameterSet, seed: u8, message: &[u8], context: &[u8]) -> Vec<u8> {
    let key = AnySigningKey::from_seed(set, &[seed; 32]);
    let signature = key.sign_deterministic(message, context).unwrap();
    [key.verifying_key().as_bytes(), signature.as_bytes(), message].concat()
}
