//! The kernel for x86-64 with AVX-512 and VNNI: Cascade Lake, Zen 4 and later.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::avx2::Avx2;
use super::ops::{Block, Bytes, Chunk, Kernel, LANES};

#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("bmi2");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

/// Evaluates `$work`, which may use AVX-512 and VNNI, with each `$value` as a vector.
macro_rules! as_vectors {
    ($($vector:ident = $value:expr),* => $work:expr) => {{
        $(let $vector: __m512i = must_cast($value);)*
        // SAFETY: this is used only in methods of `Avx512`, which proves that they are present.
        unsafe { $work }
    }};
}

impl Kernel for Avx512 {
    type Totals = __m512i;
    type Partial = __m512i;
    const CHAINS: usize = 4;
    const OUTRUNS_CACHE: bool = true;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vnni")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn exchange(self, block: Block, removed: &Block, added: &Block) -> Block {
        must_cast(
            as_vectors!(a = block, b = *removed, c = *added => _mm512_add_epi16(_mm512_sub_epi16(a, b), c)),
        )
    }

    #[inline(always)]
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk {
        // One multiplication widens, subtracts and scales.
        must_cast(as_vectors!(a = chunk[0], b = chunk[1], removed = *removed, added = *added => {
            let factors = _mm512_set1_epi16(must_cast([-factor, factor]));
            let low = _mm512_maddubs_epi16(_mm512_unpacklo_epi8(removed, added), factors);
            let high = _mm512_maddubs_epi16(_mm512_unpackhi_epi8(removed, added), factors);
            [_mm512_add_epi16(a, low), _mm512_add_epi16(b, high)]
        }))
    }

    #[inline(always)]
    fn add(self, block: Block, row: &Block) -> Block {
        must_cast(as_vectors!(a = block, b = *row => _mm512_adds_epi16(a, b)))
    }

    #[inline(always)]
    fn clip(self, blocks: &[Block; 2]) -> Bytes {
        must_cast(as_vectors!(mixed = self.clip_chunk(blocks) => {
            _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), mixed)
        }))
    }

    #[inline(always)]
    fn clip_chunk(self, chunk: &Chunk) -> Bytes {
        must_cast(as_vectors!(a = chunk[0], b = chunk[1] => {
            _mm512_max_epi8(_mm512_packs_epi16(a, b), _mm512_setzero_si512())
        }))
    }

    #[inline(always)]
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes {
        let mut products = *a;
        for index in 0..2 {
            // A negative second factor makes the product negative, which packing clips to 0.
            products[index] = must_cast(as_vectors!(a = a[index], b = b[index] => {
                let top = _mm512_set1_epi16(top);
                let a = _mm512_max_epi16(_mm512_min_epi16(a, top), _mm512_setzero_si512());
                _mm512_mulhi_epi16(_mm512_slli_epi16::<7>(a), _mm512_min_epi16(b, top))
            }));
        }
        must_cast(as_vectors!(a = products[0], b = products[1] => _mm512_packus_epi16(a, b)))
    }

    #[inline(always)]
    fn nonzero(self, inputs: &Bytes) -> u16 {
        as_vectors!(a = *inputs => _mm512_test_epi32_mask(a, a))
    }

    #[inline(always)]
    fn dot(self, totals: __m512i, inputs: &Bytes, weights: &Bytes) -> __m512i {
        as_vectors!(inputs = *inputs, weights = *weights => _mm512_dpbusd_epi32(totals, inputs, weights))
    }

    #[inline(always)]
    fn dot_all(self, total: __m512i, inputs: &Bytes, weights: &Bytes) -> __m512i {
        self.dot(total, inputs, weights)
    }

    #[inline(always)]
    fn sum_each(self, totals: [__m512i; 8]) -> [i32; 8] {
        let mut folded: [__m256i; 8] = must_cast([0_i32; 64]);
        for index in 0..8 {
            folded[index] = as_vectors!(total = totals[index] => {
                _mm256_add_epi32(_mm512_castsi512_si256(total), _mm512_extracti64x4_epi64::<1>(total))
            });
        }
        self.0.sum_each(folded)
    }

    #[inline(always)]
    fn dot_each(self, totals: __m512i, inputs: [i8; 4], weights: &Bytes) -> __m512i {
        as_vectors!(weights = *weights => _mm512_dpbusd_epi32(totals, _mm512_set1_epi32(must_cast(inputs)), weights))
    }

    #[inline(always)]
    fn sum(self, totals: __m512i) -> i32 {
        self.0.sum(must_cast(totals))
    }

    #[inline(always)]
    fn activate(self, sums: [__m512i; 2]) -> [i8; 2 * LANES] {
        self.0.activate(must_cast(sums))
    }

    #[inline(always)]
    fn screlu(self, totals: __m512i, block: Block, weights: &Block) -> __m512i {
        as_vectors!(a = block, weights = *weights => {
            let a = _mm512_max_epi16(_mm512_min_epi16(a, _mm512_set1_epi16(255)), _mm512_setzero_si512());
            _mm512_dpwssd_epi32(totals, _mm512_mullo_epi16(a, weights), a)
        })
    }
}
