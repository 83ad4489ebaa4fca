//! The vector operations that a network needs, for each instruction set. All agree exactly.
//!
//! The choice is apart from the move generator's, as the two need different extensions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::fmt;

use crate::board::CodePath;

/// A piece of a row, or of a sum of rows.
pub type Sums = [i16; 32];
/// Eight outputs of a layer.
pub type Outputs = [i32; 8];
/// For each of eight outputs, the weights of four inputs.
pub type Weights = [i8; 32];

/// Holding a value of the type proves that the processor has its instructions.
pub trait Kernel: Copy {
    /// `N` times eight outputs, in the form that stays in registers.
    type Totals<const N: usize>: Copy;

    /// Calls `work`, which should be `#[inline(always)]`, with the instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// `sums` less `left` and plus `reached`, wrapping. Compilers vectorise this only now and then.
    fn exchange(self, sums: Sums, left: &Sums, reached: &Sums) -> Sums;

    /// `sums` plus `row`, saturating.
    #[inline(always)]
    fn add(self, mut sums: Sums, row: &Sums) -> Sums {
        for lane in 0..sums.len() {
            sums[lane] = sums[lane].saturating_add(row[lane]);
        }
        sums
    }

    /// Clips `sums` to 0..=127, and gives a bit for each group of four that is not all zeros.
    fn clip(self, sums: &[i16; 64], inputs: &mut [u8; 64]) -> u16;

    /// Adds to each total the product of `inputs`, which are at most 127, with its weights.
    fn multiply_add<const N: usize>(
        self,
        totals: Self::Totals<N>,
        inputs: [u8; 4],
        weights: &[Weights; N],
    ) -> Self::Totals<N>;

    fn load<const N: usize>(self, outputs: &[Outputs; N]) -> Self::Totals<N>;

    fn store<const N: usize>(self, totals: Self::Totals<N>) -> [Outputs; N];
}

#[derive(Clone, Copy)]
pub enum AnyKernel {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable(portable::Portable),
}

impl AnyKernel {
    /// The kernels that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon(neon::Neon)),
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
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
        })
    }
}

/// Evaluates `$work` with `$kernel` bound to the [`Kernel`] inside `$any`.
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $work:expr) => {{
        use $crate::engine::eval::nnue::kernel::AnyKernel;
        match $any {
            #[cfg(target_arch = "x86_64")]
            AnyKernel::Avx2($kernel) => $kernel.enter(
                #[inline(always)]
                move || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            AnyKernel::Neon($kernel) => $kernel.enter(
                #[inline(always)]
                move || $work,
            ),
            AnyKernel::Portable($kernel) => $kernel.enter(
                #[inline(always)]
                move || $work,
            ),
        }
    }};
}
pub(super) use with_kernel;
