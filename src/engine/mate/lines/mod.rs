//! From a proof to a line: `pv` reads it, `shorten` searches again with smaller budgets until it is
//! the shortest, and `rounds` leaves out what a book would.

pub mod best_line;
pub mod pv;
pub mod rounds;
pub mod shorten;
