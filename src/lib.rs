//! Hisshi, a shogi engine.

#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "engine")]
mod text;
#[cfg(feature = "engine")]
mod usi_client;
