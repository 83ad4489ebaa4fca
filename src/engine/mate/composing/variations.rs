//! The other defences beside a problem's line (henka), and how each is mated.

use crate::board::{Move, Position};
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::lines::pv::MatePv;
use crate::engine::mate::lines::rounds::without_futile_rounds;
use crate::engine::mate::lines::shorten::shorten;
use crate::engine::mate::nodes::node::{Counting, Node};
use crate::engine::mate::nodes::value::{Checks, UNBOUNDED, Value};
use crate::engine::mate::{Limits, Solver};

/// The nodes for shortening the mate after a defence that is no longer than the line, and one that is.
const SHORTENING_NODES: u64 = 2000;
const LONGER_SHORTENING_NODES: u64 = 500_000;
/// The nodes for seeing that an interposition is futile, where that only keeps it out of a record.
const FUTILITY_NODES: u64 = 2000;

/// An evasion that is not the line's, and is not a futile interposition.
#[derive(Clone)]
pub struct OtherDefence {
    /// How many moves of the line come before it.
    pub ply: usize,
    pub kind: DefenceKind,
    /// It starts with the evasion, and goes on to the mate if there is one.
    pub line: Vec<Move>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DefenceKind {
    /// It is mated no later than the line ends.
    Mated,
    /// It is proved to hold out longer than the line.
    Longer,
    /// It is proved to escape.
    Escapes,
    /// A limit came first.
    Undecided,
}

impl Solver {
    /// Tries every other evasion at each of the defender's turns of `line`, which starts at `start`.
    pub(crate) fn other_defences(
        &mut self,
        start: &Position,
        line: &[Move],
        limits: Limits,
    ) -> Vec<OtherDefence> {
        let nodes = Node::of_problem(start, Counting::Book).along(line);
        let mut others = Vec::new();
        self.run(limits, |search| {
            // From the end back, since the later proofs serve the earlier ones.
            for (ply, node) in
                nodes.iter().enumerate().rev().filter(|(_, node)| !node.attacker_moves)
            {
                for evasion in
                    node.position.legal_moves().into_iter().filter(|mv| Some(mv) != line.get(ply))
                {
                    let tried = try_evasion(search, (&nodes, line), ply, evasion);
                    if let Some((kind, mate)) =
                        tried.unwrap_or(Some((DefenceKind::Undecided, Vec::new())))
                    {
                        others.push(OtherDefence {
                            ply,
                            kind,
                            line: [vec![evasion], mate].concat(),
                        });
                    }
                }
            }
        });
        others.sort_by_cached_key(|other| (other.ply, other.line[0].to_string()));
        others
    }

    /// Whether it is proved that `line` mates, and that no other defence lasts longer. It reads no
    /// lines, and so is far quicker than [`Self::other_defences`].
    #[cfg(feature = "cli")]
    pub(crate) fn mates_in_time(
        &mut self,
        start: &Position,
        line: &[Move],
        limits: Limits,
    ) -> bool {
        let nodes = Node::root(start, Counting::Book).along(line);
        self.run(limits, |search| {
            nodes.iter().rev().step_by(2).zip(0..).all(|(node, checks_left)| {
                search.unwind(0);
                let value = search.solve(node, checks_left, u64::MAX, Scope::Own);
                matches!(value, Ok(Value::Proven { .. }))
            })
        })
    }
}

/// What becomes of `evasion` in place of `line[ply]`, and the mate after it. `None` if it is futile.
fn try_evasion(
    search: &mut Dfpn,
    (nodes, line): (&[Node], &[Move]),
    ply: usize,
    evasion: Move,
) -> Result<Option<(DefenceKind, Vec<Move>)>, Interrupted> {
    let (node, left) = (&nodes[ply], ((line.len() - ply) / 2) as Checks);
    let next = node.after(evasion).as_root();
    let solve = |search: &mut Dfpn, node: &Node, budget, effort| {
        search.unwind(0);
        match search.solve(node, budget, effort, Scope::Own)? {
            Value::Proven { checks, .. } => Ok(Some(checks)),
            Value::Disproven { cycle: Some(_), .. } => Err(Interrupted),
            _ => Ok(None),
        }
    };
    let Some(mut checks) = solve(search, &next, UNBOUNDED, u64::MAX)? else {
        return Ok(Some((DefenceKind::Escapes, Vec::new())));
    };
    if checks > left {
        checks = solve(search, &next, left, u64::MAX)?.unwrap_or(checks);
    }
    let (kind, futility_nodes, shortening_nodes) = if checks > left {
        (DefenceKind::Longer, u64::MAX, LONGER_SHORTENING_NODES)
    } else {
        (DefenceKind::Mated, FUTILITY_NODES, SHORTENING_NODES)
    };
    for capture in node.captures_if_futile(evasion) {
        if solve(search, &next.after_free_capture(capture), left, futility_nodes)?.is_some() {
            return Ok(None);
        }
    }
    let pv = MatePv::read(search, &next, checks, &[])?;
    let limit = search.monitor.limit_nodes(Some(shortening_nodes));
    let mate = shorten(search, pv).line;
    search.monitor.restore_limit(limit);
    let whole = [&line[..ply], &[evasion], &mate].concat();
    let only_goes_round = kind == DefenceKind::Longer
        && without_futile_rounds(search, &nodes[0], whole).len() <= line.len();
    Ok((!only_goes_round).then(|| (kind, without_futile_rounds(search, &next, mate))))
}
