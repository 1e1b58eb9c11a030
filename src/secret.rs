//! Clearing and wiping memory, and the one gate through which a value derived from secrets becomes public.

use core::mem::MaybeUninit;

use zeroize::optimization_barrier;

use crate::backend::{AnyBytes, scratch};

/// Plain data with an all-zero value.
pub(crate) trait Zero: Sized {
    const ZERO: Self;
}

impl Zero for u8 {
    const ZERO: Self = 0;
}

impl<T: Zero, const N: usize> Zero for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

/// Overwrites `secrets` with vector stores, where `Zeroize` would take one store per coefficient.
///
/// Items are cleared one by one: above 2 KiB, `memset` turns to `rep stosb`, which is slow to start.
pub(crate) fn wipe<T: Zero>(secrets: &mut [T]) {
    for secret in secrets {
        *secret = T::ZERO;
        optimization_barrier(secret);
    }
}

/// Room on the stack for the largest parameter set, of which a smaller one takes only its share.
pub(crate) struct Room<T, const MAX: usize>([MaybeUninit<T>; MAX]);

impl<T: Zero, const MAX: usize> Room<T, MAX> {
    pub(crate) const EMPTY: Self = Self([const { MaybeUninit::uninit() }; MAX]);

    /// `len` arbitrary values, for the caller to overwrite.
    pub(crate) fn scratch(&mut self, len: usize) -> &mut [T]
    where
        T: AnyBytes,
    {
        scratch(&mut self.0[..len])
    }

    /// `len` zeros, cleared one by one as in [`wipe`].
    #[allow(unsafe_code)]
    pub(crate) fn zeroed(&mut self, len: usize) -> &mut [T] {
        let slots = &mut self.0[..len];
        for slot in &mut *slots {
            optimization_barrier(slot.write(T::ZERO));
        }
        // SAFETY: every slot has just been written, and `MaybeUninit<T>` has the layout of `T`.
        unsafe { &mut *(core::ptr::from_mut(slots) as *mut [T]) }
    }
}

/// How deep an operation's frames reach, its separately wiped workspace aside. `tests/memory`
/// measures them, and fails if they outgrow this.
const STACK_KIB: usize = if cfg!(unoptimized) { 96 } else { 10 };

#[inline(never)]
fn wipe_stack<const KIB: usize>() {
    let mut room = Room::<[u8; 1024], KIB>::EMPTY;
    room.zeroed(KIB);
    #[cfg(x86_64_backends)]
    crate::backend::x86_64::clear_vector_registers();
}

/// Runs `operation`, then wipes the stack that it used: sponges, seeds and spilled registers.
#[inline(always)]
pub(crate) fn wiping_stack<T>(operation: impl FnOnce() -> T) -> T {
    wiping_stack_to::<STACK_KIB, T>(operation)
}

/// [`wiping_stack`] for a batch, whose frames hold the state of several items.
#[inline(always)]
pub(crate) fn wiping_deep_stack<T>(operation: impl FnOnce() -> T) -> T {
    wiping_stack_to::<{ 2 * STACK_KIB + 4 }, T>(operation)
}

/// [`wiping_stack`] for calls into another crate, which may be unoptimised though this one is not.
#[cfg(feature = "hkdf")]
#[inline(always)]
pub(crate) fn wiping_foreign_stack<T>(operation: impl FnOnce() -> T) -> T {
    wiping_stack_to::<64, T>(operation)
}

#[inline(always)]
fn wiping_stack_to<const KIB: usize, T>(operation: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
        operation()
    }

    // Taken first, so that without an observer no call disturbs the frames before the wipe.
    #[cfg(all(feature = "_internals", feature = "std"))]
    let observer = crate::internals::BEFORE_STACK_WIPE.take();
    let result = in_own_frame(operation);
    #[cfg(all(feature = "_internals", feature = "std"))]
    if let Some(observe) = observer {
        observe(1024 * KIB);
    }
    wipe_stack::<KIB>();
    result
}

/// Declares `value` public, so that code may branch on it or index by it. Each call says why.
#[inline(always)]
pub(crate) fn declassify<T>(mut value: T) -> T {
    declassify_in_place(&mut value);
    value
}

/// [`declassify`] for data that is too large to move.
#[inline(always)]
pub(crate) fn declassify_in_place<T: ?Sized>(value: &mut T) {
    memcheck::mark_defined(value);
}

/// Requests to valgrind's memcheck, which reports any branch or address that depends on undefined
/// memory. The constant-time check marks secrets undefined; in other builds these do nothing.
pub(crate) mod memcheck {
    const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

    #[cfg_attr(not(feature = "_internals"), allow(dead_code))]
    pub(crate) fn mark_undefined<T: ?Sized>(value: &T) {
        request(MAKE_MEM_UNDEFINED, core::ptr::from_ref(value).cast(), size_of_val(value));
    }

    #[inline(always)]
    pub(crate) fn mark_defined<T: ?Sized>(value: &mut T) {
        let len = size_of_val(value);
        // A mutable pointer makes the compiler reload the value, not reuse a tainted register.
        request(MAKE_MEM_DEFINED, core::ptr::from_mut(value).cast(), len);
    }

    #[cfg(feature = "_internals")]
    pub(crate) fn mark_shared_defined(bytes: &[u8]) {
        request(MAKE_MEM_DEFINED, bytes.as_ptr(), bytes.len());
    }

    #[cfg(not(all(mldsa_valgrind, target_arch = "x86_64")))]
    #[inline(always)]
    fn request(_code: usize, _address: *const u8, _len: usize) {}

    #[cfg(all(mldsa_valgrind, target_arch = "x86_64"))]
    #[allow(unsafe_code)]
    #[inline(always)]
    fn request(code: usize, address: *const u8, len: usize) {
        let arguments = [code, address.expose_provenance(), len, 0, 0, 0];
        // SAFETY: the rotations add up to 128 bits and the exchange swaps a register with itself,
        // so a CPU changes only the flags. Valgrind reads the six words and writes rdx.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") arguments.as_ptr(),
                inout("rdx") 0usize => _,
                options(nostack),
            );
        }
    }
}
