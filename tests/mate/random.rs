//! The solver against the reference solvers, on seeded random positions.

use fastrand::Rng;
use hisshi::board::{Color, Piece, PieceKind, Position, Setup, Square, Stage};
use serde_json::Value;

use crate::reference::{Graph, Interpositions, shortest_mate};
use crate::{Ending, replay, report, reports_of_all, strings};

/// Positions in which the attacker has a check, with a few pieces around a king near its corner.
fn problems(seed: u64, count: usize, most_held: usize) -> (Vec<String>, Vec<Position>) {
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(|| Position::try_from(&scatter(&mut rng, most_held)).ok())
        .flatten()
        .filter(|position| !position.moves(Stage::Checks).is_empty())
        .map(|position| (position.to_string(), position))
        .take(count)
        .unzip()
}

fn scatter(rng: &mut Rng, most_held: usize) -> Setup {
    let attacker = Color::ALL[rng.usize(..2)];
    let mut setup = Setup::new(attacker);
    let mut place = |color, kind, file: u8, rank: u8| {
        let rank = if attacker == Color::Black { rank } else { 10 - rank };
        setup.place(Square::new(file, rank).unwrap(), Some(Piece::new(color, kind)));
    };
    // A wall of his own pieces keeps the king in a pen, where checks go round in circles.
    if rng.bool() {
        for (file, rank) in [(1, 4), (2, 4), (3, 4), (4, 3), (4, 2), (4, 1)] {
            place(
                !attacker,
                if file < 4 { PieceKind::Pawn } else { PieceKind::Knight },
                file,
                rank,
            );
        }
    }
    let kinds: Vec<_> =
        PieceKind::ALL.into_iter().filter(|&kind| kind != PieceKind::King).collect();
    for (color, count) in [(!attacker, rng.usize(..3)), (attacker, rng.usize(1..4))] {
        for _ in 0..count {
            place(color, kinds[rng.usize(..kinds.len())], rng.u8(1..=5), rng.u8(1..=5));
        }
    }
    if rng.u8(..4) == 0 {
        place(attacker, PieceKind::King, rng.u8(1..=6), rng.u8(3..=7));
    }
    place(!attacker, PieceKind::King, rng.u8(1..=2), rng.u8(1..=2));
    for color in Color::ALL {
        for _ in 0..rng.usize(..=most_held) {
            setup.hold(color, PieceKind::IN_HAND[rng.usize(..7)], 1);
        }
    }
    setup
}

/// The checks in a report's line.
fn checks(report: &Value) -> Option<usize> {
    report["length"].as_u64().map(|plies| plies.div_ceil(2) as usize)
}

#[test]
fn short_mates_agree_with_a_depth_first_search() {
    const LIMIT: usize = 3;
    let (sfens, positions) = problems(1, 4000, 2);
    let (mut mates, mut shortened) = (0, 0);
    for (position, report) in positions.iter().zip(reports_of_all(&sfens, &["--nodes", "1000"])) {
        let Some(book) = shortest_mate(position, LIMIT, Interpositions::FutileAreFree) else {
            assert!(checks(&report).is_none_or(|checks| checks > LIMIT), "{report}");
            continue;
        };
        assert_ne!(report["result"], "nomate", "{report}");
        if report["shortest"] != true {
            continue;
        }
        let (ending, found) = (replay(&report), checks(&report).unwrap());
        let every_move = shortest_mate(position, LIMIT, Interpositions::AllCount);
        assert!(book <= found && found <= every_move.unwrap_or(found), "{book} for {report}");
        if every_move == Some(book) {
            assert_eq!(ending, Ending::Checkmate, "{report}");
        } else if found == book {
            shortened += 1;
        }
        mates += 1;
    }
    assert!(mates > 500 && shortened > 5, "{mates} mates, {shortened} shortened");
}

#[test]
fn mate_or_no_mate_agrees_with_a_backward_solver() {
    let (sfens, positions) = problems(2, 1500, 1);
    let solved = positions.iter().map(|position| Graph::solve(position, 2000));
    let (sfens, graphs): (Vec<_>, Vec<_>) =
        sfens.into_iter().zip(solved).filter_map(|(sfen, graph)| Some((sfen, graph?))).unzip();
    for (graph, report) in graphs.iter().zip(reports_of_all(&sfens, &["--nodes", "1000000"])) {
        match graph.mate {
            None => assert_eq!(report["result"], "nomate", "{report}"),
            Some(length) => {
                replay(&report);
                assert!(report["shortest"] == true && checks(&report) <= Some(length), "{report}");
            }
        }
    }
    let cyclic = graphs.iter().filter(|graph| graph.returns_to_start).count();
    let mates = graphs.iter().filter(|graph| graph.mate.is_some()).count();
    assert!(cyclic > 30 && mates > 50, "{cyclic} with a cycle, {mates} mates");
}

#[test]
fn other_first_moves_agree_with_a_backward_solver() {
    let (sfens, positions) = problems(3, 400, 1);
    let reports = reports_of_all(&sfens, &["--check", "--nodes", "1000"]);
    let mut compared = 0;
    for (position, report) in positions.iter().zip(&reports) {
        if report["result"] != "mate" {
            continue;
        }
        let mating = strings(&report["check"]["other_first_moves"]);
        let undecided = strings(&report["check"]["undecided_first_moves"]);
        for check in position.moves(Stage::Checks) {
            let name = check.to_string();
            if report["moves"][0] == name || undecided.contains(&&*name) {
                continue;
            }
            let after = position.play(check).unwrap();
            let graphs: Option<Vec<_>> =
                after.children().map(|(_, next)| Graph::solve(&next, 300)).collect();
            if let Some(graphs) = graphs {
                let mates = graphs.iter().all(|graph| graph.mate.is_some());
                assert_eq!(mating.contains(&&*name), mates, "{name} in {report}");
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared} moves");
}

#[test]
fn threads_on_one_problem_agree_with_one_thread() {
    let (sfens, _) = problems(4, 120, 4);
    let alone = reports_of_all(&sfens, &["--nodes", "20000"]);
    let is_decided = |report: &Value| report["result"] == "nomate" || report["shortest"] == true;
    let hard =
        alone.iter().filter(|report| is_decided(report) && report["nodes"].as_u64() > Some(5000));
    let mut compared = 0;
    for alone in hard.take(5) {
        // So small a table is rebuilt and collected while the threads search.
        let options = ["--threads", "3", "--hash", "1", "--nodes", "3000000"];
        let together = report(alone["sfen"].as_str().unwrap(), &options);
        for field in ["result", "length", "shortest"] {
            assert_eq!(together[field], alone[field], "{together}");
        }
        compared += 1;
    }
    assert!(compared >= 3, "{compared} problems");
}
