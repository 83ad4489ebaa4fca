//! Reading and writing the words of a table that threads share without locks.

#[cfg(not(target_family = "wasm"))]
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Relaxed loads and stores. WebAssembly has only sequentially consistent ones, which wait for all
/// earlier stores, so there these are plain. A racing read may then mix two writes, which a table
/// must detect in any case.
pub trait Unordered {
    type Word;
    fn read(&self) -> Self::Word;
    fn write(&self, word: Self::Word);
}

macro_rules! unordered {
    ($($atomic:ty: $word:ty),*) => {$(
        impl Unordered for $atomic {
            type Word = $word;

            #[inline(always)]
            fn read(&self) -> $word {
                #[cfg(not(target_family = "wasm"))]
                return self.load(Relaxed);
                // SAFETY: a volatile access is one instruction, and WebAssembly defines its races.
                #[cfg(target_family = "wasm")]
                return unsafe { self.as_ptr().read_volatile() };
            }

            #[inline(always)]
            fn write(&self, word: $word) {
                #[cfg(not(target_family = "wasm"))]
                return self.store(word, Relaxed);
                // SAFETY: as above.
                #[cfg(target_family = "wasm")]
                return unsafe { self.as_ptr().write_volatile(word) };
            }
        }
    )*};
}

unordered!(AtomicU32: u32, AtomicU64: u64);
