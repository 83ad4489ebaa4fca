//! The kernel for x86-64 with AVX2.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, must_cast};

use super::ops::{Block, Bytes, Chunk, FRACTION_BITS, Kernel, LANES};

type Halves = [__m256i; 2];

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

/// Evaluates `$work`, which may use AVX2, for each `$half` of the `$value`s, 64 bytes each.
macro_rules! by_halves {
    ($($half:ident = $value:expr),* => $work:expr) => {{
        $(let $half: Halves = must_cast($value);)*
        // SAFETY: this is used only in methods of `Avx2`, which proves that AVX2 is present.
        must_cast::<Halves, _>(unsafe {
            [{ $(let $half = $half[0];)* $work }, { $(let $half = $half[1];)* $work }]
        })
    }};
}

impl Kernel for Avx2 {
    type Totals = Halves;
    type Partial = __m256i;
    const CHAINS: usize = 1;
    const SUMS_16_BITS: bool = true;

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
    fn exchange(self, block: Block, removed: &Block, added: &Block) -> Block {
        by_halves!(a = block, b = *removed, c = *added => _mm256_add_epi16(_mm256_sub_epi16(a, b), c))
    }

    #[inline(always)]
    fn exchange_bytes(self, chunk: Chunk, removed: &Bytes, added: &Bytes, factor: i8) -> Chunk {
        // One multiplication widens, subtracts and scales.
        let factors: i16 = must_cast([-factor, factor]);
        [
            by_halves!(sums = chunk[0], removed = *removed, added = *added => {
                let pairs = _mm256_unpacklo_epi8(removed, added);
                _mm256_add_epi16(sums, _mm256_maddubs_epi16(pairs, _mm256_set1_epi16(factors)))
            }),
            by_halves!(sums = chunk[1], removed = *removed, added = *added => {
                let pairs = _mm256_unpackhi_epi8(removed, added);
                _mm256_add_epi16(sums, _mm256_maddubs_epi16(pairs, _mm256_set1_epi16(factors)))
            }),
        ]
    }

    #[inline(always)]
    fn add(self, block: Block, row: &Block) -> Block {
        by_halves!(a = block, b = *row => _mm256_adds_epi16(a, b))
    }

    #[inline(always)]
    fn clip(self, blocks: &[Block; 2]) -> Bytes {
        // Packing mixes the middle quarters of its result, and this puts them back.
        const UNMIX: i32 = 0b11_01_10_00;
        let [a, b, c, d]: [__m256i; 4] = must_cast(*blocks);
        let mixed = self.clip_chunk(&must_cast([a, c, b, d]));
        by_halves!(mixed = mixed => _mm256_permute4x64_epi64::<UNMIX>(mixed))
    }

    #[inline(always)]
    fn clip_chunk(self, chunk: &Chunk) -> Bytes {
        by_halves!(a = chunk[0], b = chunk[1] => {
            _mm256_max_epi8(_mm256_packs_epi16(a, b), _mm256_setzero_si256())
        })
    }

    #[inline(always)]
    fn multiply_chunks(self, a: &Chunk, b: &Chunk, top: i16) -> Bytes {
        let mut products = *a;
        for index in 0..2 {
            // A negative second factor makes the product negative, which packing clips to 0.
            products[index] = by_halves!(a = a[index], b = b[index] => {
                let top = _mm256_set1_epi16(top);
                let a = _mm256_max_epi16(_mm256_min_epi16(a, top), _mm256_setzero_si256());
                _mm256_mulhi_epi16(_mm256_slli_epi16::<7>(a), _mm256_min_epi16(b, top))
            });
        }
        by_halves!(a = products[0], b = products[1] => _mm256_packus_epi16(a, b))
    }

    #[inline(always)]
    fn nonzero(self, inputs: &Bytes) -> u16 {
        let [low, high]: [__m256; 2] =
            by_halves!(a = *inputs => _mm256_cmpgt_epi32(a, _mm256_setzero_si256()));
        // SAFETY: `self` proves that AVX is present.
        unsafe { (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u16 }
    }

    #[inline(always)]
    fn dot(self, totals: Halves, inputs: &Bytes, weights: &Bytes) -> Halves {
        // Inputs of at most 127 keep each pair of products from saturating.
        by_halves!(totals = totals, inputs = *inputs, weights = *weights => {
            let pairs = _mm256_maddubs_epi16(inputs, weights);
            _mm256_add_epi32(totals, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        })
    }

    #[inline(always)]
    fn dot_all(self, total: __m256i, inputs: &Bytes, weights: &Bytes) -> __m256i {
        let [low, high] = self.dot(Zeroable::zeroed(), inputs, weights);
        // SAFETY: `self` proves that AVX2 is present.
        unsafe { _mm256_add_epi32(total, _mm256_add_epi32(low, high)) }
    }

    #[inline(always)]
    fn sum_each(self, [a, b, c, d, e, f, g, h]: [__m256i; 8]) -> [i32; 8] {
        // SAFETY: `self` proves that AVX2 is present.
        must_cast(unsafe {
            let first = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let last = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            let low = _mm256_permute2x128_si256::<0x20>(first, last);
            _mm256_add_epi32(low, _mm256_permute2x128_si256::<0x31>(first, last))
        })
    }

    #[inline(always)]
    fn dot_each(self, totals: Halves, inputs: [i8; 4], weights: &Bytes) -> Halves {
        // SAFETY: `self` proves that AVX is present.
        let inputs = unsafe { _mm256_set1_epi32(must_cast(inputs)) };
        self.dot(totals, &must_cast([inputs; 2]), weights)
    }

    #[inline(always)]
    fn dot_four(self, totals: Halves, inputs: [[i8; 4]; 4], weights: [&Bytes; 4]) -> Halves {
        let mut words: Halves = must_cast([0; LANES]);
        for index in 0..4 {
            words = by_halves!(words = words, weights = *weights[index] => {
                let inputs = _mm256_set1_epi32(must_cast(inputs[index]));
                _mm256_add_epi16(words, _mm256_maddubs_epi16(inputs, weights))
            });
        }
        by_halves!(totals = totals, words = words => {
            _mm256_add_epi32(totals, _mm256_madd_epi16(words, _mm256_set1_epi16(1)))
        })
    }

    #[inline(always)]
    fn sum(self, [low, high]: Halves) -> i32 {
        // SAFETY: `self` proves that AVX2 is present.
        unsafe {
            let [low, high] = must_cast(_mm256_add_epi32(low, high));
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn activate(self, [[a, b], [c, d]]: [Halves; 2]) -> [i8; 2 * LANES] {
        // SAFETY: `self` proves that AVX2 is present.
        must_cast(unsafe {
            let low = _mm256_srli_epi16::<FRACTION_BITS>(_mm256_packus_epi32(a, b));
            let high = _mm256_srli_epi16::<FRACTION_BITS>(_mm256_packus_epi32(c, d));
            let unmix = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), unmix)
        })
    }

    #[inline(always)]
    fn screlu(self, totals: Halves, block: Block, weights: &Block) -> Halves {
        by_halves!(totals = totals, a = block, weights = *weights => {
            let a = _mm256_max_epi16(_mm256_min_epi16(a, _mm256_set1_epi16(255)), _mm256_setzero_si256());
            _mm256_add_epi32(totals, _mm256_madd_epi16(_mm256_mullo_epi16(a, weights), a))
        })
    }
}
