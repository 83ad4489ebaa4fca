//! Front ends for other languages. They convert, and do nothing else.

#[cfg(feature = "python")]
mod python;
#[cfg(all(feature = "wasm", target_family = "wasm"))]
mod wasm;
