//! Turning training data and game records into each other. See `docs/training-data.md`.

mod conversion;
mod games;
mod records;
mod rows;

pub use conversion::{Conversion, Filter, Progress, Summary, is_training_data};
pub use records::records_of;
pub use rows::Order;
