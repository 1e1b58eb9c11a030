//! Kernels that are the same in AVX2 and AVX-512 but for the width of a vector.

pub(super) mod multiply;
pub(super) mod pack;
pub(super) mod round;
pub(super) mod sparse;
pub(super) mod transform;

/// Inside an `impl Kernels`: compiles each shared kernel with `$features`, as the method of its name.
macro_rules! shared_kernels {
    ($simd:ty, $features:literal) => {
        $crate::backend::x86_64::shared::shared_kernels! { $simd, $features,
            sparse::add_challenge_product(eta: Eta, y: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32;
            sparse::sub_challenge_product(eta: Eta, gamma2: Gamma2, w: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32;
            sparse::t0_product(c: &Challenge, t0: &T0Poly, out: &mut Poly);
            round::norm(f: &Poly) -> i32;
            round::power2round(t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES], t0: &mut T0Poly);
            round::high_bits(gamma2: Gamma2, w: &Poly, w1: &mut [u8]);
            round::make_hint(gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint;
            round::use_hint(gamma2: Gamma2, h: &HintBytes, w: &Poly, w1: &mut [u8]);
            pack::pack_mask(gamma1: Gamma1, z: &Poly, bytes: &mut [u8]);
            pack::unpack_mask(gamma1: Gamma1, bytes: &[u8], y: &mut Poly);
            pack::unpack_response(gamma1: Gamma1, bytes: &[u8], z: &mut Poly) -> i32;
            pack::pack_secret(eta: Eta, s: &SmallPoly, bytes: &mut [u8]);
            pack::unpack_secret(eta: Eta, bytes: &[u8], s: &mut SmallPoly) -> i32;
            pack::pack_t0(t0: &T0Poly, bytes: &mut [u8; T0_BYTES]);
            pack::unpack_t1(bytes: &[u8; T1_BYTES], t1: &mut Poly);
        }
    };
    ($simd:ty, $features:literal, $($module:ident::$name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        #[inline]
        fn $name(self, $($argument: $type),*) $(-> $output)? {
            #[target_feature(enable = $features)]
            #[inline(never)]
            fn kernel($($argument: $type),*) $(-> $output)? {
                $crate::backend::x86_64::shared::$module::$name(<$simd>::new(), $($argument),*)
            }
            // SAFETY: `self` exists only if detection found the features.
            unsafe { kernel($($argument),*) }
        }
    )*};
}
pub(super) use shared_kernels;
