//! What a search asks of the machine: large arrays, free memory, prefetching and processor groups.

mod available;
#[cfg(target_family = "wasm")]
mod heap;
mod large_array;
#[cfg(not(target_family = "wasm"))]
mod mapped;
mod prefetch;
mod processor_groups;
mod unordered;
#[cfg(windows)]
mod windows;

pub use available::{check_available, within_reach};
pub use large_array::LargeArray;
pub use prefetch::{prefetch, prefetch_all};
pub use processor_groups::spread_over_processor_groups;
pub use unordered::Unordered;
