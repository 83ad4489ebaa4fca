//! The network that the options name.

mod cache;
mod name;

pub use cache::NetworkCache;
pub use name::NetworkName;
