//! Walking one subtree on one thread.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::error::PerftError;
use super::hash_table::{Key, PerftTable};
use crate::board::cpu::{Cpu, on_path};
use crate::board::{MoveList, Position, Stage};

/// A shallower subtree is counted in too short a time to be worth a question.
const INTERRUPT_DEPTH: u32 = 3;

/// How much work the last ply does. The count is the same for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaves {
    /// Moves are counted from bitboards.
    #[default]
    Count,
    /// Moves are written to a list.
    List,
    /// Moves are listed, and each is made and taken back, as in a search.
    Play,
}

pub struct Walk<'a> {
    pub leaves: Leaves,
    pub table: Option<&'a PerftTable>,
    pub stop: Option<&'a AtomicBool>,
    pub interrupt: Option<&'a (dyn Fn() -> bool + Sync)>,
}

impl Walk<'_> {
    pub fn count(&self, position: &Position, depth: u32) -> Result<u64, PerftError> {
        if depth == 0 {
            return Ok(1);
        }
        if self.stop.is_some_and(|stop| stop.load(Relaxed))
            || (depth >= INTERRUPT_DEPTH && self.interrupt.is_some_and(|interrupt| interrupt()))
        {
            return Err(PerftError::Stopped);
        }
        let Some(table) = self.table.filter(|_| depth >= 2) else {
            return self.expand(position, depth);
        };
        let key = Key::new(position, depth);
        if let Some(count) = table.get(key) {
            return Ok(count);
        }
        self.expand(position, depth).inspect(|&count| table.insert(key, count))
    }

    fn expand(&self, position: &Position, depth: u32) -> Result<u64, PerftError> {
        let path = position.code_path();
        // Nearly all the time goes to the last two plies, so each kind of leaf has its own loop.
        Ok(match (depth, self.leaves) {
            (1, leaves) => on_path!(path, |cpu| last_ply(cpu, position, leaves)),
            (2, Leaves::Count) => {
                on_path!(path, |cpu| last_two_plies(cpu, position, Leaves::Count))
            }
            (2, Leaves::List) => on_path!(path, |cpu| last_two_plies(cpu, position, Leaves::List)),
            (2, Leaves::Play) => on_path!(path, |cpu| last_two_plies(cpu, position, Leaves::Play)),
            _ => position.legal_moves().iter().try_fold(0, |total: u64, &mv| {
                let count = self.count(&position.after(mv), depth - 1)?;
                total.checked_add(count).ok_or(PerftError::Overflow)
            })?,
        })
    }
}

#[inline(always)]
fn last_two_plies(cpu: impl Cpu, position: &Position, leaves: Leaves) -> u64 {
    let mut moves = MoveList::new();
    position.list_moves(Stage::All, &position.threats(), &mut moves);
    let (mut total, mut child) = (0, *position);
    for &mv in &moves {
        position.write_after(cpu, mv, &mut child);
        total += last_ply(cpu, &child, leaves);
    }
    total
}

#[inline(always)]
fn last_ply(cpu: impl Cpu, position: &Position, leaves: Leaves) -> u64 {
    if leaves == Leaves::Count {
        return position.count_moves(cpu).into();
    }
    let mut moves = MoveList::new();
    position.list_moves_on(cpu, Stage::All, &position.threats(), &mut moves);
    // Without `black_box` the compiler would drop the very work that is being measured.
    black_box(&moves);
    if leaves == Leaves::Play {
        let mut leaf = *position;
        for &mv in &moves {
            position.write_after(cpu, mv, &mut leaf);
            black_box(&leaf);
        }
    }
    moves.len() as u64
}
