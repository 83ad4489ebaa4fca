//! `hisshi book`, and the files of `book/`.
#![cfg(feature = "cli")]

mod program;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use hisshi::board::{Game, Move, Position};
use program::{DATA, HISSHI, run, run_in, wait_for};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/book");

/// Each position's moves, scores and depths, read apart from the engine's reader.
fn scores(path: &Path) -> HashMap<Position, Vec<(Move, i32, u32)>> {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("#YANEURAOU-DB2016 1.00\n"));
    assert!(text.lines().filter(|line| line.starts_with("sfen")).is_sorted());
    let scored = |line: &str| {
        let columns: Vec<_> = line.split(' ').collect();
        (columns[0].parse().unwrap(), columns[2].parse().unwrap(), columns[3].parse().unwrap())
    };
    let entry = |text: &str| {
        let (sfen, moves) = text.split_once('\n').unwrap();
        (sfen.parse().unwrap(), moves.lines().map(scored).collect())
    };
    text.split("sfen ").skip(1).map(entry).collect()
}

/// A move has the score of the best reply, unless its own search was deeper.
fn assert_minimax(book: &HashMap<Position, Vec<(Move, i32, u32)>>) {
    for (position, moves) in book {
        for &(mv, score, depth) in moves {
            if let Some(replies) = book.get(&position.play(mv).unwrap()) {
                let mut best = replies.iter().filter(|reply| reply.1 == replies[0].1);
                let is_deeper = best.any(|reply| depth > reply.2);
                assert!(score == -replies[0].1 || is_deeper, "{mv} in {position}");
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
    for (position, moves) in &small {
        for old in moves {
            let is_kept = |new: &(Move, _, _)| new == old || new.0 == old.0 && new.2 > old.2;
            assert!(large[position].iter().any(is_kept), "{old:?} in {position}");
        }
    }
    let seed: Game = seed.parse().unwrap();
    for (position, mv) in seed.positions().iter().zip(seed.moves()) {
        assert!(large[position].iter().any(|(known, ..)| known == mv), "{mv}");
    }
}

const GAMES: &str = "startpos moves 1g1f 9c9d 1f1e 9d9e 5i5h
startpos moves 1g1f 9c9d 1f1e 9d9e 5i4h
startpos moves 1g1f 9c9d 1f1e 5a5b 5i5h
startpos moves 9g9f 1c1d 1g1f 5a5b 1f1e
startpos moves 1g1f 1c1d 9g9f 5a5b 9f9e
";

#[test]
fn a_build_takes_the_most_played_positions_with_their_counts_and_scores_every_move() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games"), GAMES).unwrap();
    let run = |arguments: &str| run(&folder, &format!("book {arguments}")).unwrap();
    let at = |moves| *format!("startpos moves {moves}").parse::<Game>().unwrap().position();
    run("build book --games games --positions 5 --nodes 1000");
    let book = scores(&folder.path().join("book"));
    let main = ["", "1g1f", "1g1f 9c9d", "1g1f 9c9d 1f1e", "1g1f 9c9d 1f1e 9d9e"].map(at);
    assert_eq!(HashSet::<_>::from_iter(book.keys()), HashSet::from_iter(&main));
    assert_minimax(&book);
    assert!(
        run("probe --book book").lines().any(|one| one.starts_with("1g1f") && one.ends_with(" 4"))
    );

    // The last two games meet again after leaving the book.
    run("build all --games games --min-games 1 --positions 11 --nodes 1000");
    fs::write(folder.path().join("other"), "startpos moves 1g1f 5a5b 9g9f 1c1d 4i4h 5b5a").unwrap();
    let plies =
        |text: String| Vec::from_iter(text.lines().skip(1).map(|line| line[..3].trim().to_owned()));
    assert_eq!(plies(run("coverage other --book all")), ["5", "1", "2"]);
}

#[test]
fn shards_merge_into_the_book_that_one_build_makes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games"), GAMES).unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let build = |name: &str| {
        format!("book build {name} --games games --min-games 1 --positions 11 --nodes 1000")
    };
    run(&folder, &build("whole")).unwrap();
    for shard in [1, 2, 3, 3] {
        run(&folder, &build(&format!("part{shard} --shard {shard}/3"))).unwrap();
    }
    assert_eq!(
        ["part1", "part2", "part3"].map(|name| read(name).matches("sfen").count()),
        [4, 4, 3]
    );
    run(&folder, "book merge part3 part1 part2 --output merged").unwrap();
    assert_eq!(read("merged"), read("whole"));

    let partial = run_in(&folder, "book merge part1 part2 --output partial");
    assert!(partial.stderr.contains("a shard is missing"), "{partial:?}");
    assert_eq!(scores(&folder.path().join("partial")).len(), 8);
    run(&folder, &build("partial")).unwrap();
    assert_minimax(&scores(&folder.path().join("partial")));
    assert_eq!(read("partial").lines().count(), read("whole").lines().count());
    run_in(&folder, &build("part.ybb --shard 1/3")).assert_refused("must be a .db book");
}

#[test]
fn a_compact_book_keeps_all_but_comments_and_is_refused_if_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for _ in 0..20 {
        let mut position = Position::start();
        for _ in 0..30 {
            let mv = *random.choice(position.legal_moves().iter()).unwrap();
            let after = position.play(mv).unwrap();
            let reply = random.choice(after.legal_moves().iter()).map(ToString::to_string).unwrap();
            let score = (random.i32(..) >> random.u32(..32)).to_string();
            let [depth, count] = [(); 2].map(|()| (random.u32(..) >> random.u32(..32)).to_string());
            let columns = [reply, score, depth, count]
                .map(|one| if random.u8(..4) > 0 { one } else { "none".into() });
            // Gaps leave positions that no move leads to.
            if random.u8(..8) > 0 {
                text += &format!("sfen {position}\n{mv} {}\n", columns.join(" "));
            }
            position = after;
        }
    }
    let path = |name| folder.path().join(name);
    fs::write(path("given"), text).unwrap();
    for step in ["given --output a.db", "a.db --output a.hbk", "a.hbk --output b.db"] {
        run(&folder, &format!("book merge {step}")).unwrap();
    }
    assert_eq!(
        fs::read_to_string(path("b.db")).unwrap(),
        fs::read_to_string(path("a.db")).unwrap()
    );

    let bytes = fs::read(format!("{DATA}/book-v1.hbk")).unwrap();
    let open = |bytes: &[u8]| {
        hisshi::formats::book::Book::from_bytes(bytes).map_err(|error| error.to_string())
    };
    let (moves, _) = open(&bytes).unwrap().0.probe(&Position::start()).unwrap();
    assert_eq!(
        Vec::from_iter(moves.iter().map(ToString::to_string)),
        ["7g7f 8c8d 40 18 none", "2g2f 8c8d 35 18 none"]
    );
    assert!(
        (12..bytes.len())
            .all(|size| open(&bytes[..size]).is_err_and(|error| error.contains("cut short")))
    );
    let newer = [&bytes[..12], &[2], &bytes[13..]].concat();
    assert!(open(&newer).is_err_and(|error| error.contains("version is 2")));
}

#[test]
fn a_build_keeps_deeper_scores_and_claims_only_the_depth_that_it_searched() {
    let folder = tempfile::tempdir().unwrap();
    let (path, start) = (folder.path().join("mine.db"), Position::start());
    let after = |mv: &str| start.play(mv.parse().unwrap()).unwrap();
    // No line reaches the second position until the search adds a move.
    let apart =
        Vec::from_iter(["3c3d", "8c8d"].map(|mv| after("7g7f").play(mv.parse().unwrap()).unwrap()));
    let deep = apart.iter().map(|position| format!("sfen {position}\n2g2f none 55 40 1\n"));
    let text = format!("sfen {start}\n7g7f 3c3d 777 48 1\n{}", String::from_iter(deep));
    fs::write(&path, text).unwrap();
    let run = run_in(&folder, "book build mine.db --nodes 2000 --positions 12 --option MultiPV=30");
    assert!(run.stderr.contains("unless its BookDepthLimit is 0"), "{run:?}");
    let book = scores(&path);
    assert_eq!(book[&start][0], ("7g7f".parse().unwrap(), 777, 48));
    assert!(apart.iter().all(|position| book[position].contains(&(
        "2g2f".parse().unwrap(),
        55,
        40
    ))));
    let depths = Vec::from_iter(book[&after("7g7f")].iter().map(|&(.., depth)| depth));
    assert!(depths.contains(&41) && depths.iter().any(|&depth| depth < 16), "{depths:?}");
}

#[test]
fn a_book_is_replaced_only_if_it_was_read_or_is_kept_or_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let (path, start) = (folder.path().join("mine.db"), Position::start());
    let mine = format!(
        "#YANEURAOU-DB2016 1.00;by me\n# 私の定跡\nsfen {start} # 初手\n7g7f none 777 48 1\nresign none -9 1 1\n"
    );
    fs::write(folder.path().join("games"), "startpos moves 7g7f").unwrap();
    fs::copy(format!("{DATA}/book-v1.db"), folder.path().join("other.db")).unwrap();
    for command in ["book import games --output mine.db", "book merge other.db --output mine.db"] {
        fs::write(&path, &mine).unwrap();
        run_in(&folder, command).assert_refused("would be lost, and only --force replaces it");
        assert_eq!(fs::read_to_string(&path).unwrap(), mine);
        run(&folder, &format!("{command} --force")).unwrap();
        run(&folder, command).unwrap();
    }
    fs::write(&path, &mine).unwrap();
    fs::write(folder.path().join("copy.db"), &mine).unwrap();
    for inputs in ["copy.db other.db", "mine.db other.db"] {
        run(&folder, &format!("book merge {inputs} --output mine.db")).unwrap();
        let merged = fs::read_to_string(&path).unwrap();
        let kept =
            ["1.00\n#by me\n# 私の定跡\n", "\n# 初手\n", " 777 48 ", "\nresign none -9 1 1\n"];
        assert!(kept.iter().all(|part| merged.matches(part).count() == 1), "{merged}");
    }
    fs::write(&path, [mine.as_bytes(), b"#\xff\n"].concat()).unwrap();
    run_in(&folder, "book merge mine.db --output mine.db")
        .assert_refused("line 6 of mine.db is neither");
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
    assert_eq!(run("probe --book played"), "7g7f 3c3d none none 2\n5i5h 5a5b none none 1\n");
    run("merge played searched --output played");
    assert_eq!(
        run("probe --book played"),
        "7g7f 8c8d 40 18 2\n2g2f 8c8d 35 18 none\n5i5h 5a5b none none 1\n"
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
    run(&folder, "book merge new.ybb seed-sbk seed-apery --output all.db").unwrap();
    assert_eq!(probe("all.db"), "7g7f none 40 18 12\n2g2f none 35 18 none\n5g5f none -20 none 1\n");
    run_in(&folder, "book merge all.db --output seed-sbk")
        .assert_refused("only .db, .ybb and .hbk");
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
    run(&folder, short).unwrap();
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
    let (folder, path) = (tempfile::tempdir().unwrap(), Path::new(SHIPPED).join("default.hbk"));
    fs::copy(&path, folder.path().join("default.hbk")).unwrap();
    run(&folder, "book merge default.hbk --output default.db").unwrap();
    let book = scores(&folder.path().join("default.db"));
    // The browser's build has no room for more.
    assert!(book.len() >= 50_000 && path.metadata().unwrap().len() <= 900_000);
    assert_minimax(&book);
    let start = Position::start();
    assert!(start.legal_moves().iter().all(|&mv| book.contains_key(&start.play(mv).unwrap())));
    assert_eq!(run(SHIPPED, "book probe").unwrap().lines().count(), 30);

    let seeds = fs::read_to_string(Path::new(SHIPPED).join("seeds.txt")).unwrap();
    for seed in seeds.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let game: Game = seed.parse().unwrap();
        assert!(game.positions().iter().all(|position| book.contains_key(position)), "{seed}");
    }
}

/// `../shared/games` is not part of the repository, so this test passes without it.
#[test]
fn the_default_book_follows_real_games_to_ply_20() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/games");
    if !folder.exists() {
        return eprintln!("skipped: {} is absent", folder.display());
    }
    let report = run(&folder, "book coverage even-at-ply-30.usi").unwrap();
    let line = report.lines().find(|line| line.ends_with("the last move that the book has"));
    let median: u32 = line.unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(median >= 20, "{report}");
}

#[test]
fn the_default_openings_are_two_thousand_different_positions() {
    let text = fs::read_to_string(Path::new(SHIPPED).join("openings.sfen")).unwrap();
    let openings: HashSet<Position> = text.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(openings.len(), 2000);
}
