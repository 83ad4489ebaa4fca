//! From the first mate found to the line that a book would print.

use super::pv::MatePv;
use crate::board::Move;
use crate::engine::mate::Mate;
use crate::engine::mate::dfpn::monitor::Interrupted;
use crate::engine::mate::dfpn::{Dfpn, Scope};
use crate::engine::mate::nodes::node::{Counting, Node};
use crate::engine::mate::nodes::value::{Checks, Value};

/// The nodes that each position of the line first gets, and how that grows when it is too few.
const FIRST_EFFORT: u64 = 256;
const EFFORT_GROWTH: u64 = 4;
/// The nodes for choosing among lines of the same length.
const TIE_NODES: u64 = 100_000;

/// The best line that the limits allow, starting from `line`, which is on the search's stack.
pub fn shorten(search: &mut Dfpn, mut line: MatePv) -> Mate {
    let mut is_shortest = tighten(search, &mut line, &[], true).is_ok();
    if is_shortest && !line.steps.is_empty() {
        let is_padded = line.checks_played() > line.checks();
        is_shortest = count_every_move(search, &mut line).is_ok() || !is_padded;
        search.monitor.limit_nodes(Some(TIE_NODES));
        // The line is already right; a limit only ends the search for a neater one.
        let _ = use_up_the_hand(search, &mut line);
    }
    Mate { line: line.moves(), is_shortest }
}

/// Changes `line` until no attacker's position on it has a shorter mate. Then the attack is the
/// shortest, and since no evasion is known to last longer, the defence is the longest.
///
/// It works back from the end, where searches are cheap and leave results for those before them.
fn tighten(
    search: &mut Dfpn,
    line: &mut MatePv,
    preferred: &[Move],
    announces: bool,
) -> Result<(), Interrupted> {
    let mut effort = FIRST_EFFORT;
    loop {
        if announces {
            search.announce(&line.moves());
        }
        let mut pass = Pass { effort, checks: line.checks(), shortened: false, undecided: false };
        let finished = pass.run(search, line);
        if pass.shortened || (finished.is_ok() && pass.undecided) {
            *line = MatePv::read(search, &line.root, pass.checks, preferred)?;
        }
        finished?;
        match (pass.shortened, pass.undecided) {
            (false, false) => return Ok(()),
            (false, true) => effort = effort.saturating_mul(EFFORT_GROWTH),
            (true, _) => {}
        }
    }
}

/// One try for a shorter mate at each of the attacker's turns.
struct Pass {
    effort: u64,
    /// The shortest mate known from the root.
    checks: Checks,
    shortened: bool,
    undecided: bool,
}

impl Pass {
    fn run(&mut self, search: &mut Dfpn, line: &MatePv) -> Result<(), Interrupted> {
        for (ply, step) in
            line.steps.iter().enumerate().rev().filter(|(_, step)| step.node.attacker_moves)
        {
            let mut known = step.checks;
            // Only the capture of a futile interposition can mate at no cost.
            while known > Checks::from(step.node.interposed.is_none()) {
                search.unwind(ply);
                match search.solve(&step.node, known - 1, self.effort, Scope::Path)? {
                    Value::Proven { checks, .. } => (known, self.shortened) = (checks, true),
                    Value::Disproven { cycle: Some(cycle), .. } if cycle.is_horizon() => {
                        return Err(Interrupted);
                    }
                    value => {
                        self.undecided |= matches!(value, Value::Open(_));
                        break;
                    }
                }
                if ply == 0 {
                    self.checks = known;
                }
            }
        }
        Ok(())
    }
}

/// Where `line` plays an uncounted interposition or ends with some left, takes instead a line that
/// is shorter, or as short and ends in checkmate, even when every move counts.
fn count_every_move(search: &mut Dfpn, line: &mut MatePv) -> Result<(), Interrupted> {
    let budget = line.checks_played() - Checks::from(line.ends_in_checkmate());
    if budget < line.checks() {
        return Ok(());
    }
    let root = Node { counting: Counting::EveryMove, ..line.root };
    search.unwind(0);
    if let Value::Proven { checks, .. } = search.solve(&root, budget, u64::MAX, Scope::Own)? {
        let mut plain = MatePv::read(search, &root, checks, &[])?;
        tighten(search, &mut plain, &[], false)?;
        *line = plain;
    }
    Ok(())
}

/// Among lines of one length, a problem's solution is the one that leaves no piece in hand.
fn use_up_the_hand(search: &mut Dfpn, line: &mut MatePv) -> Result<(), Interrupted> {
    let faults =
        |line: &MatePv| (line.steps.len(), !line.ends_in_checkmate(), line.end.hand().count());
    let root = line.root;
    for ply in 0..line.steps.len() {
        for tie in line.steps.get(ply).map_or(Vec::new(), |step| step.ties.clone()) {
            if line.end.hand().count() == 0 {
                return Ok(());
            }
            let preferred = [&line.moves()[..ply], &[tie]].concat();
            let mut other = MatePv::read(search, &root, line.checks(), &preferred)?;
            tighten(search, &mut other, &preferred, false)?;
            if faults(&other) < faults(line) {
                *line = other;
            }
        }
    }
    Ok(())
}
