//! The code path for x86-64 processors with AVX-512 and its bit count: Ice Lake, Zen 4 and later.
//!
//! It is the AVX2 path compiled with twice the vector registers and with three-input logic, which
//! is what a `target-cpu=native` build would otherwise gain on these processors.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Avx2, Cpu, Gather, LanePair, Lanes};

/// Proof that the processor has the features that [`Avx512::detect`] tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512(pub(crate) Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

impl Cpu for Avx512 {
    /// A count for each 64 bits.
    type Popcount = __m256i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn gather(self, word: u64, bits: &Gather) -> usize {
        // SAFETY: `self` proves that BMI2 is present.
        unsafe { _pext_u64(word, bits.padded_mask) as usize % 128 }
    }

    #[inline(always)]
    fn replace(self, pair: LanePair, cleared: Lanes, placed: Lanes, member: LanePair) -> LanePair {
        self.0.replace(pair, cleared, placed, member)
    }

    #[inline(always)]
    fn zero_popcount(self) -> __m256i {
        self.0.zero_popcount()
    }

    #[inline(always)]
    fn add_popcount(self, popcount: __m256i, pair: LanePair, mask: Lanes) -> __m256i {
        // SAFETY: `self` proves that AVX-512 VL and its bit count are present.
        unsafe { _mm256_add_epi64(popcount, _mm256_popcnt_epi64(self.0.under_mask(pair, mask))) }
    }

    #[inline(always)]
    fn set_bits(self, word: u64, first: u16) -> Option<[u16; 32]> {
        const PLACES: [u8; 64] = table!(0; 64, |place| place as u8);
        // SAFETY: `self` proves that AVX-512 BW and VBMI2 are present, and any 64 bytes are valid as
        // each of the three types.
        unsafe {
            let places = transmute::<[u8; 64], __m512i>(PLACES);
            let packed = _mm512_castsi512_si256(_mm512_mask_compress_epi8(places, word, places));
            let first = _mm512_set1_epi16(first as i16);
            Some(transmute::<__m512i, [u16; 32]>(_mm512_add_epi16(
                _mm512_cvtepu8_epi16(packed),
                first,
            )))
        }
    }

    #[inline(always)]
    fn total(self, popcount: __m256i) -> u32 {
        self.0.sum_of_quarters(popcount)
    }
}
