//! The fuzz target for books.

use super::load::read_all;
use super::source::Format;
use super::{Book, BookOutput, MemoryBook, db};
use crate::board::Position;
use crate::util::output::Consent;

/// A book gives only legal moves, and what is written from it has the same ones and no fault.
pub fn book(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let [given, text, binary, compact] =
        ["given", "copy.db", "copy.ybb", "copy.hbk"].map(|name| folder.path().join(name));
    std::fs::write(&given, bytes).unwrap();
    let Ok((mut book, _)) = Book::open(&given) else { return false };
    let mut positions = vec![Position::start()];
    read_all(&book.source, |&position, _| positions.push(position)).unwrap();
    // A large book that passes for sorted is bisected.
    let mut bisected = Book::new(book.source.clone(), Box::new(db::Sorted));
    let is_sorted = book.source.format() == Format::Db && db::is_sorted(&book.source).unwrap();

    let mut merged = MemoryBook::default();
    merged.add_file(&given).unwrap();
    let mut copy_to = |path| {
        BookOutput::claim(path, Consent::default()).unwrap().write_book(&mut merged)?;
        let (copy, faults) = Book::open(path).unwrap();
        assert!(faults.is_empty(), "{:?}", faults.messages());
        anyhow::Ok(copy)
    };
    let mut copy = Book::new(copy_to(&text).unwrap().source, Box::new(db::Sorted));
    // It fails on a position that lacks a king.
    let mut packed = copy_to(&binary).ok();
    let mut compact = copy_to(&compact).unwrap();
    for position in positions.iter().take(8) {
        let moves = |book: &mut Book| {
            let (moves, _) = book.probe(position).unwrap();
            assert!(moves.iter().all(|found| position.play(found.mv).is_ok()));
            Vec::from_iter(moves.into_iter().map(|found| (found.mv, found.score, found.count)))
        };
        let (original, copied) = (moves(&mut book), moves(&mut copy));
        assert!(moves(&mut bisected) == original || !is_sorted, "{position}");
        // A damaged key hides a position from either the probe or the walk of a binary book.
        assert!(original == copied || book.source.format() != Format::Db, "{position}");
        let listed = copy.probe(position).unwrap().0;
        let has_marks = listed.iter().any(|one| one.is_marked_bad());
        assert!(has_marks || moves(&mut compact).len() == copied.len(), "{position}");
        assert!(
            has_marks || packed.as_mut().is_none_or(|packed| moves(packed).len() == copied.len())
        );
    }
    true
}
