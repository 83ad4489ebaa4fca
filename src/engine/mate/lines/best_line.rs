//! From a root to its answer.

use super::pv::MatePv;
use super::rounds;
use super::shorten;
use crate::engine::mate::answer::{Answer, Mate};
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::value::{UNBOUNDED, Value};

/// Finds a mate from `root`, and spends up to `shortening_nodes` on the line that a book would print.
pub fn best_line(search: &mut Dfpn, root: &Node, shortening_nodes: Option<u64>) -> Answer {
    search.unwind(0);
    let checks = match search.solve(root, UNBOUNDED, u64::MAX, Scope::Own) {
        Ok(Value::Proven { checks, .. }) => checks,
        Ok(Value::Disproven { cycle: None, .. }) => return Answer::NoMate,
        _ => return Answer::Unknown,
    };
    let Ok(first) = MatePv::read(search, root, checks, &[]) else { return Answer::Unknown };
    let limit = search.monitor.limit_nodes(shortening_nodes);
    let mate = shorten::shorten(search, first);
    search.monitor.restore_limit(limit);
    Answer::Mate(Mate { line: rounds::without_futile_rounds(search, root, mate.line), ..mate })
}
