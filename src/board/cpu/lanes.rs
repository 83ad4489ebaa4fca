//! Two 64-bit lanes: a vector register on x86-64, where SSE2 is always present, and in
//! WebAssembly. Elsewhere they are a pair of general registers.

#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
pub use plain::Lanes;
#[cfg(target_feature = "simd128")]
pub use simd128::Lanes;
#[cfg(target_arch = "x86_64")]
pub use sse2::Lanes;

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Lanes(pub __m128i);

    macro_rules! binary {
        ($($name:ident($a:ident, $b:ident) => $result:expr;)*) => {$(
            #[inline(always)]
            pub fn $name(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                // SAFETY: SSE2 is part of x86-64.
                Self(unsafe { $result })
            }
        )*};
    }

    impl Lanes {
        #[inline(always)]
        pub const fn new(lanes: [u64; 2]) -> Self {
            // SAFETY: both types are 16 bytes in which every pattern is valid.
            Self(unsafe { transmute::<[u64; 2], __m128i>(lanes) })
        }

        #[inline(always)]
        pub const fn get(self) -> [u64; 2] {
            // SAFETY: as in `new`.
            unsafe { transmute::<__m128i, [u64; 2]>(self.0) }
        }

        binary! {
            and(a, b) => _mm_and_si128(a, b);
            or(a, b) => _mm_or_si128(a, b);
            xor(a, b) => _mm_xor_si128(a, b);
            and_not(a, b) => _mm_andnot_si128(b, a);
            wrapping_sub(a, b) => _mm_sub_epi64(a, b);
        }

        #[inline(always)]
        pub fn shift_up<const BITS: i32>(self) -> Self {
            // SAFETY: SSE2 is part of x86-64.
            Self(unsafe { _mm_slli_epi64::<BITS>(self.0) })
        }

        #[inline(always)]
        pub fn shift_down<const BITS: i32>(self) -> Self {
            // SAFETY: SSE2 is part of x86-64.
            Self(unsafe { _mm_srli_epi64::<BITS>(self.0) })
        }
    }
}

#[cfg(target_feature = "simd128")]
mod simd128 {
    use std::arch::wasm32::*;

    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Lanes(v128);

    macro_rules! binary {
        ($($name:ident => $instruction:ident;)*) => {$(
            #[inline(always)]
            pub fn $name(self, other: Self) -> Self {
                Self($instruction(self.0, other.0))
            }
        )*};
    }

    impl Lanes {
        #[inline(always)]
        pub const fn new([low, high]: [u64; 2]) -> Self {
            Self(u64x2(low, high))
        }

        #[inline(always)]
        pub const fn get(self) -> [u64; 2] {
            // SAFETY: both types are 16 bytes in which every pattern is valid.
            unsafe { std::mem::transmute::<v128, [u64; 2]>(self.0) }
        }

        binary! {
            and => v128_and;
            or => v128_or;
            xor => v128_xor;
            and_not => v128_andnot;
            wrapping_sub => u64x2_sub;
        }

        #[inline(always)]
        pub fn shift_up<const BITS: i32>(self) -> Self {
            Self(u64x2_shl(self.0, BITS as u32))
        }

        #[inline(always)]
        pub fn shift_down<const BITS: i32>(self) -> Self {
            Self(u64x2_shr(self.0, BITS as u32))
        }
    }
}

#[cfg(any(test, not(any(target_arch = "x86_64", target_feature = "simd128"))))]
mod plain {
    #[derive(Clone, Copy)]
    #[repr(align(16))]
    pub struct Lanes([u64; 2]);

    macro_rules! binary {
        ($($name:ident($a:ident, $b:ident) => $result:expr;)*) => {$(
            #[inline(always)]
            pub fn $name(self, other: Self) -> Self {
                let lane = |$a: u64, $b: u64| $result;
                Self([lane(self.0[0], other.0[0]), lane(self.0[1], other.0[1])])
            }
        )*};
    }

    impl Lanes {
        #[inline(always)]
        pub const fn new(lanes: [u64; 2]) -> Self {
            Self(lanes)
        }

        #[inline(always)]
        pub const fn get(self) -> [u64; 2] {
            self.0
        }

        binary! {
            and(a, b) => a & b;
            or(a, b) => a | b;
            xor(a, b) => a ^ b;
            and_not(a, b) => a & !b;
            wrapping_sub(a, b) => a.wrapping_sub(b);
        }

        #[inline(always)]
        pub fn shift_up<const BITS: i32>(self) -> Self {
            Self([self.0[0] << BITS, self.0[1] << BITS])
        }

        #[inline(always)]
        pub fn shift_down<const BITS: i32>(self) -> Self {
            Self([self.0[0] >> BITS, self.0[1] >> BITS])
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    #[test]
    fn the_plain_lanes_agree_with_the_vector_ones() {
        macro_rules! results {
            ($lanes:ty, $a:expr, $b:expr) => {{
                let (a, b) = (<$lanes>::new($a), <$lanes>::new($b));
                let (up, down) = (a.shift_up::<1>(), a.shift_down::<8>());
                [a.and(b), a.or(b), a.xor(b), a.and_not(b), a.wrapping_sub(b), up, down]
                    .map(<$lanes>::get)
            }};
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let [a, b] = [(); 2].map(|()| [random.u64(..), random.u64(..)]);
            assert_eq!(results!(super::plain::Lanes, a, b), results!(super::sse2::Lanes, a, b));
        }
    }
}
