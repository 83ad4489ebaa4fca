//! Move ordering: SEE, the histories, the policy, and the picker that hands out moves best first.

pub mod history;
mod move_queue;
pub mod non_promotions;
pub mod picker;
pub mod policy;
pub mod see;
