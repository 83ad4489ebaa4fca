//! Growing a book by search: the lines that are given, and then the likeliest.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::graph::{Expansion, Graph, unlisted};
use super::lines::{Counts, Lines};
use super::merge::SHARD_MARK;
use crate::board::{Game, Position};
use crate::engine::{Engine, Limits, PvLine};
use crate::formats::book::{BookMove, BookOutput, MemoryBook, Written};
use crate::tools::arena::Shard;
use crate::util::workers::share_out;

/// What an interrupted build can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
/// The searches between two minimax passes. It is fixed so that the threads do not change the book.
const BATCH: usize = 64;

pub struct Plan {
    pub positions: usize,
    pub nodes: u64,
    pub max_plies: u32,
    /// A shard has only its share of the given lines: what else is likely depends on all their scores.
    pub shard: Option<Shard>,
}

pub struct BookBuilder {
    /// The book as it was last saved, with any positions that no line reaches.
    book: MemoryBook,
    graph: Graph,
    lines: Lines,
    /// Of the lines' positions.
    unsearched: VecDeque<Position>,
    plan: Plan,
}

impl BookBuilder {
    pub fn new(mut book: MemoryBook, lines: Lines, plan: Plan) -> Self {
        let mut graph = Graph::default();
        lines.positions.iter().for_each(|&position| graph.load(&book, position));
        graph.find_backed_up_scores();
        let share = plan.shard.unwrap_or(Shard::WHOLE).numbers(lines.positions.len() as u64);
        let share = share.map(|index| lines.positions[index as usize]);
        let unsearched = share.filter(|position| !graph.contains(position)).collect();
        book.preface.retain(|line| line != SHARD_MARK);
        book.preface.extend(plan.shard.map(|_| SHARD_MARK.to_owned()));
        Self { book, graph, lines, unsearched, plan }
    }

    /// How many positions it is to have.
    pub fn goal(&self) -> usize {
        let given = self.len() + self.unsearched.len();
        if self.plan.shard.is_some() { given } else { given.max(self.plan.positions) }
    }

    /// The positions that the lines reach.
    pub fn len(&self) -> usize {
        self.graph.nodes.len()
    }

    /// Grows the book, saving it now and then, and tells `progress` how many positions it has.
    pub fn build(
        &mut self,
        engines: &mut [Engine],
        output: &mut BookOutput,
        progress: impl Fn(usize),
    ) -> Result<Written> {
        // A file that cannot be written should be heard of before the work is done.
        output.write_book(self.book())?;
        let mut saved = Instant::now();
        while self.grow(engines)? {
            progress(self.len());
            if saved.elapsed() >= SAVE_INTERVAL {
                output.write_book(self.book())?;
                saved = Instant::now();
            }
        }
        output.write_book(self.book())
    }

    /// Makes some searches, one on each of `engines` at a time. False once the goal is reached, or
    /// nothing is left to add.
    fn grow(&mut self, engines: &mut [Engine]) -> Result<bool> {
        let given = self.unsearched.drain(..BATCH.min(self.unsearched.len()));
        let expansion = |position| Expansion { position, moves: unlisted(&position, &[]) };
        let mut expansions = Vec::from_iter(given.map(expansion));
        if expansions.is_empty() && self.plan.shard.is_none() {
            self.join_lines();
            self.graph.propagate_scores();
            let count = BATCH.min(self.plan.positions.saturating_sub(self.len()));
            // The games' lines are there already. By their counts, the seeds' would never grow.
            let weight = |position: &Position, one: &BookMove| {
                one.weight().saturating_sub(self.lines.games(position, one.mv)).max(1)
            };
            let (roots, max_plies) = (&self.lines.roots, self.plan.max_plies);
            expansions = self.graph.likeliest_expansions(roots, max_plies, count, weight);
        }
        let nodes = self.plan.nodes;
        let found =
            share_out(engines, &expansions, |engine, expansion| search(engine, expansion, nodes))?;
        for (Expansion { position, .. }, moves) in expansions.iter().zip(found) {
            // A new move may lead to a part of the book that no line reached before.
            moves.iter().for_each(|one| self.graph.load(&self.book, position.after(one.mv)));
            self.graph.add(*position, moves);
        }
        Ok(!expansions.is_empty())
    }

    /// Counts the lines' moves, and adds those that lead to one of their positions, which gives the
    /// score. Any other would have none.
    fn join_lines(&mut self) {
        for position in &self.lines.positions {
            let Some(known) = self.graph.moves(position) else { continue };
            let counted = self.lines.moves(position).filter_map(|(mv, Counts { seeds, games })| {
                let has_score = known.iter().any(|one| one.mv == mv)
                    || self.lines.contains(&position.after(mv));
                let count = Some(seeds + games).filter(|&count| count > 0);
                has_score.then_some(BookMove { count, ..BookMove::new(mv) })
            });
            let counted = counted.collect();
            self.graph.add(*position, counted);
        }
    }

    /// The book so far. No score is backed up from lines that are only partly searched, so that
    /// neither shards nor interruptions change them.
    fn book(&mut self) -> &mut MemoryBook {
        if self.plan.shard.is_some() {
            self.join_lines();
        } else if self.unsearched.is_empty() {
            self.join_lines();
            self.graph.propagate_scores();
        }
        self.graph.store(&mut self.book);
        &mut self.book
    }
}

/// The best moves of a new position, or the next best of a known one.
fn search(
    engine: &mut Engine,
    Expansion { position, moves }: &Expansion,
    nodes: u64,
) -> Result<Vec<BookMove>> {
    engine.new_game();
    // Naming the moves also keeps the search from ending in a declaration, which a book cannot hold.
    let limits = Limits { nodes: Some(nodes), moves: moves.clone(), ..Limits::default() };
    let book_move = |line: &PvLine| BookMove {
        reply: line.pv.get(1).copied(),
        score: Some(line.score.centipawns()),
        depth: Some(line.depth),
        ..BookMove::new(line.pv[0])
    };
    let lines = engine.analyse(&Game::new(*position), limits)?;
    ensure!(
        !lines.is_empty() || !position.has_legal_move(),
        "{nodes} nodes are too few for {position}"
    );
    Ok(lines.iter().map(book_move).collect())
}
