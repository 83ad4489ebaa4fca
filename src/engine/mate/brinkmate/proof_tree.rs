//! Kawano's simulation for defences to a threat.
//!
//! Of hundreds of defences nearly all change nothing, and fall to the threatened mate. Playing that
//! mate's proof again costs a small part of searching for it.

use crate::board::{Move, Stage};
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::nodes::node::Node;
use crate::engine::mate::nodes::value::{Checks, UNBOUNDED, Value};

/// A tree is cut off at this many checks in all, and on any one line.
const MAX_CHECKS: usize = 2000;
const MAX_DEPTH: usize = 24;
/// The nodes for a search where the tree has no answer.
const REPAIR_NODES: u64 = 64;

/// The attacker's check, and the tree after each evasion. With no check, he must search.
#[derive(Default)]
pub struct ProofTree {
    check: Option<Move>,
    evasions: Vec<(Move, ProofTree)>,
}

impl ProofTree {
    /// Reads the proof of the attacker's `node` out of the table.
    pub fn read(search: &mut Dfpn, node: &Node) -> Result<Self, Interrupted> {
        Self::read_below(search, node, UNBOUNDED, 0, &mut { MAX_CHECKS })
    }

    fn read_below(
        search: &mut Dfpn,
        node: &Node,
        budget: Checks,
        depth: usize,
        room: &mut usize,
    ) -> Result<Self, Interrupted> {
        if depth == MAX_DEPTH || *room == 0 || node.mate_in_one().is_some() {
            return Ok(Self::default());
        }
        *room -= 1;
        search.unwind(0);
        search.solve(node, budget, REPAIR_NODES, Scope::Own)?;
        let mates = search.children().iter().filter_map(|child| match child.value {
            Value::Proven { checks, .. } => Some((checks, child.mv)),
            _ => None,
        });
        let Some((left, check)) = mates.min_by_key(|&(checks, _)| checks) else {
            return Ok(Self::default());
        };
        let (checked, mut evasions) = (node.after(check), Vec::new());
        for evasion in checked.position.legal_moves() {
            let tree = Self::read_below(search, &checked.after(evasion), left, depth + 1, room)?;
            evasions.push((evasion, tree));
        }
        Ok(Self { check: Some(check), evasions })
    }

    /// Whether following this tree proves a mate from the attacker's `node`.
    pub fn proves(&self, search: &mut Dfpn, node: &Node) -> Result<bool, Interrupted> {
        let checked = (self.check.and_then(|check| Some((check, node.position.play(check).ok()?))))
            .filter(|(_, position)| position.is_in_check());
        let Some((check, position)) = checked else { return search_briefly(search, node) };
        search.count_node()?;
        let checked = node.followed_by(check, position);
        for evasion in position.moves(Stage::All) {
            let next = checked.after(evasion);
            let is_mated = match self.after(evasion) {
                Some(tree) => tree.proves(search, &next)?,
                None => search_briefly(search, &next)?,
            };
            if !is_mated {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tree for `evasion`, or else for another move to its square.
    fn after(&self, evasion: Move) -> Option<&Self> {
        let same = self.evasions.iter().find(|(known, _)| *known == evasion);
        let like = || self.evasions.iter().find(|(known, _)| known.to() == evasion.to());
        same.or_else(like).map(|(_, tree)| tree)
    }
}

fn search_briefly(search: &mut Dfpn, node: &Node) -> Result<bool, Interrupted> {
    Ok(search.has_mate(node, REPAIR_NODES)? == Some(true))
}
