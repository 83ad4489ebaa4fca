//! Threats of mate (tsumero) and brinkmate (hisshi). `docs/brinkmate.md` has the definitions.

mod cache;
mod deepening;
mod line;
mod proof_tree;
mod search;
mod verdict;

use super::dfpn::monitor::Interrupted;
use super::lines::best_line::best_line;
use super::nodes::node::{Counting, Node};
use super::{Answer, Limits, Mate, Solver};
use crate::board::{Move, Position};
use deepening::{Deepening, Found};
use search::{BrinkmateSearch, is_delaying_check};
use verdict::{Budget, FIRST_EFFORT, Verdict};

/// The longest line that [`Solver::brinkmate`] looks for, in plies.
pub const MAX_BRINKMATE_PLIES: usize = 99;

/// The nodes for shortening the mate after each defence.
const SHORTENING_NODES: u64 = 2000;
/// The cache of verdicts may take this part of the solver's memory again.
const CACHE_SHARE: usize = 8;

/// What a search for a brinkmate found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BrinkmateAnswer {
    /// A brinkmate is proved.
    Brinkmate(Brinkmate),
    /// There is a mate by checks, which is better.
    Mate(Mate),
    /// It is proved that there is neither a mate nor a brinkmate within the length asked for.
    NoBrinkmate,
    /// The search was stopped, or reached a limit.
    Unknown,
}

/// A proved run of checks and threats that ends in a brinkmate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Brinkmate {
    /// Both sides' moves. The last is the threat that nothing stops.
    pub line: Vec<Move>,
    /// Whether it is proved that there is no shorter one, and no mate by checks.
    pub is_shortest: bool,
}

/// Why a defence to a brinkmate fails.
pub(crate) enum Refutation {
    Mate(Vec<Move>),
    /// The defence is a check or a futile drop, and after this move the brinkmate still stands.
    Reply(Move),
    /// A limit came first.
    Unknown,
}

impl Solver {
    /// Whether the move that led to `position` threatens mate: the mate that its player would have
    /// if the side to move passed. A check is no threat.
    ///
    /// ```
    /// use hisshi::engine::mate::{Answer, Limits, Solver};
    ///
    /// let threatened = "4k4/9/4P4/9/9/9/9/9/9 w G 1".parse()?;
    /// let answer = Solver::new(1)?.threat(&threatened, Limits::default());
    /// assert!(matches!(answer, Answer::Mate(mate) if mate.line[0].to_string() == "G*5b"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn threat(&mut self, position: &Position, limits: Limits) -> Answer {
        if position.is_in_check() {
            self.nodes = 0;
            return Answer::NoMate;
        }
        self.solve(&position.after_pass(), limits)
    }

    /// Whether the move that led to `position` is a brinkmate: a threat that no defence stops,
    /// though checks and futile drops may put it off.
    /// It is `None` if a limit comes first.
    ///
    /// ```
    /// use hisshi::engine::mate::{Limits, Solver};
    ///
    /// let mut solver = Solver::new(1)?;
    /// let cornered = "8k/9/7SP/9/9/9/9/9/9 w S2r2b4g2s4n4l17p 1".parse()?;
    /// assert_eq!(solver.is_brinkmate(&cornered, Limits::default()), Some(true));
    /// let free_to_run = "4k4/9/4P4/9/9/9/9/9/9 w G 1".parse()?;
    /// assert_eq!(solver.is_brinkmate(&free_to_run, Limits::default()), Some(false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_brinkmate(&mut self, position: &Position, limits: Limits) -> Option<bool> {
        if position.is_in_check() || position.king(position.turn()).is_none() {
            self.nodes = 0;
            return Some(false);
        }
        let node = threatened(position);
        let decide = |search: &mut BrinkmateSearch| {
            search.with_growing_effort(|search| {
                let verdict = search.defend(&node, 0)?;
                Ok((verdict != Verdict::Unknown).then_some(verdict == Verdict::Proven))
            })
        };
        self.run_brinkmate(limits, decide).ok()
    }

    /// Looks for the shortest forced run of checks and threats by the side to move that ends in a
    /// brinkmate, within `plies`, from 1 to [`MAX_BRINKMATE_PLIES`].
    ///
    /// ```
    /// use hisshi::engine::mate::{BrinkmateAnswer, Limits, Solver};
    ///
    /// let problem = "8k/9/8P/9/9/9/9/9/9 b 2S2r2b4g2s4n4l17p 1".parse()?;
    /// let answer = Solver::new(16)?.brinkmate(&problem, 1, Limits::default());
    /// let BrinkmateAnswer::Brinkmate(brinkmate) = answer else { panic!("no brinkmate") };
    /// assert_eq!(brinkmate.line[0].to_string(), "S*2c");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn brinkmate(
        &mut self,
        position: &Position,
        plies: usize,
        limits: Limits,
    ) -> BrinkmateAnswer {
        if position.king(!position.turn()).is_none() {
            self.nodes = 0;
            return BrinkmateAnswer::NoBrinkmate;
        }
        let most = plies.min(MAX_BRINKMATE_PLIES).div_ceil(2) as Budget;
        self.run_brinkmate(limits, |search| {
            let mut deepening = Deepening::new(position, most, limits.shortening_nodes);
            let is_complete = deepening.run(search).is_ok();
            match deepening.found {
                Found::Mate => {
                    let root = Node::keyed_by_board(position, Counting::Book);
                    search.dfpn.monitor.restore_limit(limits.nodes);
                    search.dfpn.monitor.grant(line::GRACE_NODES);
                    match best_line(search.dfpn, &root, limits.shortening_nodes) {
                        Answer::Mate(mate) => BrinkmateAnswer::Mate(mate),
                        _ => BrinkmateAnswer::Unknown,
                    }
                }
                Found::Line(line) => {
                    BrinkmateAnswer::Brinkmate(Brinkmate { line, is_shortest: is_complete })
                }
                Found::Nothing if is_complete => BrinkmateAnswer::NoBrinkmate,
                Found::Nothing => BrinkmateAnswer::Unknown,
            }
        })
    }

    /// What answers each legal move in `position`, where the side to move is in brinkmate.
    pub(crate) fn refute_defences(
        &mut self,
        position: &Position,
        limits: Limits,
    ) -> Vec<(Move, Refutation)> {
        let node = threatened(position);
        self.run_brinkmate(limits, |search| {
            let refute = |defence| {
                let refutation = search.with_growing_effort(|search| search.refute(&node, defence));
                (defence, refutation.unwrap_or(Refutation::Unknown))
            };
            position.legal_moves().into_iter().map(refute).collect()
        })
    }

    fn run_brinkmate<T>(
        &mut self,
        limits: Limits,
        work: impl FnOnce(&mut BrinkmateSearch) -> T,
    ) -> T {
        let cache_bytes = self.bytes / CACHE_SHARE;
        self.run(limits, |dfpn| work(&mut BrinkmateSearch::new(dfpn, FIRST_EFFORT, cache_bytes)))
    }
}

/// The defender's node for `position`, in which he is not in check.
fn threatened(position: &Position) -> Node {
    Node::keyed_by_board(&position.after_pass(), Counting::EveryMove).after_pass()
}

impl BrinkmateSearch<'_, '_> {
    fn refute(&mut self, node: &Node, defence: Move) -> Result<Option<Refutation>, Interrupted> {
        let next = node.after(defence);
        match self.mate(&next, self.effort)? {
            Verdict::Proven => match best_line(self.dfpn, &next, Some(SHORTENING_NODES)) {
                Answer::Mate(mate) => Ok(Some(Refutation::Mate(mate.line))),
                _ => Err(Interrupted),
            },
            // A mate is the better answer, and worth some effort.
            Verdict::Unknown if self.effort < SHORTENING_NODES => Ok(None),
            _ => {
                let reply = match self.take_futile_drop(node, defence, 0)?.mv {
                    None => self.attack(&next, 0, is_delaying_check(node, defence))?.mv,
                    capture => capture,
                };
                Ok(reply.map(|(mv, _)| Refutation::Reply(mv)))
            }
        }
    }
}
