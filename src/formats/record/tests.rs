//! Random records, written in every format and read again.

use std::time::Duration;

use fastrand::Rng;

use super::builder::MAX_NESTING;
use super::fuzz::{read, written};
use super::model::{End, Notes};
use super::starts::NAMED_STARTS;
use super::*;
use crate::board::{Move, Position, Square};

const WHOLE_FORMATS: [Format; 4] = [Format::Kif, Format::Ki2, Format::Csa, Format::Jkf];
/// Text that would be something else if it started a line.
#[rustfmt::skip]
const TRAPS: [&str; 27] = [
    "   1 ７六歩(77)", "▲２六歩", "変化：1手", "まで0手で中断", "手合割：香落ち", "手合割", "先手：別人", "後手番",
    "先手の持駒", "手数----指手", "#KIF version=2.0", "|v玉|", "*", "&a", "%TORYO", "+7776FU,T1", "/", "V2.2",
    "summary:toryo:a win:b lose", "\"}]", "startpos", "𠮷", "a / 後手: c", "手数＝5", "後手番です",
    "P+55FU", "a;b moves 7g7f",
];

fn trap(rng: &mut Rng) -> String {
    TRAPS[rng.usize(..TRAPS.len())].to_owned()
}

fn random_notes(rng: &mut Rng) -> Notes {
    Notes {
        time: rng.bool().then(|| Duration::from_millis(rng.u64(..9_000_000))),
        comments: (0..rng.usize(..8).saturating_sub(5)).map(|_| trap(rng)).collect(),
        bookmark: (rng.u8(..20) == 0).then(|| trap(rng)),
        ..Notes::default()
    }
}

fn random_move(rng: &mut Rng, mv: Move) -> RecordedMove {
    RecordedMove { mv, notes: random_notes(rng), evaluation: None }
}

fn random_end(rng: &mut Rng, position: &Position) -> End {
    use Ending::*;
    let foul = Foul(!position.turn());
    let endings = [
        Resignation,
        Mated,
        Declaration,
        TimeUp,
        IllegalMove,
        foul,
        Repetition,
        Impasse,
        NoMate,
        Interrupted,
    ];
    let ending = endings[rng.usize(..endings.len())];
    let own = position.pieces().filter(|(_, piece)| piece.color() == position.turn());
    let from = rng.choice(own.map(|(square, _)| square).collect::<Vec<_>>());
    let to = Square::all().nth(rng.usize(..81));
    let attempt = from.zip(to).map(|(from, to)| Move::new(from, to, false));
    let illegal = attempt.filter(|&mv| ending == IllegalMove && position.play(mv).is_err());
    let illegal_move = illegal.map(|mv| random_move(rng, mv));
    End { illegal_move, notes: random_notes(rng), ..End::new(ending) }
}

fn random_line(rng: &mut Rng, mut position: Position, depth: usize) -> Variation {
    let mut line = Variation::default();
    let length = if depth == 0 { rng.usize(..90) } else { rng.usize(..8) };
    for index in 0..=length {
        let mv = rng.choice(position.legal_moves().iter()).copied().filter(|_| index < length);
        if mv.is_none() && (rng.bool() || depth > 0 && index == 0) {
            line.end = Some(random_end(rng, &position));
        }
        // What replaces a variation's first move is its sibling, not its own variation.
        let may_branch = (mv.is_some() || line.end.is_some()) && (depth == 0 || index > 0);
        while may_branch && depth < 3 && rng.u8(..12) == 0 {
            line.variations.entry(index).or_default().push(random_line(rng, position, depth + 1));
        }
        let Some(mv) = mv else { break };
        line.moves.push(random_move(rng, mv));
        position = position.play(mv).unwrap();
    }
    line
}

fn random_record(rng: &mut Rng) -> Record {
    let problem = "4k4/9/4+P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1".parse().unwrap();
    let start = match rng.u8(..4) {
        0 => NAMED_STARTS[rng.usize(..NAMED_STARTS.len())].position,
        1 => {
            *Record { main: random_line(rng, problem, 3), ..Record::new(problem) }.game().position()
        }
        _ => Position::start(),
    };
    Record {
        names: ["先 手：a".to_owned(), ["", "b"][rng.usize(..2)].to_owned()],
        headers: vec![
            (EVENT.to_owned(), "杯".to_owned()),
            ("開始日時".to_owned(), "2025/01/02".to_owned()),
        ],
        notes: Notes { time: None, ..random_notes(rng) },
        main: random_line(rng, start, 0),
        ..Record::new(start)
    }
}

/// Takes out what the manual says that `format` cannot hold.
fn fit_notes(notes: &mut Notes, format: Format) {
    notes.bookmark.take_if(|_| matches!(format, Format::Csa | Format::Jkf));
    notes.time = match format {
        Format::Csa => notes.time,
        Format::Ki2 => None,
        _ => notes.time.map(|time| Duration::from_secs(time.as_secs())),
    };
}

/// In KI2 they join the last move's.
fn clear_ending_notes(line: &mut Variation) {
    line.end.iter_mut().for_each(|end| end.notes = Notes::default());
    line.variations.values_mut().flatten().for_each(clear_ending_notes);
}

fn fit_line(line: &mut Variation, format: Format) {
    if format == Format::Csa {
        line.variations.clear();
    }
    line.variations.values_mut().flatten().for_each(|line| fit_line(line, format));
    line.moves.iter_mut().for_each(|played| fit_notes(&mut played.notes, format));
    if let Some(end) = &mut line.end {
        fit_notes(&mut end.notes, format);
        if let Some(played) = &mut end.illegal_move {
            fit_notes(&mut played.notes, format);
            played.notes.time.take_if(|_| format == Format::Csa);
        }
    }
}

#[test]
fn random_records_read_back_from_every_format() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let records: Vec<_> = (0..3).map(|_| random_record(&mut rng)).collect();
        for format in WHOLE_FORMATS {
            let mut records = records.clone();
            if format == Format::Ki2 {
                records.iter_mut().for_each(|record| clear_ending_notes(&mut record.main));
            }
            let mut expected = records.clone();
            for record in &mut expected {
                fit_notes(&mut record.notes, format);
                fit_line(&mut record.main, format);
                if format == Format::Ki2 && !record.main.variations.is_empty() {
                    record.main.end.get_or_insert(End::new(Ending::Interrupted));
                }
            }
            let text = written(&records, format);
            let found =
                read(&text).unwrap_or_else(|error| panic!("seed {seed}: {error:#}\n{text}"));
            assert!(
                found == expected,
                "seed {seed}:\n{text}\nread as\n{}",
                written(&found, format)
            );
        }
        let games =
            |records: &[Record]| Vec::from_iter(records.iter().map(|r| r.game().to_string()));
        assert_eq!(games(&read(&written(&records, Format::Usi)).unwrap()), games(&records));
        for format in [Format::Sfen, Format::Bod] {
            let found = read(&written(&records, format)).unwrap();
            assert_eq!(
                written(&found, Format::Sfen),
                written(&records, Format::Sfen),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn text_from_users_stays_text() {
    let plain = parse_usi("startpos moves 7g7f 3c3d resign").unwrap();
    for (trap, format) in
        TRAPS.into_iter().flat_map(|trap| WHOLE_FORMATS.map(|format| (trap, format)))
    {
        let broken = format!("{trap}\n{trap}\r{trap}");
        let mut record = Record {
            names: [broken.clone(), "b".to_owned()],
            headers: vec![(trap.to_owned(), "角落ち".to_owned()), (broken.clone(), broken.clone())],
            remarks: vec![trap.to_owned(), broken.clone()],
            ..plain.clone()
        };
        record.main.moves[0].notes.comments.push(broken.clone());
        record.main.moves[0].notes.bookmark = Some(broken);
        let text = written(&[record], format);
        let found = read(&text).unwrap_or_else(|error| panic!("{error:#}\n{text}"));
        assert_eq!(written(&found, Format::Usi), "position startpos moves 7g7f 3c3d\n", "{text}");
        let Record { names, headers, notes, main, .. } = &found[0];
        assert_eq!((&*names[1], headers.len(), notes), ("b", 2, &Notes::default()), "{text}");
        assert_eq!(main.moves[0].notes.comments, [trap.to_owned(), format!("{trap} {trap}")]);
        assert_eq!(main.end, plain.main.end, "{text}");
    }
}

#[test]
fn damaged_text_is_read_or_refused_with_a_line() {
    let mut rng = Rng::with_seed(1);
    let mut refusals = 0;
    for _ in 0..60 {
        let record = random_record(&mut rng);
        for format in WHOLE_FORMATS.into_iter().chain([Format::Usi, Format::Bod]) {
            let whole: Vec<char> = written(std::slice::from_ref(&record), format).chars().collect();
            for _ in 0..8 {
                let (mut symbols, at) = (whole.clone(), rng.usize(1..whole.len()));
                let from = rng.usize(..whole.len());
                let piece = whole[from..].iter().take(rng.usize(..12)).copied();
                symbols.splice(at..whole.len().min(at + rng.usize(..4)), piece);
                match read(&String::from_iter(symbols)) {
                    Ok(found) => {
                        let again = read(&written(&found, Format::Kif)).unwrap();
                        assert_eq!(written(&again, Format::Usi), written(&found, Format::Usi));
                    }
                    Err(error) => {
                        assert!(error.to_string().starts_with("text, line "), "{error:#}");
                        refusals += 1;
                    }
                }
            }
        }
    }
    assert!(refusals > 1000, "only {refusals} were refused");
}

#[test]
fn variations_nest_as_deep_as_the_limit() {
    let nested = |depth: usize| {
        let moves =
            ["5i5h", "5a5b", "5h5i", "5b5a"].map(|mv| RecordedMove::new(mv.parse().unwrap(), None));
        let pair = |ply: usize| {
            Variation::new(vec![moves[ply % 4].clone(), moves[(ply + 1) % 4].clone()], None)
        };
        let main = (0..depth).rev().fold(pair(depth), |inner, ply| Variation {
            variations: [(1, vec![inner])].into(),
            ..pair(ply)
        });
        [Record { main, ..Record::new(Position::start()) }]
    };
    for format in [Format::Kif, Format::Jkf] {
        assert!(read(&written(&nested(MAX_NESTING), format)).unwrap() == nested(MAX_NESTING));
        let error = read(&written(&nested(MAX_NESTING + 1), format)).unwrap_err();
        assert!(format!("{error:#}").contains("deeper than the limit of 100"), "{error:#}");
    }
}

/// Copies `plies` to the end of `copy`, which may have the first already.
fn copy_plies(plies: &[Ply], copy: &mut LineMut) {
    for (index, ply) in plies.iter().enumerate() {
        if copy.notes_mut(index).is_none() {
            assert_eq!(*copy.position(), ply.position);
            copy.push(ply.action).unwrap();
        }
        *copy.notes_mut(index).unwrap() = ply.notes.clone();
        for (number, variation) in ply.variations().enumerate() {
            let plies = Vec::from_iter(variation.plies());
            copy.add_variation(index, plies[0].action).unwrap();
            copy_plies(&plies, &mut copy.variation_mut(index, number).unwrap());
        }
    }
}

fn forget_illegal_moves(line: &mut Variation) {
    line.end.iter_mut().for_each(|end| end.illegal_move = None);
    line.variations.values_mut().flatten().for_each(forget_illegal_moves);
}

const WITH_A_PASS: &str =
    "1 ７六歩(77)\n*a\n2 パス\n*b\n3 ２六歩(27)\n*c\n4 投了\n変化：3手\n3 ５六歩(57)";

#[test]
fn a_record_is_built_again_from_its_plies() {
    let random = (0..100).map(|seed| random_record(&mut Rng::with_seed(seed)));
    for (seed, mut record) in random.chain(read(WITH_A_PASS).unwrap()).enumerate() {
        let mut copy = Record::new(*record.start());
        copy_plies(&Vec::from_iter(record.main_line().plies()), &mut copy.main_line_mut());
        forget_illegal_moves(&mut record.main);
        assert_eq!(copy.main, record.main, "seed {seed}");
    }
}

#[test]
fn an_illegal_last_move_belongs_to_the_ending() {
    let record = &read("1 ７五歩(77)\n*二歩ではない\n2 反則勝ち").unwrap()[0];
    let [end] = Vec::from_iter(record.main_line().plies())[..] else { panic!("{record:?}") };
    let (mv, notes) = end.illegal_move.unwrap();
    assert_eq!(end.action, Action::End(Ending::IllegalMove));
    assert_eq!((&*mv.to_string(), &*notes.comments[0]), ("7g7e", "二歩ではない"));
}

#[test]
fn a_change_that_is_refused_leaves_the_record_as_it_was() {
    let original = read(WITH_A_PASS).unwrap().remove(0);
    let (mut record, wrong) = (original.clone(), "7g7e".parse::<Move>().unwrap());
    let mut main = record.main_line_mut();
    assert_eq!(main.push(Action::Pass).err(), Some(LineError::Ended));
    assert_eq!(main.add_variation(4, Action::Pass).err(), Some(LineError::NoSuchPly(4)));
    assert!(matches!(main.add_variation(0, wrong), Err(LineError::Illegal(_))));
    assert!(matches!(main.variation_mut(2, 0).unwrap().push(wrong), Err(LineError::Illegal(_))));
    assert!(main.notes_mut(4).is_none() && !main.remove_variation(2, 1));
    main.truncate(4);
    main.variation_mut(2, 0).unwrap().truncate(0);
    assert_eq!(record, original);
}

#[test]
fn a_line_is_cut_with_its_passes_and_variations() {
    let mut record = read(WITH_A_PASS).unwrap().remove(0);
    let mut without_variation = record.clone();
    assert!(without_variation.main_line_mut().remove_variation(2, 0));
    assert!(without_variation.main.variations.is_empty());
    for (len, moves) in
        [(3, " moves 7g7f pass 2g2f"), (2, " moves 7g7f pass"), (1, " moves 7g7f"), (0, "")]
    {
        record.main_line_mut().truncate(len);
        assert_eq!(record.to_text(Format::Usi).unwrap(), format!("position startpos{moves}\n"));
        assert_eq!((record.ending(), record.main.variations.len()), (None, usize::from(len > 2)));
    }
}

#[test]
fn variations_are_built_as_deep_as_they_are_read() {
    fn nest(line: &mut LineMut) -> usize {
        line.push(Action::Pass).unwrap();
        line.add_variation(1, Action::Pass).map_or(0, |mut inner| 1 + nest(&mut inner))
    }
    let mut record = Record::new(Position::start());
    record.main_line_mut().push(Action::Pass).unwrap();
    assert_eq!(nest(&mut record.main_line_mut()), MAX_NESTING);
    assert_eq!(read(&record.to_text(Format::Kif).unwrap()).unwrap(), [record]);
}
