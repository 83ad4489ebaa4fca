//! A kernel of vector operations for each instruction set. All agree exactly.
//!
//! The choice is apart from the move generator's, as the two need different extensions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod ops;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::fmt;

pub use ops::{BLOCK, Block, Bytes, CHUNK, Chunk, FRACTION_BITS, Kernel, LANES, place_in_chunk};

use crate::board::CodePath;

#[derive(Clone, Copy)]
pub enum AnyKernel {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    NeonDot(neon::Neon<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon<false>),
    #[cfg(target_feature = "simd128")]
    Simd128(simd128::Simd128),
    Portable(portable::Portable),
}

impl AnyKernel {
    /// The kernels that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::NeonDot),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon(neon::Neon::PLAIN)),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128(simd128::Simd128)),
            Some(Self::Portable(portable::Portable)),
        ]
        .into_iter()
        .flatten()
    }

    /// The kernel of the code path that the user has named, or else the fastest.
    pub fn active() -> Self {
        let wanted = std::env::var(CodePath::VARIABLE);
        let named = Self::available().find(|kernel| wanted == Ok(kernel.to_string()));
        named.or(Self::available().next()).unwrap_or(Self::Portable(portable::Portable))
    }
}

impl fmt::Display for AnyKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::NeonDot(_) => "neon-dotprod",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Self::Simd128(_) => "simd128",
            Self::Portable(_) => "portable",
        })
    }
}

/// Evaluates `$work` with `$kernel` bound to the [`Kernel`] inside `$any`.
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $work:expr) => {
        with_kernel!($any, $kernel, $work,
            Avx512(target_arch = "x86_64"), Avx2(target_arch = "x86_64"),
            NeonDot(target_arch = "aarch64"), Neon(target_arch = "aarch64"),
            Simd128(target_feature = "simd128"), Portable(all()))
    };
    ($any:expr, $kernel:ident, $work:expr, $($variant:ident($condition:meta)),*) => {
        match $any {
            $(
                #[cfg($condition)]
                $crate::engine::eval::kernel::AnyKernel::$variant($kernel) => $kernel.enter(
                    #[inline(always)]
                    move || $work,
                ),
            )*
        }
    };
}
pub(crate) use with_kernel;

#[cfg(test)]
mod tests {
    use bytemuck::{Pod, Zeroable, bytes_of_mut, cast};

    use super::*;

    /// Every operation on the same numbers, which are often extreme.
    fn results(kernel: impl Kernel, seed: u64) -> Vec<i32> {
        fn random<T: Pod>(rng: &mut fastrand::Rng) -> T {
            let mut value = T::zeroed();
            rng.fill(bytes_of_mut(&mut value));
            value
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut blocks: [Block; 4] = random(&mut rng);
        for number in blocks.iter_mut().flat_map(|block| &mut block.0) {
            *number >>= rng.u32(..16);
        }
        let ([a, b, c, d], weights) = (blocks, random::<Bytes>(&mut rng));
        let (inputs, products) =
            (kernel.clip(&[a, b]), kernel.multiply_chunks(&[a, b], &[c, d], rng.i16(254..=255)));
        let exchanged = kernel.exchange_bytes([c, d], &random(&mut rng), &weights, rng.i8(1..=2));
        let partials = [(); 8].map(|()| {
            let total = kernel.dot_all(Zeroable::zeroed(), &inputs, &random(&mut rng));
            kernel.dot_all(total, &products, &weights)
        });
        let totals = kernel.dot(random(&mut rng), &inputs, &weights);
        let totals = kernel.dot_each(totals, inputs.0[3], &weights);
        let squares = kernel.screlu(cast([0; LANES]), a, &Block(b.0.map(|weight| weight % 128)));
        let vectors: [[i32; LANES]; 8] = [
            cast(exchanged[0]),
            cast(exchanged[1]),
            cast(kernel.clip_chunk(&[c, d])),
            cast(kernel.exchange(a, &b, &c)),
            cast(kernel.add(a, &b)),
            cast(inputs),
            cast(products),
            cast(totals),
        ];
        let scalars = [kernel.nonzero(&products).into(), kernel.sum(squares), kernel.sum(totals)];
        let sums = random::<[i32; 2 * LANES]>(&mut rng).map(|sum| sum >> rng.u32(..32));
        let outputs = kernel.activate(cast(sums)).map(i32::from);
        [vectors.as_flattened(), &scalars, &outputs, &kernel.sum_each(partials)].concat()
    }

    #[test]
    fn every_kernel_agrees_with_the_portable_one() {
        for any in AnyKernel::available() {
            for seed in 0..300 {
                let found = with_kernel!(any, |kernel| results(kernel, seed));
                assert_eq!(found, results(portable::Portable, seed), "{any}, seed {seed}");
            }
        }
    }
}
