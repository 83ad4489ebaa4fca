//! The fuzz target for books.

use super::reader::Reader;
use super::{Book, MemoryBook, sorted};
use crate::board::Position;

/// A book gives only legal moves, and what is written from it has the same ones and no fault.
pub fn book(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let [given, written] = ["given", "written"].map(|name| folder.path().join(name));
    std::fs::write(&given, bytes).unwrap();
    let Ok((mut book, _)) = Book::open(&given) else { return false };
    let mut positions = vec![Position::start()];
    Reader::new(&book.source)
        .unwrap()
        .read_all(|_, &position, _| positions.push(position))
        .unwrap();
    // A large book is bisected on the strength of samples, so it may be in any order.
    let mut bisected = Book::new(book.source.clone(), None);
    sorted::seems_sorted(&mut Reader::new(&book.source).unwrap()).unwrap();

    let mut merged = MemoryBook::default();
    merged.add_file(&given).unwrap();
    merged.write(&written).unwrap();
    let (copy, faults) = Book::open(&written).unwrap();
    assert!(faults.is_empty(), "{:?}", faults.messages());
    let mut copy = Book::new(copy.source, None);
    for position in positions.iter().take(8) {
        let moves = |book: &mut Book| {
            let (moves, _) = book.probe(position).unwrap();
            assert!(moves.iter().all(|found| position.play(found.mv).is_ok()));
            Vec::from_iter(moves.into_iter().map(|found| (found.mv, found.score, found.count)))
        };
        moves(&mut bisected);
        assert_eq!(moves(&mut book), moves(&mut copy), "{position}");
    }
    true
}
