//! `hisshi book`, and the files of `book/`.
#![cfg(feature = "engine")]

mod program;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use hisshi::board::{Game, Move, Position};
use program::{DATA, HISSHI, run, run_in, wait_for};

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
fn every_format_merges_and_ybb_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let probe = |book: &str| run(&folder, &format!("book probe --book {book}")).unwrap();
    for name in ["book-v1.db", "book-v1.ybb", "fuzz/book/seed-sbk", "fuzz/book/seed-apery"] {
        fs::copy(format!("{DATA}/{name}"), folder.path().join(name.replace("fuzz/book/", "")))
            .unwrap();
    }
    let written = run_in(&folder, "book merge book-v1.db --output new.ybb");
    assert!(written.stderr.contains("new.ybb has no counts, replies or comments"), "{written:?}");
    assert_eq!(probe("book-v1.ybb"), "7g7f none 40 18 none\n2g2f none 35 18 none\n");
    assert_eq!(probe("new.ybb"), probe("book-v1.ybb"));
    run_in(&folder, "book merge new.ybb seed-sbk seed-apery --output all.db").text(0);
    assert_eq!(probe("all.db"), "7g7f none 40 18 12\n2g2f none 35 18 none\n5g5f none -20 none 1\n");
    run_in(&folder, "book merge all.db --output seed-sbk").assert_refused("only .db and .ybb");
}

/// ShogiHome's test books are in the folder that `SHOGIHOME_BOOKS` names. Without it this is skipped.
#[test]
fn shogihomes_ybb_book_equals_its_db_twin() {
    let Ok(books) = std::env::var("SHOGIHOME_BOOKS") else { return eprintln!("skipped") };
    let folder = tempfile::tempdir().unwrap();
    let [from_db, from_ybb] = ["db", "ybb"].map(|format| {
        run(&folder, &format!("book merge {books}/yaneuraou.{format} --output {format}.ybb"))
            .unwrap();
        run(&folder, &format!("book merge {format}.ybb --output {format}.db")).unwrap();
        fs::read_to_string(folder.path().join(format!("{format}.db"))).unwrap()
    });
    assert!(from_db == from_ybb && from_db.matches("sfen").count() == 5, "{from_db}{from_ybb}");
}

#[test]
fn a_second_writer_is_refused_and_a_kill_leaves_nothing_for_good() {
    let folder = tempfile::tempdir().unwrap();
    let endless = "book build book --positions 99999 --nodes 100000000 --threads 1";
    let mut first =
        Command::new(HISSHI).current_dir(&folder).args(endless.split(' ')).spawn().unwrap();
    wait_for("the first save", || folder.path().join("book").metadata().ok());
    let short = "book build book --positions 2 --nodes 1000";
    let second = run_in(&folder, short);
    first.kill().unwrap();
    first.wait().unwrap();
    second.assert_refused("cannot write book: another running command is writing it");
    run_in(&folder, short).text(0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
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
        ("build games", "games would be replaced, and is not a book"),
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
