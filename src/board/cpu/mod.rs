//! Code paths: one source, compiled once for each instruction set and chosen at run time.
//!
//! Hot functions are generic over [`Cpu`] and always inlined. [`on_path!`] calls one inside a
//! function that is compiled with the path's instructions, so all of it gets them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod operations;
mod portable;

use std::fmt;

use once_cell::sync::Lazy;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
pub(crate) use lanes::Lanes;
pub(crate) use operations::{Cpu, Gather, LanePair};
pub(crate) use portable::Portable;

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
