//! The kernels for x86-64.

use std::arch::x86_64::*;

use super::{Kernel, Outputs, Weights};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn clip(self, sums: &[i16; 64], inputs: &mut [u8; 64]) -> u16 {
        let mut active = 0;
        for half in 0..2 {
            // SAFETY: `self` proves that AVX2 is present. The sums hold four vectors, and the
            // inputs two.
            unsafe {
                let sums = sums.as_ptr().cast::<__m256i>().add(2 * half);
                let mixed = _mm256_packs_epi16(sums.read_unaligned(), sums.add(1).read_unaligned());
                let zero = _mm256_setzero_si256();
                let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_max_epi8(mixed, zero));
                inputs.as_mut_ptr().cast::<__m256i>().add(half).write_unaligned(bytes);
                let groups = _mm256_castsi256_ps(_mm256_cmpgt_epi32(bytes, zero));
                active |= (_mm256_movemask_ps(groups) as u16) << (8 * half);
            }
        }
        active
    }

    #[inline(always)]
    fn multiply_add<const N: usize>(
        self,
        mut totals: [Outputs; N],
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> [Outputs; N] {
        for part in 0..N {
            // SAFETY: `self` proves that AVX2 is present, and each part is one vector.
            unsafe {
                let total = totals[part].as_mut_ptr().cast::<__m256i>();
                let weights = weights[part].as_ptr().cast::<__m256i>().read_unaligned();
                // Inputs of at most 127 keep each pair of products from saturating.
                let pairs =
                    _mm256_maddubs_epi16(_mm256_set1_epi32(i32::from_le_bytes(inputs)), weights);
                let products = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
                total.write_unaligned(_mm256_add_epi32(total.read_unaligned(), products));
            }
        }
        totals
    }
}

/// AVX-512 with VNNI, which multiplies and adds bytes in one instruction.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,avx512f,avx512bw,avx512vnni")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn clip(self, sums: &[i16; 64], inputs: &mut [u8; 64]) -> u16 {
        // SAFETY: `self` proves that AVX-512 is present. The sums hold two vectors, and the
        // inputs one.
        unsafe {
            let sums = sums.as_ptr().cast::<__m512i>();
            let mixed = _mm512_packs_epi16(sums.read_unaligned(), sums.add(1).read_unaligned());
            let order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
            let bytes =
                _mm512_permutexvar_epi64(order, _mm512_max_epi8(mixed, _mm512_setzero_si512()));
            inputs.as_mut_ptr().cast::<__m512i>().write_unaligned(bytes);
            _mm512_test_epi32_mask(bytes, bytes)
        }
    }

    #[inline(always)]
    fn multiply_add<const N: usize>(
        self,
        mut totals: [Outputs; N],
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> [Outputs; N] {
        if N % 2 == 1 {
            return self.0.multiply_add(totals, inputs, weights);
        }
        for pair in 0..N / 2 {
            // SAFETY: `self` proves that VNNI is present, and two parts make one vector.
            unsafe {
                let total = totals.as_mut_ptr().cast::<__m512i>().add(pair);
                let weights = weights.as_ptr().cast::<__m512i>().add(pair).read_unaligned();
                let inputs = _mm512_set1_epi32(i32::from_le_bytes(inputs));
                total.write_unaligned(_mm512_dpbusd_epi32(total.read_unaligned(), inputs, weights));
            }
        }
        totals
    }
}
