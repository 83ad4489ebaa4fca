//! `hisshi brinkmate`.

use fastrand::Rng;
use hisshi::board::{Color, Piece, PieceKind, Position, Setup, Square};
use serde_json::{Value, json};

use crate::plain_brinkmate::Plain;
use crate::{hisshi, reports_of, strings, text_of, with_file};

const SILVERS: &str = "8k/9/8P/9/9/9/9/9/9 b 2S2r2b4g2s4n4l17p 1";
/// By Watase Sōjirō (1866).
const NINE_PLIES: &str = "7nl/3SS2k1/6ppp/3ppR3/9/5pr2/7PP/9/8L b G2b3g2s3n2l10p 1";

fn report(sfen: &str, options: &[&str]) -> Value {
    reports_of("brinkmate", sfen, options).remove(0)
}

fn end_of(report: &Value) -> Position {
    let start: Position = report["sfen"].as_str().unwrap().parse().unwrap();
    strings(&report["moves"])
        .iter()
        .fold(start, |position, mv| position.play(mv.parse().unwrap()).unwrap())
}

/// What `--defences` says of `defence`.
fn answer_to(report: &Value, defence: &str) -> Value {
    report["defences"]
        .as_array()
        .unwrap()
        .iter()
        .find(|each| each["move"] == defence)
        .unwrap()
        .clone()
}

#[test]
fn each_answer_has_its_text_json_and_status() {
    for (sfen, options, status, text, result) in [
        (SILVERS, &[][..], 0, "Brinkmate in 1: S*2c", "brinkmate"),
        (SILVERS, &["--lang", "ja"], 0, "1手必至: ▲２三銀", "brinkmate"),
        ("4k4/9/4P4/9/9/9/9/9/9 b G 1", &[], 0, "Mate in 1: G*5b", "mate"),
        ("4k4/9/9/9/9/9/9/9/9 b G 1", &[], 0, "No brinkmate within 99 plies", "none"),
        (NINE_PLIES, &["--plies", "2"], 0, "No brinkmate within 1 ply", "none"),
        (NINE_PLIES, &["--nodes", "100"], 3, "Unknown: the search reached a limit", "unknown"),
    ] {
        assert_eq!(text_of("brinkmate", &[&[sfen], options].concat()), (status, text.into()));
        assert_eq!(report(sfen, options)["result"], result);
    }
    hisshi("brinkmate", &[SILVERS, "--plies", "0"]).assert_refused("--plies");
    hisshi("brinkmate", &["4k4/9/9/9/9/9/9/9/9 w G 1"]).assert_refused("no king");
}

#[test]
fn every_defence_is_given_its_mate() {
    let report = report(SILVERS, &["--defences"]);
    let end = end_of(&report);
    assert_eq!(strings(&report["threat"]).len(), 1);
    for (defence, next) in end.children() {
        let answer = answer_to(&report, &defence.to_string());
        let mated = end_of(&json!({"sfen": next.to_string(), "moves": answer["mate"]}));
        assert!(mated.is_in_check() && !mated.has_legal_move(), "{answer}");
    }
}

#[test]
fn a_checking_drop_that_is_taken_is_not_tried_again() {
    let open_king = "8k/9/8P/9/9/2p3p2/4K4/9/9 b 2Sgs 1";
    let report = report(open_king, &["--plies", "1", "--nodes", "10000"]);
    assert_eq!(strings(&report["moves"]), ["S*2c"], "{report}");
}

#[test]
fn the_defenders_checks_are_followed_to_their_end() {
    let with = |rows, hand| {
        report(&format!("8k/9/8P/9/9/9/{rows} b 2S{hand} 1"), &["--plies", "1", "--defences"])
    };
    // A check that is simply evaded only delays, and so does perpetual check.
    for (delayed, check) in
        [(with("9/9/K8", "p"), "P*9h"), (with("PPPPPPPP+P/4+r4/K8", ""), "5h5i")]
    {
        assert_eq!(delayed["moves"], json!(["S*2c"]), "{delayed}");
        assert!(answer_to(&delayed, check)["reply"].is_string(), "{delayed}");
    }
    // The defender mates first, or checks on the silver's rank and takes it.
    assert_eq!(with("p8/9/K8", "g")["result"], "none");
    assert_eq!(with("9/9/2K6", "r")["result"], "none");
    assert_eq!(with("9/9/9", "r")["result"], "brinkmate");
}

#[test]
fn a_drop_that_is_only_taken_is_no_defence() {
    let taken = report(
        &format!("{NINE_PLIES} moves G*3b 2b3b 5b4a 3b3a 6b5a B*5c 4d4c+ G*2b"),
        &["--defences"],
    );
    assert_eq!(taken["moves"], json!(["4c5c"]));
    assert_eq!(answer_to(&taken, "G*4c")["reply"], "5c4c");
}

#[test]
fn a_longer_line_is_the_shortest_and_ends_in_a_mate_for_every_defence() {
    let report = report(&format!("{NINE_PLIES} moves G*3b 2b3b 5b4a 3b3a"), &["--defences"]);
    assert_eq!((&report["length"], &report["shortest"]), (&json!(5), &json!(true)), "{report}");
    assert!(
        report["defences"].as_array().unwrap().iter().all(|each| each["mate"].is_array()),
        "{report}"
    );
}

#[test]
fn the_defences_are_saved_as_variations() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution.kifu").display().to_string();
    let defences = end_of(&report(SILVERS, &["--output", &path])).legal_moves().len();
    assert_eq!(std::fs::read_to_string(&path).unwrap().matches("変化：2手").count(), defences);
    assert_eq!(report(&path, &[])["moves"], json!(["S*2c"]));
}

/// Short-range pieces near a cornered king, so that the plain solver can follow every check.
fn siege(rng: &mut Rng) -> Setup {
    use PieceKind::{Gold, King, Knight, Lance, Pawn, Silver};
    let (kinds, mut setup) =
        ([Gold, Silver, Silver, Knight, Lance, Pawn], Setup::new(Color::Black));
    let mut place = |color, kind, file, rank| {
        setup.place(Square::new(file, rank).unwrap(), Some(Piece::new(color, kind)));
    };
    for _ in 0..rng.usize(..3) {
        place(Color::White, kinds[rng.usize(..6)], rng.u8(1..=3), rng.u8(1..=3));
    }
    for _ in 0..3 {
        place(Color::Black, kinds[rng.usize(..3)], rng.u8(1..=4), rng.u8(2..=5));
    }
    if rng.bool() {
        place(Color::Black, King, rng.u8(3..=5), rng.u8(3..=5));
    }
    place(Color::White, King, rng.u8(1..=2), 1);
    for color in Color::ALL {
        setup.hold(color, kinds[rng.usize(..6)], rng.u32(..2));
    }
    setup
}

#[test]
fn seeded_positions_agree_with_a_plain_solver() {
    let mut rng = Rng::with_seed(5);
    let positions = std::iter::repeat_with(|| Position::try_from(&siege(&mut rng)).ok());
    let sfens: Vec<_> =
        positions.flatten().take(500).map(|position| position.to_string()).collect();
    let options = ["--plies", "3", "--nodes", "10000", "--hash", "1"];
    let reports = with_file(sfens.join("\n"), |path| reports_of("brinkmate", path, &options));
    let (mut counts, mut with_king) = ([0; 4], 0);
    for (index, report) in reports.iter().enumerate() {
        // The attacker's moves before a mate by checks, with 3 for more than were asked for.
        let moves = match report["result"].as_str().unwrap() {
            "mate" if index % 4 == 0 => 0,
            "brinkmate" if report["shortest"] == true => 1 + usize::from(report["length"] != 1),
            "none" if index % 4 == 0 => 3,
            _ => continue,
        };
        let (position, mut plain) = (sfens[index].parse().unwrap(), Plain::new(3000));
        let wins: Option<Vec<_>> =
            (0..=moves.min(2)).map(|moves| plain.wins(&position, moves)).collect();
        let Some(wins) = wins else { continue };
        assert_eq!(wins.iter().position(|&wins| wins).unwrap_or(3), moves, "{report}");
        counts[moves] += 1;
        if report["result"] == "brinkmate" {
            let end = end_of(report);
            assert!(
                !end.is_in_check() && Plain::new(3000).is_lost(&end, 0) != Some(false),
                "{report}"
            );
            with_king += usize::from(position.king(position.turn()).is_some());
        }
    }
    assert!(
        counts.iter().all(|&count| count >= 5) && with_king >= 5,
        "{counts:?}, {with_king} with a king"
    );
}
