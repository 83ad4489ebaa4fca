//! `hisshi book`, and the files of `book/`.
#![cfg(feature = "engine")]

mod program;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use hisshi::board::{Game, Move, Position};
use program::{DATA, run};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/book");

/// Each position's moves and scores, read apart from the engine's reader.
fn scores(path: &Path) -> HashMap<Position, Vec<(Move, i32)>> {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("#YANEURAOU-DB2016 1.00\n"));
    assert!(text.lines().filter(|line| line.starts_with("sfen")).is_sorted());
    let scored = |line: &str| {
        let columns: Vec<_> = line.split(' ').collect();
        assert!(columns[3].parse::<u32>().unwrap() >= 16, "YaneuraOu would ignore {line}");
        (columns[0].parse().unwrap(), columns[2].parse().unwrap())
    };
    let entry = |text: &str| {
        let (sfen, moves) = text.split_once('\n').unwrap();
        (sfen.parse().unwrap(), moves.lines().map(scored).collect())
    };
    text.split("sfen ").skip(1).map(entry).collect()
}

fn assert_minimax(book: &HashMap<Position, Vec<(Move, i32)>>) {
    for (position, moves) in book {
        for &(mv, score) in moves {
            if let Some(replies) = book.get(&position.play(mv).unwrap()) {
                assert_eq!(score, -replies[0].1, "{mv} in {position}");
            }
        }
    }
}

#[test]
fn a_build_backs_up_scores_keeps_its_seeds_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let seed = "startpos moves 1g1f 9c9d 1i1h";
    fs::write(folder.path().join("seeds"), seed).unwrap();
    let build = |name: &str, more: &str| {
        run(&folder, &format!("book build {name} --nodes 1000 --seeds seeds {more}")).unwrap();
        scores(&folder.path().join(name))
    };
    let small = build("book", "--positions 30 --threads 1");
    assert_eq!(build("other", "--positions 30 --threads 2"), small);
    assert_eq!(build("book", "--positions 30"), small);
    let large = build("book", "--positions 90");
    assert_eq!([small.len(), large.len()], [30, 90]);
    assert!(small.keys().all(|position| large.contains_key(position)));
    assert_minimax(&large);
    let seed: Game = seed.parse().unwrap();
    for (position, mv) in seed.positions().iter().zip(seed.moves()) {
        assert!(large[position].iter().any(|(known, _)| known == mv), "{mv}");
    }
}

#[test]
fn games_are_counted_and_books_merge() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{DATA}/book-v1.db"), folder.path().join("searched")).unwrap();
    let games = "startpos moves 7g7f 3c3d\nstartpos moves 7g7f 8c8d\nstartpos moves 5i5h 5a5b 5h5i 5b5a 5i5h";
    fs::write(folder.path().join("games"), games).unwrap();
    let run = |arguments: &str| run(&folder, &format!("book {arguments}")).unwrap();
    assert_eq!(run("import games --output played --min-games 2"), "Wrote 1 positions to played\n");
    run("import games --output played");
    assert_eq!(run("probe --book played"), "7g7f 3c3d none 16 2\n5i5h 5a5b none 16 1\n");
    run("merge played searched --output played");
    assert_eq!(
        run("probe --book played"),
        "7g7f 8c8d 40 18 2\n2g2f 8c8d 35 18 none\n5i5h 5a5b none 16 1\n"
    );
    assert!(fs::read_to_string(folder.path().join("played")).unwrap().contains("18 2\n#角道\n"));
}

#[test]
fn faults_are_named_and_no_file_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = fs::read_to_string(format!("{DATA}/book-v1.db")).unwrap() + "oops\n";
    let files = [("games", "startpos moves 7g7f"), ("damaged", &damaged)];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, cause) in [
        ("import games --output games", "games would be replaced, and is not a book"),
        ("build games", "it has no position"),
        ("build damaged", "would lose those lines"),
        ("merge damaged --output damaged", "line 8, is skipped: expected a move"),
        ("merge missing --output new", "cannot read the book missing"),
        ("probe --book .", "it is not a file"),
    ] {
        let error = run(&folder, &format!("book {arguments}")).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
    assert!(
        files
            .iter()
            .all(|(name, text)| fs::read_to_string(folder.path().join(name)).unwrap() == *text)
    );
}

#[test]
fn the_default_book_is_large_sound_and_answers_every_first_move() {
    let path = Path::new(SHIPPED).join("default.db");
    let book = scores(&path);
    assert!(book.len() >= 20_000 && path.metadata().unwrap().len() <= 4_000_000);
    assert_minimax(&book);
    let start = Position::start();
    assert!(start.legal_moves().iter().all(|&mv| book.contains_key(&start.play(mv).unwrap())));
    assert_eq!(run(SHIPPED, "book probe").unwrap().lines().count(), 30);
}

#[test]
fn the_default_openings_are_two_thousand_different_positions() {
    let text = fs::read_to_string(Path::new(SHIPPED).join("openings.sfen")).unwrap();
    let openings: HashSet<Position> = text.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(openings.len(), 2000);
}
