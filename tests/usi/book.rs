//! Answering from a book.

use std::collections::HashSet;
use std::path::Path;

use super::*;

const BOOK: &str = "#YANEURAOU-DB2016 1.00
sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1
1g1f 1c1d 25 20 1
9g9f none -45 20 1
";

fn gui_with(path: &Path, text: &str) -> Gui {
    std::fs::write(path, text).unwrap();
    let mut gui = Gui::new();
    // As XBoard's adapter writes `true`.
    gui.set("USI_OwnBook", "1");
    gui.set("BookFile", &path.display().to_string());
    gui
}

fn is_from_book(outcome: &Outcome) -> bool {
    outcome.last().number("nodes") == 0
}

#[test]
fn the_options_decide_whether_and_how_the_book_answers() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = gui_with(&folder.path().join("my book.db"), BOOK);
    gui.set("BookEvalDiff", "69");
    let outcome = gui.search("startpos", "byoyomi 60000");
    let scores: Vec<_> = outcome.infos.iter().map(|info| info.score.as_str()).collect();
    assert_eq!((outcome.best.as_str(), scores), ("1g1f", vec!["cp -45", "cp 25"]));
    assert!(!is_from_book(&gui.search("startpos", "depth 2 searchmoves 7g7f")));
    assert!(!is_from_book(&gui.search("startpos moves 7g7f", "depth 2")));

    gui.set("BookEvalDiff", "70");
    let mut by_seed = |seed: u32| {
        gui.set("BookSeed", &seed.to_string());
        let outcome = gui.search("startpos", "depth 1");
        assert_eq!(outcome.last().end.moves()[0].to_string(), outcome.best);
        outcome.best
    };
    let choices: Vec<_> = (1..=20).map(&mut by_seed).collect();
    assert_eq!(choices.iter().collect::<HashSet<_>>().len(), 2);
    assert_eq!((1..=20).map(by_seed).collect::<Vec<_>>(), choices);

    for (name, off, on) in [
        ("BookMoves", "0", "1"),
        ("USI_OwnBook", "false", "true"),
        ("MultiPV", "2", "1"),
        ("BookDepthLimit", "21", "20"),
        ("BookEvalBlackLimit", "26", "25"),
    ] {
        gui.set(name, off);
        assert!(!is_from_book(&gui.search("startpos", "depth 2")), "{name}");
        gui.set(name, on);
        assert!(is_from_book(&gui.search("startpos", "depth 2")), "{name}");
    }
    // Only the mover's limit counts, and the book serves White with the board turned round.
    let turned = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    assert!(is_from_book(&gui.search(turned, "depth 2")));
    gui.set("BookEvalWhiteLimit", "26");
    assert!(!is_from_book(&gui.search(turned, "depth 2")));
    for seed in 1..=10 {
        gui.set("BookSeed", &seed.to_string());
        assert_eq!(gui.search("startpos", "depth 1").best, "1g1f");
    }
    gui.set("BookDir", &folder.path().display().to_string());
    gui.set("BookFile", "my book.db");
    assert!(is_from_book(&gui.search("startpos", "depth 2")));
    gui.set("BookFile", "no_book");
    assert!(!is_from_book(&gui.search("startpos", "depth 2")));
}

#[test]
fn analysis_searches_and_pondering_reads_on_from_the_book_move() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = gui_with(&folder.path().join("book.db"), BOOK);
    assert!(gui.answer("")[0].contains("opened the book"));
    gui.send("go infinite");
    assert!(gui.read_to("info depth").last().unwrap().contains("seldepth"));
    gui.send("stop");
    gui.read_to("bestmove");
    for release in ["ponderhit", "ponderhit byoyomi 9999999", "stop"] {
        gui.send("go ponder byoyomi 9999999");
        while !gui.read_to("info depth").pop().unwrap().contains("seldepth") {}
        assert!(gui.answer("").iter().all(|line| line.contains(" pv 1g1f")));
        gui.send(release);
        assert_eq!(gui.read_to("bestmove").pop().unwrap(), "bestmove 1g1f ponder 1c1d");
    }
}

#[test]
fn a_book_move_without_a_reply_gets_one_to_ponder_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = gui_with(&folder.path().join("book.db"), &BOOK.replace("1c1d", "none"));
    for (ponders, words) in [("false", 2), ("true", 4)] {
        gui.set("USI_Ponder", ponders);
        gui.send("go byoyomi 9999999");
        let answer = gui.read_to("bestmove").pop().unwrap();
        assert!(answer.starts_with("bestmove 1g1f") && answer.split(' ').count() == words);
    }
}

#[test]
fn faults_are_reported_once_and_a_changed_file_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.db");
    let mut gui = gui_with(&path, &BOOK.replace("1g1f", "1g1e"));
    assert!(gui.answer("")[0].contains("book.db, line 3, is skipped: 1g1e is illegal"));
    assert_eq!(gui.answer(""), [""; 0]);
    assert_eq!(gui.search("startpos", "depth 1").best, "9g9f");
    std::fs::write(&path, format!("{BOOK}\n")).unwrap();
    assert_eq!(gui.search("startpos", "depth 1").best, "1g1f");
    std::fs::remove_file(&path).unwrap();
    assert!(gui.answer("")[0].contains("cannot find the book: there is no"));
    assert!(!is_from_book(&gui.search("startpos", "depth 2")));
}

/// A book with one move, for the start position after `moves`.
fn write_book(path: &Path, moves: &str, line: &str) {
    let game: Game = format!("startpos moves {moves}").parse().unwrap();
    let text = path.with_extension("txt");
    std::fs::write(&text, format!("#YANEURAOU-DB2016 1.00\nsfen {}\n{line}\n", game.position()))
        .unwrap();
    let merge =
        Command::new(HISSHI).args(["book", "merge"]).arg(text).arg("--output").arg(path).output();
    assert!(merge.unwrap().status.success());
}

#[test]
fn numbered_books_come_first_and_a_ybb_stands_in_for_a_db() {
    let folder = tempfile::tempdir().unwrap();
    let mut gui = Gui::new();
    gui.set("USI_OwnBook", "true");
    gui.set("BookDir", &folder.path().display().to_string());
    gui.set("BookFile", "v1.2.db");
    for (file, moves, mv, expected) in [
        ("v1.2.ybb", "", "1g1f", "1g1f"),
        ("v1.2.db", "", "2g2f", "2g2f"),
        ("v1.2-001.ybb", "", "3g3f", "2g2f"),
        ("v1.2-000.ybb", "7g7f", "1c1d", "3g3f"),
        ("v1.2-000.db", "", "4g4f", "4g4f"),
    ] {
        write_book(&folder.path().join(file), moves, &format!("{mv} none 0 20 1"));
        assert_eq!(gui.search("startpos", "depth 1").best, expected, "with {file}");
    }
    write_book(&folder.path().join("alone-000.db"), "", "5g5f none 0 20 1");
    gui.set("BookFile", "alone.db");
    assert_eq!(gui.search("startpos", "depth 1").best, "5g5f");
}

#[test]
fn a_ybb_move_of_depth_0_fails_the_depth_limit() {
    let folder = tempfile::tempdir().unwrap();
    let (mut gui, path) = (Gui::new(), folder.path().join("book.ybb"));
    write_book(&path, "", "1g1f none 0 0 1");
    gui.set("USI_OwnBook", "true");
    gui.set("BookFile", &path.display().to_string());
    assert!(is_from_book(&gui.search("startpos", "depth 1")));
    gui.set("BookDepthLimit", "1");
    assert!(!is_from_book(&gui.search("startpos", "depth 1")));
}

#[test]
fn a_profile_gives_each_side_its_own_book_options() {
    let said = Gui::new().answer("setoption name BookEvalBlackDiff value 9");
    assert!(said[0].contains("unless engine_option_profile.txt has BOOK_OPTIONS=V2"), "{said:?}");

    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("engine_option_profile.txt", "\u{feff}# V1 before\r\nBOOK_OPTIONS=V2\r\n"),
        (
            "engine_options.txt",
            "USI_OwnBook true\nBookFile my book.db // mine\nBookEvalWhiteDiff 70",
        ),
        ("my book.db", &BOOK.replace(" 20 ", " 4 ")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut gui = Gui::running(Command::new(HISSHI).current_dir(&folder));
    let declared = gui.answer("usi").concat();
    assert!(declared.contains("BookDepthWhiteLimit type spin default 5"));
    assert!(!declared.contains("BookDepthLimit") && !declared.contains("BookEvalDiff"));
    let white = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    assert!(!is_from_book(&gui.search(white, "depth 1")));
    gui.set("BookDepthWhiteLimit", "4");
    for (position, count) in [("startpos", 1), (white, 2)] {
        let by_seed = |seed: u32| {
            gui.set("BookSeed", &seed.to_string());
            Some(gui.search(position, "depth 1")).filter(is_from_book).unwrap().best
        };
        assert_eq!((1..=20).map(by_seed).collect::<HashSet<_>>().len(), count, "{position}");
    }
}

/// The first moves of the engine against itself, and for how many of them it stayed in the book.
fn opening(gui: &mut Gui, start: &str, seed: u32, plies: usize) -> (Game, usize) {
    gui.set("BookSeed", &seed.to_string());
    let (mut position, mut from_book) = (format!("{start} moves"), 0);
    for ply in 0..plies {
        let outcome = gui.search(&position, "nodes 1000");
        from_book += usize::from(from_book == ply && is_from_book(&outcome));
        position += &format!(" {}", outcome.best);
    }
    (position.parse().unwrap(), from_book)
}

#[test]
fn the_built_in_book_plays_both_everyday_first_moves_and_follows_the_main_lines() {
    let mut gui = Gui::new();
    gui.set("USI_OwnBook", "true");
    let first_moves = (1..=200).map(|seed| opening(&mut gui, "startpos", seed, 1).0.moves()[0]);
    let first_moves = Vec::from_iter(first_moves.map(|mv| mv.to_string()));
    for everyday in ["7g7f", "2g2f"] {
        let count = first_moves.iter().filter(|&mv| mv == everyday).count();
        assert!((60..=120).contains(&count), "{everyday} starts {count} of 200 games");
    }
    let long = (1..=21).filter(|&seed| opening(&mut gui, "startpos", seed, 24).1 == 24).count();
    assert!(long > 10, "{long} of 21 games stay in the book");
    for back_ranks in [
        "lnsgkgsn1/1r5b1",
        "lnsgkgsnl/1r7",
        "lnsgkgsnl/7b1",
        "lnsgkgsnl/9",
        "1nsgkgsn1/9",
        "2sgkgs2/9",
    ] {
        let start = format!("sfen {back_ranks}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
        assert_eq!(opening(&mut gui, &start, 1, 4).1, 4, "{start}");
    }
}

#[test]
fn a_style_decides_where_the_rook_goes_with_the_book_or_without() {
    let mut gui = Gui::new();
    for (style, files) in [
        ("StaticRook", 1..=4),
        ("RangingRook", 5..=8),
        ("CentralRook", 5..=5),
        ("FourthFileRook", 6..=6),
        ("ThirdFileRook", 7..=7),
        ("OpposingRook", 8..=8),
    ] {
        gui.set("OpeningStyle", style);
        for book in ["true", "false"] {
            gui.set("USI_OwnBook", book);
            let (game, _) = opening(&mut gui, "startpos", 1, 12);
            for square in game.position().occupied() {
                let piece = game.position().piece_on(square).unwrap();
                let file = match piece.to_string().as_str() {
                    "R" => square.file(),
                    "r" => 10 - square.file(),
                    _ => continue,
                };
                assert!(files.contains(&file), "{style}, book {book}: {:?}", game.moves());
            }
        }
    }
    assert!(gui.answer("setoption name OpeningStyle value Ishida")[0].contains("one of Any, "));
}
