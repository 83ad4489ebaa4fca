//! The kernel for x86-64. One with AVX-512 and VNNI made the search 7% slower on Zen 5.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, Outputs, Sums, Weights};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    type Totals<const N: usize> = [__m256i; N];

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn exchange(self, sums: Sums, left: &Sums, reached: &Sums) -> Sums {
        let mut sums: [__m256i; 2] = cast(sums);
        let (left, reached): ([__m256i; 2], [__m256i; 2]) = (cast(*left), cast(*reached));
        for part in 0..sums.len() {
            // SAFETY: `self` proves that AVX2 is present.
            sums[part] = unsafe {
                _mm256_add_epi16(_mm256_sub_epi16(sums[part], left[part]), reached[part])
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn add(self, sums: Sums, row: &Sums) -> Sums {
        let (sums, row): ([__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*row));
        // SAFETY: `self` proves that AVX2 is present.
        cast(unsafe { [_mm256_adds_epi16(sums[0], row[0]), _mm256_adds_epi16(sums[1], row[1])] })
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
        mut totals: Self::Totals<N>,
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> Self::Totals<N> {
        for part in 0..N {
            // SAFETY: `self` proves that AVX2 is present.
            totals[part] = unsafe {
                // Inputs of at most 127 keep each pair of products from saturating.
                let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
                let pairs = _mm256_maddubs_epi16(inputs, cast(weights[part]));
                _mm256_add_epi32(totals[part], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            };
        }
        totals
    }

    #[inline(always)]
    fn load<const N: usize>(self, outputs: &[Outputs; N]) -> Self::Totals<N> {
        cast(*outputs)
    }

    #[inline(always)]
    fn store<const N: usize>(self, totals: Self::Totals<N>) -> [Outputs; N] {
        cast(totals)
    }
}
