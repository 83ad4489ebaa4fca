mod binary;

use std::collections::HashSet;
use std::fmt::Write;

use fastrand::Rng;

use super::*;
use crate::board::{Game, Move};
use crate::util::output::Consent;

const START: &str = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b -";

fn file(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn write(book: &mut MemoryBook, path: &Path) -> Written {
    BookOutput::claim(path, Consent::default()).unwrap().write_book(book).unwrap()
}

fn probe(book: &mut Book, position: &Position) -> Vec<String> {
    book.probe(position).unwrap().0.iter().map(BookMove::to_string).collect()
}

/// Different positions from random games, none the twin of another, each with one move.
fn random_entries(count: usize) -> Vec<(Position, Move)> {
    let (mut random, mut seen, mut entries) = (Rng::with_seed(1), HashSet::new(), Vec::new());
    let mut position = Position::start();
    while entries.len() < count {
        let Some(mv) = random.choice(position.legal_moves().to_vec()) else {
            position = Position::start();
            continue;
        };
        if seen.insert(position) && seen.insert(position.flipped()) {
            entries.push((position, mv));
        }
        position = if position.move_number() < 80 { position.after(mv) } else { Position::start() };
    }
    entries
}

#[test]
fn a_book_reads_the_same_however_it_was_saved() {
    let text = format!(
        "#YANEURAOU-DB2016 1.00\n// 定跡\n\n{START} 0\n2g2f\n#居飛車\n7g7f 3c3d 30 20 5 # 角道\n\
         none none 0 0 0\n{START} 57\n  5g5f\tnone -8\n2g2f 9a9i none none 4"
    );
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        text.clone().into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        encoding_rs::SHIFT_JIS.encode(&text).0.into(),
        [b"#\xff\xff\n", text.as_bytes()].concat(),
        utf16,
    ];
    for bytes in forms {
        let (mut book, faults) = Book::from_bytes(bytes).unwrap();
        assert_eq!(faults.messages(), [""; 0]);
        let expected = ["7g7f 3c3d 30 20 5", "2g2f none none none 4", "5g5f none -8 none none"];
        assert_eq!(probe(&mut book, &Position::start()), expected);
        assert_eq!(probe(&mut book, &Position::start().flipped())[0], "3c3d 7g7f 30 20 5");
    }
}

#[test]
fn an_empty_column_is_an_absent_one() {
    let parse = |line| BookMove::parse(line, &Position::start()).unwrap().unwrap().to_string();
    assert_eq!(parse("7g7f none   8"), "7g7f none none none 8");
    assert_eq!(parse("7g7f 3c3d 30  8"), "7g7f 3c3d 30 none 8");
    assert_eq!(parse("7g7f  3c3d  30"), "7g7f 3c3d 30 none none");
}

#[test]
fn a_damaged_line_is_named_and_its_moves_go_to_no_other_position() {
    let damaged_word = START.replace("sfen", "sfn");
    let text =
        format!("title\n{START}\n7g7e\n2g2f none x\n1g1f\n{damaged_word}\n9g9f\nsfen 9/9\n5g5f");
    let (mut book, faults) = Book::open(file(text).path()).unwrap();
    assert_eq!(probe(&mut book, &Position::start()), ["1g1f none none none none"]);
    let expected = [
        "line 1, is skipped: no sfen line",
        "line 3, is skipped: 7g7e is illegal",
        "line 4, is skipped: expected a score, found \"x\"",
        "line 6, is skipped: the SFEN",
        "line 8, is skipped: the SFEN's board has 2 ranks",
    ];
    let messages = faults.messages();
    assert_eq!(messages.len(), expected.len());
    assert!(
        messages.iter().zip(expected).all(|(found, part)| found.contains(part)),
        "{messages:?}"
    );
}

#[test]
fn comments_of_any_kind_stay_with_their_moves_and_cost_no_other() {
    let long = "x".repeat(70_000);
    let text = format!("{START}\n7g7f none 1 1 1 2025/01/02\n#{long}\n2g2f\n#居飛車\n7g7f\n#");
    let bytes = [text.as_bytes(), &encoding_rs::SHIFT_JIS.encode("角道").0].concat();
    let (moves, _) = Book::open(file(bytes).path()).unwrap().0.probe(&Position::start()).unwrap();
    let comments: Vec<_> = moves.iter().map(|found| found.comments.join(" ")).collect();
    assert_eq!(comments, ["2025/01/02 角道", "居飛車"]);
}

#[test]
fn what_is_no_book_is_refused() {
    for (bytes, cause) in [
        (&[0; 64][..], "it is binary, and not a .ybb"),
        (b"#YANEURAOU-DB2016 2.00\n", "format version 2.00"),
        (b"", "it is empty"),
        (b"V2.2\nPI\n+\n", "it has no position"),
    ] {
        let error = format!("{:#}", Book::open(file(bytes).path()).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_large_book_is_bisected_if_sorted_and_indexed_if_not() {
    let mut entries = random_entries(3000);
    let absent = entries.split_off(2900);
    entries.sort_by_cached_key(|(position, _)| position.to_string());
    let padding = "x".repeat(1500);
    for rotation in [0, 1, 1500] {
        entries.rotate_left(rotation);
        let mut text = String::from("\u{feff}");
        for (position, mv) in &entries {
            write!(text, "sfen {position}\r\n#{padding}\r\n{mv}\r\nbad\r\n").unwrap();
        }
        let file = file(text);
        let (mut book, _) = Book::open(file.path()).unwrap();
        assert!(book.source.is_on_disk());
        assert_eq!(db::is_sorted(&book.source).unwrap(), rotation == 0);
        for (position, mv) in entries.iter().step_by(13).chain(entries.last()) {
            assert_eq!(book.probe(position).unwrap().0, [BookMove::new(*mv)], "{position}");
            assert_eq!(book.probe(&position.flipped()).unwrap().0, [BookMove::new(mv.flipped())]);
        }
        assert!(absent.iter().all(|(position, _)| probe(&mut book, position).is_empty()));
        if rotation == 0 {
            let messages = book.probe(&entries[2000].0).unwrap().1.messages();
            assert!(messages.len() == 1 && messages[0].contains("line 8004,"), "{messages:?}");
            assert!(book.probe(&entries[2000].0).unwrap().1.is_empty());
        }
    }
}

#[test]
fn one_position_out_of_order_in_a_large_book_is_found() {
    let mut entries = random_entries(3000);
    entries.sort_by_cached_key(|(position, _)| position.to_string());
    let (stray, padding) = (entries.remove(2500), "x".repeat(1500));
    entries.insert(730, stray);
    let entry = |(position, mv): &(Position, Move)| format!("sfen {position}\n#{padding}\n{mv}\n");
    let file = file(String::from_iter(entries.iter().map(entry)));
    let (mut book, _) = Book::open(file.path()).unwrap();
    assert!(book.source.is_on_disk());
    assert_eq!(book.probe(&stray.0).unwrap().0, [BookMove::new(stray.1)]);
}

#[test]
fn the_order_is_that_of_the_positions_however_they_are_spelt() {
    let is_sorted = |hands: [&str; 2]| {
        let text = hands.map(|hand| format!("sfen 4k4/9/9/9/9/9/9/9/4K4 b {hand} 1\n")).concat();
        db::is_sorted(&Book::from_bytes(text).unwrap().0.source).unwrap()
    };
    assert!(is_sorted(["PB", "G"]) && !is_sorted(["G", "PB"]));
}

#[test]
fn a_written_book_is_sorted_and_reads_back_whole() {
    let (mut book, mut random) = (MemoryBook::default(), Rng::with_seed(2));
    for (position, mv) in random_entries(300) {
        let entry = book.entry(&position);
        entry.comments.extend(random.bool().then(|| "sfen 7g7f # 将棋".into()));
        entry.add(BookMove {
            reply: position.after(mv).legal_moves().first().copied().filter(|_| random.bool()),
            score: random.bool().then(|| random.i32(..)),
            depth: random.bool().then(|| random.u32(..)),
            count: random.bool().then(|| random.u64(..)),
            comments: vec!["note".into(); random.usize(..3)],
            mv,
        });
    }
    // Closed, as Windows does not replace an open file.
    let (file, mut read) = (file("").into_temp_path(), MemoryBook::default());
    write(&mut book, &file);
    assert!(read.add_file(&file).unwrap().is_empty());
    assert_eq!(read, book);
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.lines().filter(|line| line.starts_with("sfen")).is_sorted());
}

fn choices(game: &str, moves: &[&str], least: i32) -> Vec<Option<usize>> {
    let (game, mut random): (Game, _) = (game.parse().unwrap(), Rng::with_seed(3));
    let parse = |line: &&str| BookMove::parse(line, game.position()).unwrap().unwrap();
    let moves: Vec<_> = moves.iter().map(parse).collect();
    (0..400).map(|_| choose(&game, &moves, |one| one.value() >= least, &mut random)).collect()
}

#[test]
fn the_choice_is_an_allowed_move_and_follows_the_counts() {
    let drawn = choices("startpos", &["7g7f none 40 1 3", "2g2f none 10", "1g1f none 9 1 99"], 10);
    let share = |index| drawn.iter().filter(|&&drawn| drawn == Some(index)).count();
    assert!((270..330).contains(&share(0)) && share(0) + share(1) == drawn.len());
}

#[test]
fn the_book_never_repeats_a_position() {
    let checks = "sfen 4k4/9/9/9/9/9/9/9/K2R5 b - 1 moves 6i5i 5a6a 5i6i 6a5a";
    assert!(choices(checks, &["6i5i", "9i9h"], 0).iter().all(Option::is_none));
    let shuffle = "startpos moves 5i5h 5a5b 5h5i";
    assert!(choices(shuffle, &["5b5a", "3c3d"], 0).iter().all(|&drawn| drawn == Some(1)));
    assert!(choices(shuffle, &["5b5a", "3c3d none -99"], 0).iter().all(Option::is_none));
}
