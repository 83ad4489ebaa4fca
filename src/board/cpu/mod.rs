//! Code paths: one source, compiled once for each instruction set and chosen at run time.
//!
//! Hot functions are generic over [`Cpu`] and always inlined. [`on_path!`] calls one inside a
//! function that is compiled with the path's instructions, so all of it gets them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod portable;

use std::fmt;

use once_cell::sync::Lazy;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
pub(crate) use lanes::Lanes;
pub(crate) use portable::Portable;

/// Two bitboards that the AVX paths handle as one register.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct LanePair(pub(super) [Lanes; 2]);

/// Up to seven bits of a word, described for each way of packing them.
#[derive(Clone, Copy)]
pub(crate) struct Gather {
    pub mask: u64,
    /// Multiplying the masked word by this moves each bit to its place among the top seven.
    pub magic: u64,
    /// For PEXT: `mask`, with a bit of no importance standing in for each that is missing.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub padded_mask: u64,
}

/// The few operations that each code path does its own way.
///
/// Holding a value of the type proves that the processor has the path's instructions.
pub(crate) trait Cpu: Copy + Send + Sync {
    /// A running count of bits, in whatever form is cheapest to add to.
    type Popcount: Copy;

    /// Calls `work`, which should be `#[inline(always)]`, with this path's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Packs the chosen bits of `word` into a number below 128.
    #[inline(always)]
    fn gather(self, word: u64, bits: &Gather) -> usize {
        ((word & bits.mask).wrapping_mul(bits.magic) >> 57) as usize
    }

    /// `pair` without the bits of `cleared`, and with those of `placed` that `member` has.
    fn replace(self, pair: LanePair, cleared: Lanes, placed: Lanes, member: LanePair) -> LanePair;

    fn zero_popcount(self) -> Self::Popcount;

    /// Adds the bits under `mask` in both halves of `pair`. No bit may be added 32 times.
    fn add_popcount(self, popcount: Self::Popcount, pair: LanePair, mask: Lanes) -> Self::Popcount;

    fn total(self, popcount: Self::Popcount) -> u32;

    /// `first` plus the place of each of the lowest 32 set bits of `word`, if that needs no loop.
    #[inline(always)]
    fn set_bits(self, _word: u64, _first: u16) -> Option<[u16; 32]> {
        None
    }
}

/// For each byte, the places of its set bits, lowest first.
pub(crate) static SET_BITS: [[u16; 8]; 256] = table!([0; 8]; 256, |byte| {
    let (mut places, mut rest, mut found) = ([0; 8], byte, 0);
    while rest != 0 {
        places[found] = rest.trailing_zeros() as u16;
        rest &= rest - 1;
        found += 1;
    }
    places
});

/// The instructions that a position's move generator uses. Results never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePath(pub(crate) Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Portable,
}

impl CodePath {
    /// The environment variable that names a path to use instead of the fastest.
    pub(crate) const VARIABLE: &str = "HISSHI_CODE_PATH";

    /// The paths that this processor can run, the fastest first.
    pub fn available() -> Vec<Self> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Path::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Path::Avx2),
            Some(Path::Portable),
        ];
        paths.into_iter().flatten().map(Self).collect()
    }

    /// The path of new positions: the available one that the environment variable
    /// `HISSHI_CODE_PATH` names (`avx512`, `avx2` or `portable`), or else the fastest.
    pub fn active() -> Self {
        static ACTIVE: Lazy<CodePath> = Lazy::new(|| {
            let (wanted, paths) = (std::env::var(CodePath::VARIABLE), CodePath::available());
            *paths.iter().find(|path| wanted == Ok(path.to_string())).unwrap_or(&paths[0])
        });
        *ACTIVE
    }
}

impl fmt::Display for CodePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Path::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(_) => "avx2",
            Path::Portable => "portable",
        })
    }
}

/// Evaluates `$work` on the code path `$path`, with `$cpu` bound to that path's [`Cpu`].
macro_rules! on_path {
    ($path:expr, |$cpu:ident| $work:expr) => {{
        use $crate::board::cpu::{Cpu, Path, Portable};
        match $path.0 {
            #[cfg(target_arch = "x86_64")]
            Path::Avx512($cpu) => $cpu.enter(
                #[inline(always)]
                move || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Path::Avx2($cpu) => $cpu.enter(
                #[inline(always)]
                move || $work,
            ),
            Path::Portable => {
                let $cpu = Portable;
                $cpu.enter(
                    #[inline(always)]
                    move || $work,
                )
            }
        }
    }};
}
pub(crate) use on_path;

/// As [`on_path!`], for work whose widest vector code is AVX2's, which the AVX-512 path then runs.
macro_rules! up_to_avx2 {
    ($path:expr, |$cpu:ident| $work:expr) => {{
        use $crate::board::cpu::{Cpu, Path, Portable};
        match $path.0 {
            #[cfg(target_arch = "x86_64")]
            Path::Avx512($crate::board::cpu::Avx512($cpu)) | Path::Avx2($cpu) => $cpu.enter(
                #[inline(always)]
                move || $work,
            ),
            Path::Portable => {
                let $cpu = Portable;
                $cpu.enter(
                    #[inline(always)]
                    move || $work,
                )
            }
        }
    }};
}
pub(crate) use up_to_avx2;
