//! Growing a book by search, the likeliest lines first.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::LEAST_DEPTH;
use super::graph::{Bud, Graph};
use crate::board::Game;
use crate::book::{BookMove, Table};
use crate::engine::{Engine, Limits, Line};

/// The searches between two backings-up. It is fixed so that the threads do not change the book.
const BATCH: usize = 64;

pub struct Grower {
    /// The book as it was last saved, with any positions that no line reaches.
    table: Table,
    graph: Graph,
    seeds: Vec<Game>,
    nodes: u64,
    max_plies: u32,
}

impl Grower {
    /// Every move of `seeds` will be in the book, and lines grow from where they start.
    pub fn new(table: Table, seeds: Vec<Game>, nodes: u64, max_plies: u32) -> Self {
        let mut graph = Graph::default();
        for game in &seeds {
            let steps = game.positions().iter().zip(game.moves());
            steps.for_each(|(position, &mv)| graph.mark_seed(position, mv));
        }
        seeds.iter().flat_map(Game::positions).for_each(|&position| graph.load(&table, position));
        Self { table, graph, seeds, nodes, max_plies }
    }

    /// The positions that the lines reach.
    pub fn len(&self) -> usize {
        self.graph.nodes.len()
    }

    /// Makes some searches, one on each of `engines` at a time. False once the book holds the seeds
    /// and `positions`, or nothing is left to add.
    pub fn grow(&mut self, engines: &mut [Engine], positions: usize) -> Result<bool> {
        let mut buds = self.unsearched_seeds();
        if buds.is_empty() {
            self.join_seeds();
            self.graph.back_up();
            let roots: Vec<_> = self.seeds.iter().map(|game| game.positions()[0]).collect();
            let count = BATCH.min(positions.saturating_sub(self.len()));
            buds = self.graph.buds(&roots, self.max_plies, count);
        }
        let (next, nodes) = (AtomicUsize::new(0), self.nodes);
        let work = |engine: &mut Engine| -> Result<Vec<_>> {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let found = |number| Ok((number, search(engine, &buds[number], nodes)?));
            numbers.take_while(|&number| number < buds.len()).map(found).collect()
        };
        let mut results = engines.par_iter_mut().map(work).collect::<Result<Vec<_>>>()?.concat();
        results.sort_unstable_by_key(|&(number, _)| number);
        for (number, moves) in results {
            self.graph.add(buds[number].position, moves);
        }
        Ok(!buds.is_empty())
    }

    fn unsearched_seeds(&self) -> Vec<Bud> {
        let mut seen = HashSet::new();
        let positions = self.seeds.iter().flat_map(Game::positions);
        let new =
            positions.filter(|&position| !self.graph.contains(position) && seen.insert(position));
        new.take(BATCH).map(|&position| Bud { position, known: Vec::new() }).collect()
    }

    /// Their scores come from the positions that they lead to.
    fn join_seeds(&mut self) {
        for game in &self.seeds {
            for (&position, &mv) in game.positions().iter().zip(game.moves()) {
                self.graph.add(
                    position,
                    vec![BookMove { depth: Some(LEAST_DEPTH), ..BookMove::new(mv) }],
                );
            }
        }
    }

    /// The book so far.
    pub fn table(&mut self) -> &mut Table {
        self.graph.back_up();
        for node in &self.graph.nodes {
            self.table.entry(&node.position).moves.clone_from(&node.moves);
        }
        &mut self.table
    }
}

/// The best moves of a new position, or the next best of a known one.
fn search(engine: &mut Engine, Bud { position, known }: &Bud, nodes: u64) -> Result<Vec<BookMove>> {
    // Naming the moves also keeps the search from ending in a declaration, which a book cannot hold.
    let moves = position.legal_moves().into_iter().filter(|mv| !known.contains(mv)).collect();
    engine.new_game();
    let limits = Limits { nodes: Some(nodes), moves, ..Limits::default() };
    let book_move = |line: &Line| BookMove {
        reply: line.pv.get(1).copied(),
        score: Some(line.score.centipawns()),
        depth: Some(line.depth.max(LEAST_DEPTH)),
        ..BookMove::new(line.pv[0])
    };
    let lines = engine.analyse(&Game::new(*position), limits)?;
    ensure!(
        !lines.is_empty() || !position.has_legal_move(),
        "{nodes} nodes are too few for {position}"
    );
    Ok(lines.iter().map(book_move).collect())
}
