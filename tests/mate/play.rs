//! The solver inside an ordinary search. The positions are from self-play.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use hisshi::board::{Game, Outcome};

use crate::report;

/// Mates by checks that are far beyond the depth of these searches.
const LONG_MATES: [&str; 3] = [
    "ln2g1S2/4kl3/pp1ppp+Rp1/6p2/2+b1N4/4PPPPP/1P+b1l2R1/5K2L/5GSNs w 3P2gsn2p 1",
    "lnkg+R2p1/1rg3b1K/p1ppp3G/1N7/Pp5+lP/3+BP4/1P3p3/L4+s3/9 b G3SNL3Pn4p 1",
    "1n7/3sgkg2/2pbpp2+L/3n1sP2/1p1pPn1p1/4l4/1PKP1Pp1+l/LR3S1+p1/b1PG2G2 w RNs4p 1",
];
/// A position, a move that allows a long mate, and one that does not.
const THREATS: [[&str; 3]; 2] = [
    [
        "ln1+R3n1/sG7/p1p1+Sp2p/1p7/2Sk5/P7L/1PP2P+p2/1B1GPg2P/LN1K1L+r2 w BS3Pgn3p 1",
        "6e5f",
        "6e5e",
    ],
    [
        "l1s5k/1g2p1s1l/n2+P5/p1p1G1ppp/3B1G3/1+B4P1P/P2GR4/1P1p1K3/1+p1s1S2L w R2NL2Pn3p 1",
        "8b8a",
        "P*4g",
    ],
];
const ENOUGH: &str = "nodes 40000";

struct Player(Child);

#[derive(Debug, PartialEq, Eq)]
struct Choice {
    best: String,
    nodes: u64,
    /// The plies to mate, negative if it loses.
    mate: Option<i32>,
}

impl Player {
    fn new(options: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hisshi"));
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        for (name, value) in [("USI_Hash", "4")].iter().chain(options) {
            writeln!(engine.stdin.as_mut().unwrap(), "setoption name {name} value {value}")
                .unwrap();
        }
        Self(engine)
    }

    fn choose(&mut self, game: &Game, limits: &str) -> Choice {
        writeln!(self.0.stdin.as_mut().unwrap(), "position {game}\ngo {limits}").unwrap();
        let mut info = String::new();
        for line in BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap) {
            if let Some(best) = word_after(&line, "bestmove") {
                let nodes = word_after(&info, "nodes").unwrap().parse().unwrap();
                let mate = word_after(&info, "mate").map(|plies| plies.parse().unwrap());
                return Choice { best: best.into(), nodes, mate };
            }
            info = line;
        }
        panic!("no move in {game}");
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        self.0.wait().unwrap();
    }
}

fn word_after<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').skip_while(|word| *word != name).nth(1)
}

fn choose(position: &str, options: &[(&str, &str)], limits: &str) -> Choice {
    Player::new(options).choose(&position.parse().unwrap(), limits)
}

#[test]
fn a_long_mate_is_found_and_then_finished_even_by_tiny_searches() {
    for sfen in LONG_MATES {
        let mut game: Game = sfen.parse().unwrap();
        let winner = game.position().turn();
        let (mut attacker, mut defender) = (Player::new(&[]), Player::new(&[]));
        let (mut limits, mut promised) = (ENOUGH, i32::MAX);
        while game.outcome().is_none() {
            let choice = if game.position().turn() == winner {
                let choice = attacker.choose(&game, limits);
                assert!(choice.mate.is_some_and(|plies| (1..promised).contains(&plies)), "{game}");
                (limits, promised) = ("nodes 500", choice.mate.unwrap());
                choice
            } else {
                defender.choose(&game, "nodes 2000")
            };
            game.play(choice.best.parse().unwrap()).unwrap();
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner }), "{game}");
    }
}

#[test]
fn a_move_that_allows_a_long_mate_is_seen_to_lose_and_is_avoided() {
    for [sfen, losing, safe] in THREATS {
        let forced = choose(sfen, &[], &format!("searchmoves {losing} {ENOUGH}"));
        assert!(forced.best == losing && forced.mate.is_some_and(|plies| plies < 0), "{sfen}");
        // The other move needs nodes of its own, once the first is refuted.
        let both = format!("searchmoves {losing} {safe} nodes 150000");
        assert_eq!(choose(sfen, &[], &both).best, safe);
        let best = choose(sfen, &[], "nodes 300000").best;
        let after = report(&format!("{sfen} moves {best}"), &["--any", "--nodes", "300"]);
        assert_ne!(after["result"], "mate", "{after}");
    }
}

#[test]
fn a_side_that_is_far_ahead_gives_the_solver_more() {
    let sfen = "ln5rl/2k6/ppb6/2R1S1p2/1P2pn1P1/P3P1P2/5K3/3G3S1/LN5NL b 2G7Pbg2s2p 1";
    let choice = choose(sfen, &[], "nodes 600000");
    assert!(
        choice.best.starts_with("7d7c") && choice.mate.is_some_and(|plies| plies > 0),
        "{choice:?}"
    );
}

#[test]
fn a_mate_in_one_is_played_with_no_time_to_search() {
    for limits in ["btime 0 wtime 0", "nodes 1"] {
        let mut player = Player::new(&[]);
        let position = "position sfen 4k4/9/4P4/9/9/9/9/9/9 b G 1";
        writeln!(player.0.stdin.as_mut().unwrap(), "{position}\ngo {limits}").unwrap();
        let lines = BufReader::new(player.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let best = lines.filter(|line| line.starts_with("bestmove")).take(1).collect::<String>();
        assert_eq!(best, "bestmove G*5b", "{limits}");
    }
}

#[test]
fn fixed_nodes_are_kept_and_repeat() {
    for sfen in [LONG_MATES[0], THREATS[0][0]] {
        for nodes in [17_000, 40_000] {
            let search = || choose(sfen, &[], &format!("nodes {nodes}"));
            let first = search();
            assert!(first.nodes == nodes && first == search(), "{first:?} in {sfen}");
        }
    }
}

#[test]
fn a_small_search_does_without_the_solver() {
    assert_eq!(choose(LONG_MATES[0], &[], "nodes 8000").mate, None);
}

#[test]
fn a_mate_that_the_task_or_the_rules_forbid_is_not_claimed() {
    let sfen = LONG_MATES[0];
    let quiet = choose(sfen, &[], &format!("searchmoves 5a6a 9c9d {ENOUGH}"));
    assert!(["5a6a", "9c9d"].contains(&&*quiet.best) && quiet.mate.is_none());

    let plies = choose(sfen, &[], ENOUGH).mate.unwrap();
    let mate_with = |name, value: &str| choose(sfen, &[(name, value)], ENOUGH).mate;
    assert!(mate_with("MaxMovesToDraw", &(plies + 1).to_string()).is_some());
    assert!(mate_with("MaxMovesToDraw", &plies.to_string()).is_none_or(|found| found < plies));
    assert_eq!(mate_with("EnteringKingRule", "TryRule"), None);
}

#[test]
fn the_solver_stays_out_once_a_fourth_repetition_is_near() {
    let after = |cycles| {
        let moves = "5a6a 2g1g 6a5a 1g2g ".repeat(cycles);
        choose(&format!("{} moves {moves}", LONG_MATES[0]), &[], ENOUGH).mate
    };
    assert!(after(1).is_some());
    assert_eq!(after(2), None);
}
