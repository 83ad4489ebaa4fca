//! Running one search on the calling thread and its helpers.

mod helpers;
mod lazy_smp;
mod pool;
mod voting;

pub use lazy_smp::search;
pub use pool::Pool;
