//! Solutions as text, in the player's language.

use std::collections::BTreeMap;

use crate::board::{Game, Move, Position};
use crate::engine::mate::batch::{Check, Defences, Problem, Question, Solution, TakenFrom};
use crate::engine::mate::{
    BrinkmateAnswer, DefenceKind, OtherMateKind, Refutation, is_defenders_turn,
};
use crate::formats::record::notation::Notation;
use crate::tools::language::{Language, say};

/// The commonest answer to a brinkmate is for "any other move" if it meets more than this many.
const MOST_LISTED: usize = 5;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum MoveStyle {
    /// 7g7f
    Usi,
    /// ▲７六歩
    Japanese,
    /// P-7f
    Western,
}

#[derive(Default)]
pub struct Totals {
    brinkmates: usize,
    mates: usize,
    failures: usize,
    unknown: usize,
    has_undecided: bool,
}

impl Totals {
    pub fn add(&mut self, solution: &Solution) {
        match solution.answer {
            BrinkmateAnswer::Brinkmate(_) => self.brinkmates += 1,
            BrinkmateAnswer::Mate(_) => self.mates += 1,
            BrinkmateAnswer::NoBrinkmate => self.failures += 1,
            BrinkmateAnswer::Unknown => self.unknown += 1,
        }
        self.has_undecided |= !solution.is_decided();
    }

    pub fn all_decided(&self) -> bool {
        !self.has_undecided
    }
}

/// The name of a kind of other mate.
pub fn other_mate(language: Language, kind: OtherMateKind) -> String {
    let id = match kind {
        OtherMateKind::Cook => "mate-kind-cook",
        OtherMateKind::Promotion => "mate-kind-promotion",
        OtherMateKind::Distance => "mate-kind-distance",
        OtherMateKind::Order => "mate-kind-order",
        OtherMateKind::LastMove => "mate-kind-last-move",
        OtherMateKind::Unclassified => "mate-kind-unclassified",
        OtherMateKind::Undecided => "mate-kind-undecided",
    };
    say!(language, id)
}

/// The name of a kind of defence, unless it is an ordinary variation.
pub fn better_defence(language: Language, kind: DefenceKind) -> Option<String> {
    let id = match kind {
        DefenceKind::Mated => return None,
        DefenceKind::Longer => "mate-kind-longer",
        DefenceKind::Escapes => "mate-kind-escapes",
        DefenceKind::Undecided => "mate-kind-undecided",
    };
    Some(say!(language, id))
}

pub struct Printer {
    language: Language,
    /// `None` for USI.
    notation: Option<Notation>,
    question: Question,
}

/// `moves` played from `start`.
fn game(start: &Position, moves: &[Move]) -> Game {
    let mut game = Game::new(*start);
    for &mv in moves {
        game.play(mv).expect("the moves of a solution are legal");
    }
    game
}

impl Printer {
    pub fn new(language: Language, style: Option<MoveStyle>, question: Question) -> Self {
        let notation = match (style, language) {
            (Some(MoveStyle::Usi), _) | (None, Language::English) => None,
            (Some(MoveStyle::Japanese), _) | (None, Language::Japanese) => Some(Notation::Japanese),
            (Some(MoveStyle::Western), _) => Some(Notation::Western),
        };
        Self { language, notation, question }
    }

    /// `moves`, as played one after another after the first `ply` moves of `game`.
    fn line(&self, game: &Game, ply: usize, moves: &[Move]) -> String {
        match self.notation {
            Some(notation) => notation.write(game, ply, moves),
            None => moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "),
        }
    }

    /// `moves`, each as played after the first `ply` moves of `game`.
    fn choices(&self, game: &Game, ply: usize, moves: &[Move]) -> String {
        let each: Vec<_> = moves.iter().map(|&mv| self.line(game, ply, &[mv])).collect();
        if each.is_empty() { say!(self.language, "mate-nothing") } else { each.join(" ") }
    }

    pub fn report(&self, problem: &Problem, solution: &Solution) -> String {
        let (language, mut lines) = (self.language, Vec::new());
        if let Some(number) = problem.line {
            let note = problem.note.as_ref().map_or(String::new(), |note| format!(" ; {note}"));
            lines.push(say!(
                language,
                "mate-problem",
                number = number,
                sfen = format!("{}{note}", problem.position)
            ));
        }
        match problem.taken_from {
            Some(TakenFrom::End(moves)) => {
                lines.push(say!(language, "mate-tried-end", moves = moves))
            }
            Some(TakenFrom::StartDespite(ply)) => {
                lines.push(say!(language, "mate-tried-start-despite", ply = ply))
            }
            // A record of checks is plainly the solution of its start.
            Some(TakenFrom::Start) if matches!(self.question, Question::Mate { .. }) => {}
            Some(TakenFrom::Start) => lines.push(say!(language, "mate-tried-start")),
            None => {}
        }
        let played = game(&problem.position, solution.line());
        lines.push(self.answer(&played, &solution.answer));
        if let Some(check) = &solution.check {
            lines.extend(self.check(&problem.position, check, solution.line()));
        }
        if let Some(defences) = &solution.defences {
            lines.extend(self.defences(&played, defences));
        }
        let time = format!("{:.3}", solution.time.as_secs_f64() * 1000.0);
        lines.push(say!(language, "mate-cost", time = time, nodes = solution.nodes.to_string()));
        lines.join("\n") + if problem.line.is_some() { "\n\n" } else { "\n" }
    }

    fn answer(&self, played: &Game, answer: &BrinkmateAnswer) -> String {
        let (language, plies) = (self.language, played.moves().len());
        let (id, is_shortest) = match (answer, self.question) {
            (BrinkmateAnswer::Mate(_), _) if plies == 0 => return say!(language, "mate-already"),
            (BrinkmateAnswer::Mate(mate), _) if is_defenders_turn(&played.positions()[0]) => {
                ("mate-found-defending", mate.is_shortest)
            }
            (BrinkmateAnswer::Mate(mate), _) => ("mate-found", mate.is_shortest),
            (BrinkmateAnswer::Brinkmate(found), _) => ("brinkmate-found", found.is_shortest),
            (BrinkmateAnswer::NoBrinkmate, Question::Mate { .. }) => {
                return say!(language, "mate-none");
            }
            (BrinkmateAnswer::NoBrinkmate, Question::Brinkmate { plies, .. }) => {
                return say!(language, "brinkmate-none", plies = plies);
            }
            (BrinkmateAnswer::Unknown, _) => return say!(language, "mate-unknown"),
        };
        let doubt = if is_shortest { String::new() } else { say!(language, "mate-not-shortest") };
        say!(
            language,
            id,
            plies = plies,
            doubt = doubt,
            line = self.line(played, 0, played.moves())
        )
    }

    fn check(&self, start: &Position, check: &Check, found: &[Move]) -> Vec<String> {
        let (language, game, mut lines) = (self.language, game(start, &check.line), Vec::new());
        if check.line != found {
            let line = self.line(&game, 0, &check.line);
            lines.push(say!(
                language,
                "mate-composers-line",
                plies = check.line.len(),
                line = line
            ));
        }
        if !is_defenders_turn(start) {
            let moves = check.first_moves(|kind| kind != OtherMateKind::Undecided);
            lines.push(say!(
                language,
                "mate-other-first-moves",
                moves = self.choices(&game, 0, &moves)
            ));
        }
        // Single moves of one kind share a row.
        let mut rows = BTreeMap::<_, Vec<Move>>::new();
        let mates = check
            .other_mates
            .iter()
            .map(|other| (other.ply, Some(other_mate(language, other.kind)), &other.line));
        let defences = check
            .better_defences
            .iter()
            .map(|other| (other.ply, better_defence(language, other.kind), &other.line));
        for (ply, kind, line) in mates.chain(defences) {
            let whole = (line.len() > 1).then(|| self.line(&game, ply, line));
            rows.entry((ply, kind.unwrap_or_default(), whole)).or_default().push(line[0]);
        }
        for ((ply, kind, whole), moves) in rows {
            let moves = whole.unwrap_or_else(|| self.choices(&game, ply, &moves));
            lines.push(say!(
                language,
                "mate-alternative",
                ply = ply + 1,
                kind = kind,
                moves = moves
            ));
        }
        let cooks =
            check.other_mates.iter().filter(|other| other.kind == OtherMateKind::Cook).count();
        lines.push(say!(language, "mate-cooks", count = cooks));
        let left: Vec<_> = (check.left_in_hand(start))
            .map(|(kind, count)| {
                say!(
                    language,
                    "mate-pieces",
                    count = count,
                    piece = say!(language, format!("piece-{kind}"))
                )
            })
            .collect();
        let pieces = if left.is_empty() {
            say!(language, "mate-nothing")
        } else {
            left.join(&say!(language, "mate-comma"))
        };
        lines.push(say!(language, "mate-left-in-hand", pieces = pieces));
        lines
    }

    /// A row for each answer, with the defences that it meets. The commonest comes last.
    fn defences(&self, played: &Game, defences: &Defences) -> Vec<String> {
        let (language, ply, mut lines) = (self.language, played.moves().len(), Vec::new());
        if !defences.threat.is_empty() {
            let line = self.line(&Game::new(played.position().after_pass()), 0, &defences.threat);
            lines.push(say!(language, "brinkmate-threat", line = line));
        }
        let mut rows = BTreeMap::<_, Vec<Move>>::new();
        for (defence, refutation) in &defences.refutations {
            let after = game(played.position(), &[*defence]);
            let answer = match refutation {
                Refutation::Mate(line) => {
                    say!(language, "brinkmate-mated", line = self.line(&after, 1, line))
                }
                Refutation::Reply(mv) => {
                    say!(language, "brinkmate-delayed", line = self.line(&after, 1, &[*mv]))
                }
                Refutation::Unknown => say!(language, "mate-kind-undecided"),
            };
            rows.entry(answer).or_default().push(*defence);
        }
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|(_, moves)| moves.len());
        let last = rows.len().wrapping_sub(1);
        for (index, (answer, moves)) in rows.into_iter().enumerate() {
            let moves = if index == last && moves.len() > MOST_LISTED {
                say!(language, "brinkmate-other-moves", count = moves.len())
            } else {
                self.choices(played, ply, &moves)
            };
            lines.push(format!("  {moves}: {answer}"));
        }
        lines
    }

    pub fn totals(&self, totals: &Totals) -> String {
        let Totals { brinkmates, mates, failures, unknown, .. } = *totals;
        let id = match self.question {
            Question::Mate { .. } => "mate-totals",
            Question::Brinkmate { .. } => "brinkmate-totals",
        };
        let all = brinkmates + mates + failures + unknown;
        say!(
            self.language,
            id,
            all = all,
            brinkmates = brinkmates,
            mates = mates,
            failures = failures,
            unknown = unknown
        )
    }
}
