//! The positions of a growing book, linked by their moves.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::board::{Move, Position};
use crate::engine::search::NonPromotions;
use crate::formats::book::{BookMove, MemoryBook};

/// The score of a side that has no move.
const MATED: i32 = -32_000;
/// A move is taken to be played e times less often for each such loss, in centipawns.
const TEMPERATURE: f64 = 50.0;
/// How much rarer the moves that a position lacks are taken to be than the rarest that it has.
const NEXT_BEST_ODDS: f64 = 8.0;
/// Minimax need not converge around a cycle.
const MAX_PASSES: usize = 32;

pub struct Node {
    pub position: Position,
    /// With the scores that were backed up.
    pub moves: Vec<BookMove>,
    /// The same moves, as they were read or searched.
    given: Vec<BookMove>,
    /// The key of the position after each move.
    children: Vec<u64>,
}

/// A search that would add to the book: of a new position, or of a known one's other moves.
pub struct Expansion {
    pub position: Position,
    pub moves: Vec<Move>,
}

/// Where a line goes next. The numbers are those of nodes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Enter(usize),
    /// By a move to a position that the book lacks.
    AddChild(usize, Move),
    /// By a move that the node lacks.
    AddMove(usize),
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    numbers: HashMap<u64, usize>,
    /// The node and the index of each move whose given score is not a search's own.
    backed_up: HashSet<(usize, usize)>,
}

impl Graph {
    pub fn contains(&self, position: &Position) -> bool {
        self.numbers.contains_key(&position.key())
    }

    pub fn moves(&self, position: &Position) -> Option<&[BookMove]> {
        Some(&self.nodes[*self.numbers.get(&position.key())?].moves)
    }

    pub fn store(&self, book: &mut MemoryBook) {
        for node in &self.nodes {
            book.entry(&node.position).moves.clone_from(&node.moves);
        }
    }

    /// Notes the scores that an earlier build backed up. They must follow the positions that they
    /// came from, even where a move that was searched less deeply becomes the best there.
    pub fn find_backed_up_scores(&mut self) {
        for (number, node) in self.nodes.iter().enumerate() {
            for (index, (given, child)) in node.given.iter().zip(&node.children).enumerate() {
                let new =
                    self.numbers.get(child).and_then(|&child| self.backed_up(number, given, child));
                if new.is_some_and(|new| (new.score, new.depth) == (given.score, given.depth)) {
                    self.backed_up.insert((number, index));
                }
            }
        }
    }

    /// Adds all that `book` has from `root` on.
    pub fn load(&mut self, book: &MemoryBook, root: Position) {
        let mut waiting = std::collections::VecDeque::from([root]);
        while let Some(position) = waiting.pop_front() {
            if !self.contains(&position)
                && let Some(entry) = book.get(&position)
            {
                waiting.extend(entry.moves.iter().map(|one| position.after(one.mv)));
                self.add(position, entry.moves.clone());
            }
        }
    }

    /// Gives `position` those of `moves` that it lacks, and the others any higher count.
    pub fn add(&mut self, position: Position, moves: Vec<BookMove>) {
        let number = *self.numbers.entry(position.key()).or_insert_with(|| {
            self.nodes.push(Node {
                position,
                moves: Vec::new(),
                given: Vec::new(),
                children: Vec::new(),
            });
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[number];
        for new in moves {
            if let Some(known) = node.moves.iter_mut().find(|known| known.mv == new.mv) {
                known.count = known.count.max(new.count);
            } else {
                node.children.push(position.after(new.mv).key());
                node.given.push(new.clone());
                node.moves.push(new);
            }
        }
    }

    fn best(&self, number: usize) -> Option<&BookMove> {
        self.nodes[number].moves.iter().max_by_key(|one| (one.value(), Reverse(one.mv)))
    }

    /// Gives each move into the book the score and the reply of the best move there, if that was
    /// searched more deeply than the move itself. A cycle starts from a draw.
    pub fn propagate_scores(&mut self) {
        let mut order: Vec<_> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&number| Reverse(self.nodes[number].position.move_number()));
        for node in &mut self.nodes {
            let inner = node.moves.iter_mut().zip(&node.children);
            inner
                .filter(|(_, key)| self.numbers.contains_key(key))
                .for_each(|(one, _)| one.score = Some(0));
        }
        for _ in 0..MAX_PASSES {
            let mut is_settled = true;
            for &number in &order {
                for index in 0..self.nodes[number].moves.len() {
                    let Some(&child) = self.numbers.get(&self.nodes[number].children[index]) else {
                        continue;
                    };
                    let given = &self.nodes[number].given[index];
                    let mut backed_up = self.backed_up(number, given, child);
                    if let Some(new) = backed_up.as_mut().filter(|new| new.score != given.score)
                        && self.backed_up.contains(&(number, index))
                    {
                        new.depth = new.depth.max(given.depth.map(one_deeper));
                    }
                    let deeper = backed_up.as_ref().filter(|new| new.is_deeper_than(given));
                    let BookMove { score, depth, reply, .. } = *deeper.unwrap_or(given);
                    let one = &mut self.nodes[number].moves[index];
                    is_settled &= (one.score, one.depth) == (score, depth);
                    (one.score, one.depth, one.reply) = (score, depth, reply);
                }
            }
            if is_settled {
                break;
            }
        }
    }

    /// What the node `child` says of `given`, the move that leads there from the node `number`.
    fn backed_up(&self, number: usize, given: &BookMove, child: usize) -> Option<BookMove> {
        let (Node { position, moves, .. }, bare) = (&self.nodes[child], BookMove::new(given.mv));
        let Some(best) = self.best(child) else {
            let mates = !position.has_legal_move();
            return mates.then_some(BookMove { score: Some(-MATED), depth: Some(1), ..bare });
        };
        let score = Some(best.score?.saturating_neg());
        // A deeper search of the expected reply counts, also when it shows another to be better.
        let expected = moves.iter().find(|one| Some(one.mv) == given.reply && one.score.is_some());
        let mut depth = best.depth.max(expected.and_then(|one| one.depth)).map(one_deeper);
        // Every cycle has such a move back, and going round it again is no deeper a search.
        if position.move_number() <= self.nodes[number].position.move_number() {
            let most = given.depth.unwrap_or(0);
            depth = depth.min(Some(if score == given.score { most } else { one_deeper(most) }));
        }
        Some(BookMove { score, depth, reply: Some(best.mv), ..bare })
    }

    /// The `count` searches at the ends of the likeliest lines from `roots`, within `max_plies`. Of
    /// equally good moves, one is as likely as its `weight`.
    pub fn likeliest_expansions(
        &self,
        roots: &[Position],
        max_plies: u32,
        count: usize,
        weight: impl Fn(&Position, &BookMove) -> u64 + Copy,
    ) -> Vec<Expansion> {
        let start = |root: &Position| Some(Step::Enter(*self.numbers.get(&root.key())?));
        let mut queue: BinaryHeap<_> =
            roots.iter().filter_map(start).map(|step| Reverse((0, 0, step))).collect();
        let (mut seen, mut expansions) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, plies, step))) = queue.pop() {
            match step {
                _ if expansions.len() == count => break,
                _ if plies >= max_plies => {}
                Step::Enter(number) if seen.insert(self.nodes[number].position.key()) => {
                    queue.extend(self.steps(number, weight).map(|(more, step)| {
                        let plies = plies + u32::from(step != Step::AddMove(number));
                        Reverse((more.saturating_add(cost), plies, step))
                    }));
                }
                Step::Enter(_) => {}
                Step::AddChild(number, mv) => {
                    let position = self.nodes[number].position.after(mv);
                    let moves = unlisted(&position, &[]);
                    expansions.extend(
                        seen.insert(position.key()).then_some(Expansion { position, moves }),
                    );
                }
                Step::AddMove(number) => {
                    let Node { position, moves, .. } = &self.nodes[number];
                    let moves = unlisted(position, moves);
                    expansions.extend(
                        (!moves.is_empty()).then_some(Expansion { position: *position, moves }),
                    );
                }
            }
        }
        expansions
    }

    /// The ways on from a node, each with how unlikely it is: -ln(chance), in thousandths.
    fn steps(
        &self,
        number: usize,
        weight: impl Fn(&Position, &BookMove) -> u64 + Copy,
    ) -> impl Iterator<Item = (u32, Step)> {
        let Node { position, moves, children, .. } = &self.nodes[number];
        let best = self.best(number).map_or(0, BookMove::value);
        let odds = move |one: &BookMove| {
            weight(position, one) as f64
                * (-f64::from(best.abs_diff(one.value())) / TEMPERATURE).exp()
        };
        let total: f64 = moves.iter().map(odds).sum();
        let cost = move |odds: f64| (1000.0 * (total / odds).ln()) as u32;
        let step = move |(one, child): (&BookMove, &u64)| {
            let known = self.numbers.get(child).map(|&child| Step::Enter(child));
            (cost(odds(one)), known.unwrap_or(Step::AddChild(number, one.mv)))
        };
        // Once every move has been followed, all may have turned out worse than the next best.
        let is_fully_expanded = children.iter().all(|child| self.numbers.contains_key(child));
        let least = moves.iter().map(odds).reduce(f64::min).filter(|_| is_fully_expanded);
        let add_move = least.map(|odds| (cost(odds / NEXT_BEST_ODDS), Step::AddMove(number)));
        moves.iter().zip(children).map(step).chain(add_move)
    }
}

fn one_deeper(depth: u32) -> u32 {
    depth.saturating_add(1)
}

/// The legal moves that `listed` lacks, without the promotions that nobody declines.
pub fn unlisted(position: &Position, listed: &[BookMove]) -> Vec<Move> {
    let is_wanted = |&mv: &Move| {
        NonPromotions::None.allow(position, mv) && listed.iter().all(|known| known.mv != mv)
    };
    position.legal_moves().into_iter().filter(is_wanted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;

    fn at(moves: &str) -> Position {
        *format!("startpos moves {moves}").parse::<Game>().unwrap().position()
    }

    fn graph(entries: &[(&str, &[(&str, i32)])]) -> Graph {
        let mut graph = Graph::default();
        for (line, moves) in entries {
            let scored = |&(mv, score): &(&str, i32)| BookMove {
                score: Some(score),
                depth: Some(10),
                ..BookMove::new(mv.parse().unwrap())
            };
            graph.add(at(line), moves.iter().map(scored).collect());
        }
        graph.propagate_scores();
        graph
    }

    fn scores(graph: &Graph) -> Vec<i32> {
        graph.nodes[0].moves.iter().map(BookMove::value).collect()
    }

    #[test]
    fn scores_back_up_through_transpositions_and_the_likeliest_line_grows_first() {
        let graph = graph(&[
            ("", &[("7g7f", 1), ("2g2f", 2), ("1g1f", -90)]),
            ("7g7f", &[("3c3d", 3), ("8c8d", -50)]),
            ("2g2f", &[("3c3d", 4), ("8c8d", -20)]),
            ("7g7f 3c3d", &[("2g2f", 5), ("1g1f", -300)]),
            ("2g2f 3c3d", &[("7g7f", 6), ("1g1f", -300)]),
            ("7g7f 3c3d 2g2f", &[("8c8d", -40), ("4c4d", -70)]),
        ]);
        assert_eq!(scores(&graph), [40, 20, -90]);
        let expansions = graph.likeliest_expansions(&[Position::start()], 99, 3, |_, _| 1);
        let expected = ["7g7f 8c8d", "2g2f 8c8d", "7g7f 3c3d 2g2f 8c8d"].map(at);
        assert_eq!(
            expansions.iter().map(|expansion| expansion.position).collect::<Vec<_>>(),
            expected
        );
        assert_eq!(graph.likeliest_expansions(&[Position::start()], 2, 9, |_, _| 1).len(), 1);
    }

    #[test]
    fn only_a_deeper_score_is_backed_up() {
        for (depth, expected) in [(9, (40, 10)), (10, (-3, 11)), (30, (-3, 31))] {
            let mut graph = graph(&[("", &[("7g7f", 40)])]);
            let reply = BookMove::new("3c3d".parse().unwrap());
            graph.add(at("7g7f"), vec![BookMove { score: Some(3), depth: Some(depth), ..reply }]);
            graph.propagate_scores();
            let root = &graph.nodes[0].moves[0];
            assert_eq!(root.score.zip(root.depth), Some(expected));
        }
    }

    #[test]
    fn a_score_that_was_backed_up_before_follows_a_shallower_move_that_becomes_the_best() {
        let mut graph = Graph::default();
        let scored = |mv: &str, score, depth| BookMove {
            score: Some(score),
            depth: Some(depth),
            ..BookMove::new(mv.parse().unwrap())
        };
        graph.add(at(""), vec![scored("7g7f", 40, 31)]);
        graph.add(at("7g7f"), vec![scored("3c3d", -40, 30)]);
        graph.find_backed_up_scores();
        graph.add(at("7g7f"), vec![scored("8c8d", -5, 10)]);
        graph.propagate_scores();
        assert_eq!(scores(&graph), [5]);
    }

    #[test]
    fn a_cycle_is_a_draw_and_asks_for_other_moves() {
        let graph = graph(&[
            ("", &[("5i5h", 70), ("1g1f", -9)]),
            ("5i5h", &[("5a5b", -70)]),
            ("5i5h 5a5b", &[("5h5i", 70)]),
            ("5i5h 5a5b 5h5i", &[("5b5a", -70)]),
        ]);
        assert_eq!(scores(&graph), [0, -9]);
        assert_eq!(graph.nodes[0].moves[0].depth, Some(14));
        let expansions = graph.likeliest_expansions(&[Position::start()], 99, 2, |_, _| 1);
        assert_eq!((expansions[1].position, expansions[1].moves.len()), (at("5i5h"), 29));
    }
}
