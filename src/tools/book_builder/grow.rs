//! Growing a book by search, the likeliest lines first.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::graph::{Expansion, Graph, unlisted};
use crate::board::Game;
use crate::engine::{Engine, Limits, PvLine};
use crate::formats::book::{BookMove, BookOutput, MemoryBook, Written};
use crate::util::workers::share_out;

/// What an interrupted build can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
/// The searches between two minimax passes. It is fixed so that the threads do not change the book.
const BATCH: usize = 64;
/// What each seed adds to the count of its moves, so that play follows them but now and then strays.
const SEED_COUNT: u64 = 100;

pub struct BookBuilder {
    /// The book as it was last saved, with any positions that no line reaches.
    book: MemoryBook,
    graph: Graph,
    seeds: Vec<Game>,
    nodes: u64,
    max_plies: u32,
}

impl BookBuilder {
    /// Every move of `seeds` will be in the book, and lines grow from where they start.
    pub fn new(book: MemoryBook, seeds: Vec<Game>, nodes: u64, max_plies: u32) -> Self {
        let mut graph = Graph::default();
        seeds.iter().flat_map(Game::positions).for_each(|&position| graph.load(&book, position));
        Self { book, graph, seeds, nodes, max_plies }
    }

    /// The positions that the lines reach.
    pub fn len(&self) -> usize {
        self.graph.nodes.len()
    }

    /// Grows the book to `positions`, saving it now and then, and tells `progress` how many it has.
    pub fn build(
        &mut self,
        engines: &mut [Engine],
        positions: usize,
        output: &mut BookOutput,
        progress: impl Fn(usize),
    ) -> Result<Written> {
        // A file that cannot be written should be heard of before the work is done.
        output.write_book(self.book())?;
        let mut saved = Instant::now();
        while self.grow(engines, positions)? {
            progress(self.len());
            if saved.elapsed() >= SAVE_INTERVAL {
                output.write_book(self.book())?;
                saved = Instant::now();
            }
        }
        output.write_book(self.book())
    }

    /// Makes some searches, one on each of `engines` at a time. False once the book holds the seeds
    /// and `positions`, or nothing is left to add.
    fn grow(&mut self, engines: &mut [Engine], positions: usize) -> Result<bool> {
        let mut expansions = self.unsearched_seeds();
        if expansions.is_empty() {
            self.join_seeds();
            self.graph.propagate_scores();
            let roots: Vec<_> = self.seeds.iter().map(|game| game.positions()[0]).collect();
            let count = BATCH.min(positions.saturating_sub(self.len()));
            expansions = self.graph.likeliest_expansions(&roots, self.max_plies, count);
        }
        let nodes = self.nodes;
        let found =
            share_out(engines, &expansions, |engine, expansion| search(engine, expansion, nodes))?;
        for (Expansion { position, .. }, moves) in expansions.iter().zip(found) {
            // A new move may lead to a part of the book that no line reached before.
            moves.iter().for_each(|one| self.graph.load(&self.book, position.after(one.mv)));
            self.graph.add(*position, moves);
        }
        Ok(!expansions.is_empty())
    }

    fn unsearched_seeds(&self) -> Vec<Expansion> {
        let mut seen = HashSet::new();
        let positions = self.seeds.iter().flat_map(Game::positions);
        let new =
            positions.filter(|&position| !self.graph.contains(position) && seen.insert(position));
        new.take(BATCH)
            .map(|&position| Expansion { position, moves: unlisted(&position, &[]) })
            .collect()
    }

    /// Their scores come from the positions that they lead to. A seed's last move is there only to
    /// be answered, so it earns no count.
    fn join_seeds(&mut self) {
        let mut counts = HashMap::new();
        for game in &self.seeds {
            for (ply, (&position, &mv)) in (1..).zip(game.positions().iter().zip(game.moves())) {
                let count = counts.entry((position.key(), mv)).or_insert(0);
                *count += if ply < game.moves().len() { SEED_COUNT } else { 0 };
                let count = (*count > 0).then_some(*count);
                self.graph.add(position, vec![BookMove { count, ..BookMove::new(mv) }]);
            }
        }
    }

    /// The book so far.
    fn book(&mut self) -> &mut MemoryBook {
        self.graph.propagate_scores();
        for node in &self.graph.nodes {
            self.book.entry(&node.position).moves.clone_from(&node.moves);
        }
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
