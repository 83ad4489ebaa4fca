//! Mating problems from the mates in games.

use hisshi::board::{Color, Game, Move, PieceKind, Position, Setup, Square};
use hisshi::engine::mate::{Answer, Limits, Solver};
use hisshi::formats::record::RecordFile;
use serde_json::Value;

use super::{Folder, MATE_IN_ONE, assert_says, program, random_game};

/// White mates in three, with more pieces than it needs.
const CROWDED: &str = "sfen k7l/pp7/9/8b/9/9/4s4/P8/3SKS2L w Ps 1";

/// Each file's name and solution, in the order of the names.
fn problems(folder: &Folder) -> Vec<(String, Game)> {
    let entries = folder.0.path().join("out").read_dir().unwrap().map(Result::unwrap);
    let mut found = Vec::new();
    for entry in entries.filter(|entry| entry.file_name() != "index.html") {
        let file = RecordFile::from_bytes(std::fs::read(entry.path()).unwrap(), None).unwrap();
        let game = file.records().next().unwrap().unwrap().game();
        found.push((entry.file_name().into_string().unwrap(), game));
    }
    found.sort_by(|one, other| one.0.cmp(&other.0));
    found
}

/// The solution that `hisshi mate` finds afresh, if it is the only one and leaves no piece in hand.
fn proper_solution(folder: &Folder, start: &Position) -> Option<Vec<Move>> {
    folder.write("problem", &start.to_string());
    let run = program::run_in(&folder.0, "mate problem --check --json --nodes 50000 --hash 4");
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    let (line, check) = (answer["moves"].as_array()?, &answer["check"]);
    let is_allowed = |other: &Value| line.len() > 1 && other["ply"] == line.len();
    let is_proper = check["other_mates"].as_array()?.iter().all(is_allowed)
        && check["left_in_hand"].as_object()?.is_empty();
    is_proper.then(|| line.iter().map(|mv| mv.as_str().unwrap().parse().unwrap()).collect())
}

#[test]
fn mates_become_problems_for_black_without_their_needless_pieces_the_shortest_first() {
    let folder = Folder::with(&format!("{CROWDED} moves 1a1b\n{MATE_IN_ONE} moves G*5b\n"));
    folder.review("game --tsume out").unwrap();
    let lines = Vec::from_iter(problems(&folder).iter().map(|(_, game)| game.to_string()));
    let one = "sfen 4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1 moves G*5b";
    let three = "sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1 moves 9f5b+";
    assert!(lines.len() == 2 && lines[0] == one && lines[1].starts_with(three), "{lines:?}");
    assert_says(
        &folder.read("out/index.html"),
        &["was played", "Mate in 1", "not played", "Mate in 3"],
    );
}

#[test]
fn the_problems_of_random_games_are_proper_and_need_every_piece() {
    let (mut solver, mut limits) = (Solver::new(1).unwrap(), Limits::default());
    limits.nodes = Some(100);
    let mut games = String::new();
    for seed in 0..10 {
        let game = random_game(Position::start(), 200, seed);
        let mut mates = game.positions().iter().filter(|position| {
            matches!(solver.solve(position, limits), Answer::Mate(mate) if mate.line.len() > 1)
        });
        games.extend(mates.next().map(|position| format!("{position}\n")));
    }
    let folder = Folder::with(&games);
    folder.review("game --tsume out --multipv 1").unwrap();
    let found = problems(&folder);
    assert!(found.len() >= 3 && found.iter().any(|(_, game)| game.moves().len() > 1), "{games}");
    for (name, game) in &found {
        let start = &game.positions()[0];
        assert!(name.starts_with(&format!("mate-{:02}-", game.moves().len())));
        let line = proper_solution(&folder, start).unwrap_or_else(|| panic!("{game}"));
        assert_eq!((line.len(), line[0]), (game.moves().len(), game.moves()[0]), "{game}");
        let pieces = Square::all().filter_map(|square| Some((square, start.piece_on(square)?)));
        for (square, piece) in pieces.filter(|(_, piece)| piece.kind() != PieceKind::King) {
            let mut fewer = Setup::from(start);
            fewer.place(square, None);
            fewer.hold(Color::White, piece.kind().unpromoted(), 1);
            let Ok(fewer) = Position::try_from(&fewer) else { continue };
            let end = game.moves().iter().try_fold(fewer, |position, &mv| position.play(mv));
            let solution = end.ok().and_then(|_| proper_solution(&folder, &fewer));
            assert_ne!(solution.as_deref(), Some(game.moves()), "{square} of {game}");
        }
    }
}

#[test]
fn a_second_run_keeps_the_readers_files_and_another_page_is_not_replaced() {
    let folder = Folder::with(&format!("{MATE_IN_ONE} moves G*5b"));
    folder.review("game --tsume out --player white").unwrap();
    assert_eq!(folder.0.path().join("out").read_dir().unwrap().count(), 0);
    folder.review("game --tsume out").unwrap();
    assert_says(&folder.read("out/index.html"), &["that was played at move 1 (game)"]);
    let name = format!("out/{}", problems(&folder)[0].0);
    folder.write(&name, "my notes");
    folder.review("game --tsume out").unwrap();
    assert_eq!(folder.read(&name), "my notes");
    folder.write("out/index.html", "<title>My club</title>");
    assert_says(&folder.review("game --tsume out").unwrap_err(), &["is not a page of tsume"]);
    assert_says(&folder.review("game --tsume game").unwrap_err(), &["cannot write game"]);
}
