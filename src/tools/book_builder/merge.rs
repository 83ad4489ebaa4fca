//! Joining books.

use std::path::Path;

use anyhow::{Result, ensure};

use super::graph::Graph;
use crate::formats::book::{BookOutput, Faults, MemoryBook};
use crate::util::output::is_same_file;

/// The comment on a shard, whose moves into the other shards have no scores.
pub const SHARD_MARK: &str = " A shard of a book: join it with the others by `hisshi book merge`.";

/// Reads `files` into one book for `output`. Damaged entries are told to `warn` and skipped, unless
/// writing `output` would then destroy them.
pub fn merge(
    files: &[impl AsRef<Path>],
    output: &BookOutput,
    warn: fn(Faults),
) -> Result<MemoryBook> {
    let mut book = MemoryBook::default();
    for file in files.iter().map(AsRef::as_ref) {
        let faults = book.add_file(file)?;
        let would_lose = !faults.is_empty() && is_same_file(file, output.path());
        warn(faults);
        ensure!(!would_lose, "writing {} again would lose those lines", file.display());
    }
    Ok(book)
}

/// If `book` was merged from shards, backs its scores up. Gives how many moves were dropped, as the
/// positions that should have scored them are missing.
pub fn finish_shards(book: &mut MemoryBook) -> usize {
    if book.preface.extract_if(.., |line| line == SHARD_MARK).count() == 0 {
        return 0;
    }
    let mut graph = Graph::default();
    book.positions().for_each(|position| graph.load(book, position));
    graph.find_backed_up_scores();
    graph.propagate_scores();
    // A move that has only a count, from a book that is no shard, is as it was meant to be.
    let searched =
        graph.nodes.iter_mut().filter(|node| node.moves.iter().any(|one| one.score.is_some()));
    let dropped =
        searched.map(|node| node.moves.extract_if(.., |one| one.score.is_none()).count()).sum();
    graph.store(book);
    dropped
}
