//! The positions of a growing book, linked by their moves.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::board::{Move, Position};
use crate::book::{BookMove, Table};

/// The score of a side that has no move.
const MATED: i32 = -32_000;
/// What each ply of a line costs, in the centipawns that its moves give away.
const PLY_COST: u32 = 24;
/// The moves of the seed lines cost this fraction of what others do.
const SEED_DISCOUNT: u32 = 5;
/// Scores that feed on each other around a cycle need not settle.
const MAX_PASSES: usize = 32;

pub struct Node {
    pub position: Position,
    pub moves: Vec<BookMove>,
    /// For each move, its position, and whether a seed line has it.
    links: Vec<(u64, bool)>,
}

/// A search that would add to the book: of a new position, or of a known one's other moves.
pub struct Bud {
    pub position: Position,
    pub known: Vec<Move>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    numbers: HashMap<u64, usize>,
    seed_moves: HashSet<(u64, Move)>,
}

impl Graph {
    pub fn mark_seed(&mut self, position: &Position, mv: Move) {
        self.seed_moves.insert((position.key(), mv));
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.numbers.contains_key(&position.key())
    }

    /// Adds all that `table` has from `root` on.
    pub fn load(&mut self, table: &Table, root: Position) {
        let mut waiting = std::collections::VecDeque::from([root]);
        while let Some(position) = waiting.pop_front() {
            if let Some(entry) = table.get(&position).filter(|_| !self.contains(&position)) {
                waiting.extend(entry.moves.iter().map(|one| position.after(one.mv)));
                self.add(position, entry.moves.clone());
            }
        }
    }

    /// Gives `position` those of `moves` that it lacks.
    pub fn add(&mut self, position: Position, moves: Vec<BookMove>) {
        let number = *self.numbers.entry(position.key()).or_insert_with(|| {
            self.nodes.push(Node { position, moves: Vec::new(), links: Vec::new() });
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[number];
        for new in moves {
            if node.moves.iter().all(|known| known.mv != new.mv) {
                let is_seed = self.seed_moves.contains(&(position.key(), new.mv));
                node.links.push((position.after(new.mv).key(), is_seed));
                node.moves.push(new);
            }
        }
    }

    fn best(&self, number: usize) -> Option<&BookMove> {
        self.nodes[number].moves.iter().max_by_key(|one| (one.value(), Reverse(one.mv)))
    }

    /// Gives each move into the book the score and the reply of the best move there. A cycle
    /// starts from a draw.
    pub fn back_up(&mut self) {
        let mut order: Vec<_> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&number| Reverse(self.nodes[number].position.move_number()));
        for node in &mut self.nodes {
            let inner = node.moves.iter_mut().zip(&node.links);
            inner
                .filter(|(_, (key, _))| self.numbers.contains_key(key))
                .for_each(|(one, _)| one.score = Some(0));
        }
        for _ in 0..MAX_PASSES {
            let mut is_settled = true;
            for &number in &order {
                for index in 0..self.nodes[number].moves.len() {
                    let Some(&child) = self.numbers.get(&self.nodes[number].links[index].0) else {
                        continue;
                    };
                    let best = self.best(child);
                    let score = best.map_or(MATED, BookMove::value).saturating_neg();
                    let reply = best.map(|best| best.mv);
                    let one = &mut self.nodes[number].moves[index];
                    is_settled &= one.score == Some(score);
                    (one.score, one.reply) = (Some(score), reply);
                }
            }
            if is_settled {
                break;
            }
        }
    }

    /// The `count` searches at the ends of the cheapest lines from `roots`, within `max_plies`.
    pub fn buds(&self, roots: &[Position], max_plies: u32, count: usize) -> Vec<Bud> {
        // Each item is a cost, the plies from the root, a key, and the move that leads there.
        let start = |root: &Position| Reverse((0, 0, root.key(), None::<(usize, Move)>));
        let mut queue: BinaryHeap<_> = roots.iter().map(start).collect();
        let (mut seen, mut buds) = (HashSet::new(), Vec::new());
        while let Some(Reverse((cost, plies, key, step))) =
            queue.pop().filter(|_| buds.len() < count)
        {
            if plies >= max_plies || !seen.insert(key) {
                continue;
            }
            let Some(&number) = self.numbers.get(&key) else {
                let reached = step.map(|(parent, mv)| self.nodes[parent].position.after(mv));
                buds.extend(reached.map(|position| Bud { position, known: Vec::new() }));
                continue;
            };
            let Node { position, moves, links } = &self.nodes[number];
            let best = self.best(number).map_or(0, BookMove::value);
            for (one, &(child, is_seed)) in moves.iter().zip(links) {
                let price = best.abs_diff(one.value()).saturating_add(PLY_COST);
                let price = if is_seed { price / SEED_DISCOUNT } else { price };
                let cost = price.saturating_add(cost);
                queue.push(Reverse((cost, plies + 1, child, Some((number, one.mv)))));
            }
            // If every move has been followed, all may have turned out worse than the next best.
            if links.iter().all(|(child, _)| self.numbers.contains_key(child))
                && moves.len() < position.legal_moves().len()
            {
                buds.push(Bud {
                    position: *position,
                    known: moves.iter().map(|one| one.mv).collect(),
                });
            }
        }
        buds
    }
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
                ..BookMove::new(mv.parse().unwrap())
            };
            graph.add(at(line), moves.iter().map(scored).collect());
        }
        graph.back_up();
        graph
    }

    fn scores(graph: &Graph) -> Vec<i32> {
        graph.nodes[0].moves.iter().map(BookMove::value).collect()
    }

    #[test]
    fn scores_back_up_through_transpositions_and_the_cheapest_line_grows_first() {
        let graph = graph(&[
            ("", &[("7g7f", 1), ("2g2f", 2), ("1g1f", -90)]),
            ("7g7f", &[("3c3d", 3), ("8c8d", -50)]),
            ("2g2f", &[("3c3d", 4), ("8c8d", -20)]),
            ("7g7f 3c3d", &[("2g2f", 5), ("1g1f", -300)]),
            ("2g2f 3c3d", &[("7g7f", 6), ("1g1f", -300)]),
            ("7g7f 3c3d 2g2f", &[("8c8d", -40), ("4c4d", -70)]),
        ]);
        assert_eq!(scores(&graph), [40, 20, -90]);
        let buds = graph.buds(&[Position::start()], 99, 3);
        let expected = ["7g7f 8c8d", "2g2f 8c8d", "7g7f 3c3d 2g2f 8c8d"].map(at);
        assert_eq!(buds.iter().map(|bud| bud.position).collect::<Vec<_>>(), expected);
        assert_eq!(graph.buds(&[Position::start()], 2, 9).len(), 1);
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
        assert_eq!(graph.buds(&[Position::start()], 99, 1)[0].known, ["5a5b".parse().unwrap()]);
    }
}
