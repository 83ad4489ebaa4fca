//! The part of a book that is known before any search: the seeds, and the games' commonest lines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use super::import::MoveCounts;
use crate::board::{Game, Move, Position};

/// What each seed adds to the count of its moves, so that play follows them but now and then strays.
const SEED_COUNT: u64 = 100;

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub seeds: u64,
    pub games: u64,
}

#[derive(Default)]
pub struct Lines {
    /// Those of the seeds, and then the most played first.
    pub(super) positions: Vec<Position>,
    /// Where the seeds start.
    pub(super) roots: Vec<Position>,
    moves: HashMap<u64, BTreeMap<Move, Counts>>,
}

impl Lines {
    /// All of `seeds`, and then the positions that at least `min_games` of `games` went on from,
    /// until there are `limit`.
    pub fn new(seeds: &[Game], games: &MoveCounts, min_games: u64, limit: usize) -> Self {
        let roots = seeds.iter().map(|seed| seed.positions()[0]).collect();
        let mut lines = Self { roots, ..Self::default() };
        let mut frontier = Frontier::new(games, min_games);
        games.starts().for_each(|start| frontier.offer(start));
        for seed in seeds {
            seed.positions().iter().for_each(|&position| lines.add(position, &mut frontier));
            for (ply, (position, &mv)) in (1..).zip(seed.positions().iter().zip(seed.moves())) {
                let counts = lines.moves.entry(position.key()).or_default().entry(mv).or_default();
                // A seed's last move is there only to be answered.
                counts.seeds += if ply < seed.moves().len() { SEED_COUNT } else { 0 };
            }
        }
        while lines.positions.len() < limit
            && let Some(position) = frontier.take_most_played()
        {
            lines.add(position, &mut frontier);
        }
        lines
    }

    fn add(&mut self, position: Position, frontier: &mut Frontier) {
        if !self.contains(&position) {
            let played = frontier.games.played(&position);
            played.iter().for_each(|&(mv, _)| frontier.offer(position.after(mv)));
            let counted = played.into_iter().map(|(mv, games)| (mv, Counts { seeds: 0, games }));
            self.moves.insert(position.key(), counted.collect());
            self.positions.push(position);
        }
    }

    pub(super) fn contains(&self, position: &Position) -> bool {
        self.moves.contains_key(&position.key())
    }

    /// Every move of a seed or a game from `position`, if that is one of the lines'.
    pub(super) fn moves(&self, position: &Position) -> impl Iterator<Item = (Move, Counts)> {
        self.moves.get(&position.key()).into_iter().flatten().map(|(&mv, &counts)| (mv, counts))
    }

    pub(super) fn games(&self, position: &Position, mv: Move) -> u64 {
        self.moves
            .get(&position.key())
            .and_then(|moves| moves.get(&mv))
            .map_or(0, |counts| counts.games)
    }
}

/// The games' positions that are a move away from those taken. So the book stays connected.
struct Frontier<'a> {
    games: &'a MoveCounts,
    min_games: u64,
    offered: HashSet<u64>,
    positions: Vec<Position>,
    /// The games of a position, and its index.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
}

impl<'a> Frontier<'a> {
    fn new(games: &'a MoveCounts, min_games: u64) -> Self {
        Self {
            games,
            min_games,
            offered: HashSet::new(),
            positions: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    fn offer(&mut self, position: Position) {
        if self.offered.insert(position.key()) {
            let games = self.games.played(&position).iter().map(|&(_, games)| games).sum();
            if games >= self.min_games {
                self.queue.push((games, Reverse(self.positions.len())));
                self.positions.push(position);
            }
        }
    }

    fn take_most_played(&mut self) -> Option<Position> {
        self.queue.pop().map(|(_, Reverse(index))| self.positions[index])
    }
}
