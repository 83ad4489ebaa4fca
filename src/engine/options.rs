//! The options, under the names that YaneuraOu's users know.

use std::path::Path;
use std::time::Duration;

use super::OptionError;
use super::book::{BookFilter, BookName};
use super::network_name::NetworkName;
use crate::board::{Color, EnteringKingRule, Game, Position, Rules, excerpt};
use crate::engine::search::{ClockSettings, Level, OpeningStyle, Plan, Score, Settings};

/// What USI writes for an empty string.
pub const EMPTY: &str = "<empty>";
/// What YaneuraOu's builds with a network inside have as their `EvalDir`.
const INTERNAL: &str = "<internal>";
/// The file in which YaneuraOu chooses among sets of options.
pub const PROFILE: &str = "engine_option_profile.txt";
pub const LOG_FILE: &str = "DebugLogFile";
const MAX_SCORE: i64 = 99_999;
const MAX_HASH: i64 = if usize::BITS < 64 { 1 << 10 } else { 1 << 25 };
const MAX_DELAY: i64 = 10_000;
/// The built-in book's scores would otherwise rule out the ranging rooks that strong players choose.
const MAIN_LINE_MARGINS: i32 = 3;
const FULL_LEVEL: i64 = Level::FULL.number() as i64;

const ENTERING_KING_RULES: [(&str, EnteringKingRule); 6] = [
    ("NoEnteringKing", EnteringKingRule::None),
    ("CSARule24", EnteringKingRule::Points24),
    ("CSARule24H", EnteringKingRule::Points24Handicap),
    ("CSARule27", EnteringKingRule::Points27),
    ("CSARule27H", EnteringKingRule::Points27Handicap),
    ("TryRule", EnteringKingRule::Try),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    threads: i64,
    usi_hash: i64,
    hash: i64,
    ponder: bool,
    multi_pv: i64,
    network_delay: i64,
    network_delay2: i64,
    minimum_thinking_time: i64,
    slow_mover: i64,
    round_up_to_full_second: bool,
    max_moves_to_draw: i64,
    pub entering_king_rule: EnteringKingRule,
    resign_value: i64,
    draw_value_black: i64,
    draw_value_white: i64,
    depth_limit: i64,
    nodes_limit: i64,
    pv_interval: i64,
    generate_all_legal_moves: bool,
    eval_dir: String,
    eval_file: String,
    eval_architecture: String,
    fv_scale: i64,
    policy_file: String,
    skill_level: i64,
    skill_resigns: bool,
    own_book: bool,
    book_dir: String,
    book_file: String,
    book_moves: i64,
    book_eval_diff: i64,
    book_depth_limit: i64,
    /// YaneuraOu's `BOOK_OPTIONS=V2`: the next two replace the last two.
    pub has_book_options_per_side: bool,
    book_eval_diffs: [i64; 2],
    book_depth_limits: [i64; 2],
    book_eval_black_limit: i64,
    book_eval_white_limit: i64,
    book_seed: i64,
    opening_style: usize,
    brinkmate: bool,
    log_file: String,
}

/// An option's type, with its default and the field that holds it.
#[derive(Clone, Copy)]
pub enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        field: fn(&mut Options) -> &mut i64,
    },
    Check(bool, fn(&mut Options) -> &mut bool),
    EnteringKing,
    /// One of these words; the first by default.
    Choice(&'static [&'static str], fn(&mut Options) -> &mut usize),
    /// Any text, such as a folder; empty by default.
    Text(fn(&mut Options) -> &mut String),
    File(fn(&mut Options) -> &mut String),
}

const fn spin(default: i64, min: i64, max: i64, field: fn(&mut Options) -> &mut i64) -> Kind {
    Kind::Spin { default, min, max, field }
}

/// A least score, whose default is no limit.
const fn score_limit(field: fn(&mut Options) -> &mut i64) -> Kind {
    spin(-MAX_SCORE, -MAX_SCORE, MAX_SCORE, field)
}

pub const OPTIONS: &[(&str, Kind)] = &[
    ("Threads", spin(1, 1, 1024, |options| &mut options.threads)),
    ("USI_Hash", spin(64, 1, MAX_HASH, |options| &mut options.usi_hash)),
    // OpenBench's name. A GUI sends both, so this one has a value that yields to the other.
    ("Hash", spin(0, 0, MAX_HASH, |options| &mut options.hash)),
    ("USI_Ponder", Kind::Check(false, |options| &mut options.ponder)),
    ("MultiPV", spin(1, 1, 600, |options| &mut options.multi_pv)),
    ("SkillLevel", spin(FULL_LEVEL, 1, FULL_LEVEL, |options| &mut options.skill_level)),
    ("SkillResigns", Kind::Check(true, |options| &mut options.skill_resigns)),
    ("OpeningStyle", Kind::Choice(&OpeningStyle::NAMES, |options| &mut options.opening_style)),
    ("USI_OwnBook", Kind::Check(true, |options| &mut options.own_book)),
    ("BookDir", Kind::Text(|options| &mut options.book_dir)),
    ("BookFile", Kind::File(|options| &mut options.book_file)),
    ("BookMoves", spin(200, 0, 10_000, |options| &mut options.book_moves)),
    ("BookEvalDiff", spin(40, 0, 99_999, |options| &mut options.book_eval_diff)),
    ("BookDepthLimit", spin(0, 0, 99_999, |options| &mut options.book_depth_limit)),
    ("BookEvalBlackDiff", spin(0, 0, 99_999, |options| &mut options.book_eval_diffs[0])),
    ("BookEvalWhiteDiff", spin(0, 0, 99_999, |options| &mut options.book_eval_diffs[1])),
    ("BookDepthBlackLimit", spin(0, 0, 99_999, |options| &mut options.book_depth_limits[0])),
    ("BookDepthWhiteLimit", spin(5, 0, 99_999, |options| &mut options.book_depth_limits[1])),
    ("BookEvalBlackLimit", score_limit(|options| &mut options.book_eval_black_limit)),
    ("BookEvalWhiteLimit", score_limit(|options| &mut options.book_eval_white_limit)),
    ("BookSeed", spin(0, 0, i32::MAX as i64, |options| &mut options.book_seed)),
    ("EvalDir", Kind::Text(|options| &mut options.eval_dir)),
    ("EvalFile", Kind::File(|options| &mut options.eval_file)),
    ("EvalArchitecture", Kind::Text(|options| &mut options.eval_architecture)),
    ("FV_SCALE", spin(0, 0, 128, |options| &mut options.fv_scale)),
    ("PolicyFile", Kind::File(|options| &mut options.policy_file)),
    ("NetworkDelay", spin(5, 0, MAX_DELAY, |options| &mut options.network_delay)),
    ("NetworkDelay2", spin(150, 0, MAX_DELAY, |options| &mut options.network_delay2)),
    ("MinimumThinkingTime", spin(0, 0, 100_000, |options| &mut options.minimum_thinking_time)),
    ("SlowMover", spin(100, 1, 1000, |options| &mut options.slow_mover)),
    ("RoundUpToFullSecond", Kind::Check(false, |options| &mut options.round_up_to_full_second)),
    ("MaxMovesToDraw", spin(0, 0, 100_000, |options| &mut options.max_moves_to_draw)),
    ("EnteringKingRule", Kind::EnteringKing),
    ("ResignValue", spin(99_999, 0, 99_999, |options| &mut options.resign_value)),
    ("DrawValueBlack", spin(-2, -30_000, 30_000, |options| &mut options.draw_value_black)),
    ("DrawValueWhite", spin(-2, -30_000, 30_000, |options| &mut options.draw_value_white)),
    // GUIs keep a spin's range in 32 bits.
    ("DepthLimit", spin(0, 0, i32::MAX as i64, |options| &mut options.depth_limit)),
    ("NodesLimit", spin(0, 0, i32::MAX as i64, |options| &mut options.nodes_limit)),
    ("PvInterval", spin(100, 0, 100_000_000, |options| &mut options.pv_interval)),
    ("GenerateAllLegalMoves", Kind::Check(false, |options| &mut options.generate_all_legal_moves)),
    ("Brinkmate", Kind::Check(false, |options| &mut options.brinkmate)),
    (LOG_FILE, Kind::File(|options| &mut options.log_file)),
];

/// Each option that `BOOK_OPTIONS=V2` replaces, with those for Black and White that replace it.
const PER_SIDE: [[&str; 3]; 2] = [
    ["BookEvalDiff", "BookEvalBlackDiff", "BookEvalWhiteDiff"],
    ["BookDepthLimit", "BookDepthBlackLimit", "BookDepthWhiteLimit"],
];

/// Options of YaneuraOu that are accepted and change nothing, each with the reason.
const UNNEEDED: [(&str, &str); 11] = [
    ("ConsiderationMode", "the lines that are shown are always the search's own"),
    ("OutputFailLHPV", "bounds are shown once a search has run for two seconds"),
    ("Stochastic_Ponder", "pondering is always on the expected reply"),
    ("BookOnTheFly", "a large sorted book is always searched on disk"),
    ("IgnoreBookPly", "a book's move numbers are always ignored"),
    ("FlippedBook", "a book always serves both colours"),
    ("ConsiderBookMoveCount", "a book's counts always weight the choice"),
    ("NarrowBook", "BookEvalDiff narrows the choice"),
    ("BookIgnoreRate", "BookEvalDiff and BookMoves vary the openings"),
    ("BookPvMoves", "a book move is always shown with its reply"),
    ("NumaPolicy", "the system places the threads"),
];

/// The option with this name, in any case.
pub fn find(name: &str) -> Option<(&'static str, Kind)> {
    OPTIONS.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

/// The names of the entering-king rules, and the default among them.
pub fn entering_king_names() -> (Vec<&'static str>, &'static str) {
    (
        ENTERING_KING_RULES.map(|(name, _)| name).into(),
        entering_king_name(EnteringKingRule::default()),
    )
}

fn entering_king_name(rule: EnteringKingRule) -> &'static str {
    ENTERING_KING_RULES.iter().find(|(_, known)| *known == rule).map_or(EMPTY, |(name, _)| name)
}

pub fn entering_king_rule(name: &str) -> Result<EnteringKingRule, OptionError> {
    let named = ENTERING_KING_RULES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    named.map(|&(_, rule)| rule).ok_or_else(|| OptionError::Value {
        name: "EnteringKingRule",
        expected: format!("one of {}", entering_king_names().0.join(", ")),
        found: excerpt(name),
    })
}

impl Options {
    pub fn new() -> Self {
        let mut options = Self::default();
        for (_, kind) in OPTIONS {
            match kind {
                Kind::Spin { default, field, .. } => *field(&mut options) = *default,
                Kind::Check(default, field) => *field(&mut options) = *default,
                _ => {}
            }
        }
        options
    }

    /// The options that have an effect.
    pub fn offered(&self) -> impl Iterator<Item = (&'static str, Kind)> {
        OPTIONS.iter().copied().filter(|(name, _)| self.why_unneeded(name).is_none())
    }

    /// A note on an option that is accepted and changes nothing.
    pub fn why_unneeded(&self, name: &str) -> Option<String> {
        let is_named = |known: &str| known.eq_ignore_ascii_case(name);
        let of_other_profile = |&[both, black, white]: &[&'static str; 3]| {
            if self.has_book_options_per_side {
                is_named(both).then(|| (both, format!("{black} and {white} replace it")))
            } else {
                let reason =
                    format!("{both} serves both sides, unless {PROFILE} has BOOK_OPTIONS=V2");
                Some(([black, white].into_iter().find(|side| is_named(side))?, reason))
            }
        };
        let unneeded = UNNEEDED.iter().find(|(known, _)| is_named(known));
        let (name, reason) = unneeded
            .map(|&(name, reason)| (name, reason.to_owned()))
            .or_else(|| PER_SIDE.iter().find_map(of_other_profile))?;
        Some(format!("{name} has no effect: {reason}"))
    }

    /// Names, and values that are words, may be in any case. After an error nothing has changed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let (name, kind) = find(name).ok_or_else(|| OptionError::Unknown(excerpt(name)))?;
        let refuse = |expected| Err(OptionError::Value { name, expected, found: excerpt(value) });
        match kind {
            Kind::Spin { min, max, field, .. } => match value.parse() {
                Ok(number) if (min..=max).contains(&number) => *field(self) = number,
                _ => return refuse(format!("a whole number from {min} to {max}")),
            },
            // XBoard's adapter sends numbers.
            Kind::Check(_, field) => match value.to_ascii_lowercase().as_str() {
                "true" | "1" => *field(self) = true,
                "false" | "0" => *field(self) = false,
                _ => return refuse("true or false".into()),
            },
            // Windows puts quotes around a path that it copies.
            Kind::Text(field) | Kind::File(field) => {
                *field(self) = if value == EMPTY { "" } else { value.trim_matches('"') }.to_owned();
            }
            Kind::Choice(words, field) => {
                match words.iter().position(|word| word.eq_ignore_ascii_case(value)) {
                    Some(index) => *field(self) = index,
                    None => return refuse(format!("one of {}", words.join(", "))),
                }
            }
            Kind::EnteringKing => self.entering_king_rule = entering_king_rule(value)?,
        }
        Ok(())
    }

    /// The value of an option of this kind, as `set` takes it.
    pub fn value(&self, kind: Kind) -> String {
        let options = &mut self.clone();
        match kind {
            Kind::Spin { field, .. } => field(options).to_string(),
            Kind::Check(_, field) => field(options).to_string(),
            Kind::Text(field) | Kind::File(field) => {
                if field(options).is_empty() { EMPTY } else { field(options) }.to_owned()
            }
            Kind::Choice(words, field) => words[*field(options)].to_owned(),
            Kind::EnteringKing => entering_king_name(self.entering_king_rule).to_owned(),
        }
    }

    pub fn threads(&self) -> usize {
        self.threads as usize
    }

    pub fn ponders(&self) -> bool {
        self.ponder
    }

    pub fn table_megabytes(&self) -> usize {
        (if self.hash > 0 { self.hash } else { self.usi_hash }) as usize
    }

    /// The file of the move policy, unless the built-in one is wanted.
    pub fn policy(&self) -> Option<&str> {
        Some(&*self.policy_file).filter(|&name| !["", INTERNAL].contains(&name))
    }

    pub fn network(&self) -> NetworkName {
        let file = match (self.eval_dir.as_str(), self.eval_file.as_str()) {
            ("" | INTERNAL, "") | (INTERNAL, "nn.bin") | (_, INTERNAL) => {
                return NetworkName::BuiltIn;
            }
            (_, "<material>") => return NetworkName::Material,
            (_, "") => "nn.bin",
            (_, file) => file,
        };
        let folder = if self.eval_dir == INTERNAL { "" } else { &self.eval_dir };
        NetworkName::File(Path::new(folder).join(file))
    }

    pub fn network_architecture(&self) -> &str {
        &self.eval_architecture
    }

    /// `None` leaves the scale to the network.
    pub fn network_scale(&self) -> Option<i32> {
        (self.fv_scale > 0).then_some(self.fv_scale as i32)
    }

    /// The names and the folder that YaneuraOu has by default work here too.
    pub fn book(&self) -> BookName {
        let within = |folder: &str, file: &str| Path::new(folder).join(file);
        match (self.book_dir.as_str(), self.book_file.as_str()) {
            (_, file) if !self.own_book || file == "no_book" => BookName::None,
            ("", "") => BookName::BuiltIn,
            ("", file) => BookName::File(vec![file.into(), within("book", file)]),
            (folder, "") => BookName::File(vec![within(folder, "standard_book.db")]),
            (folder, file) => BookName::File(vec![within(folder, file)]),
        }
    }

    /// The last move that may come from the book.
    pub fn book_moves(&self) -> u32 {
        self.level().book_plies().min(self.book_moves as u32)
    }

    pub fn book_filter(&self, turn: Color) -> BookFilter {
        let limit = [self.book_eval_black_limit, self.book_eval_white_limit][turn.index()];
        let (margin, min_depth) = if self.has_book_options_per_side {
            (self.book_eval_diffs[turn.index()] as i32, self.book_depth_limits[turn.index()] as u32)
        } else {
            (self.book_eval_diff as i32, self.book_depth_limit as u32)
        };
        BookFilter {
            margin,
            main_line_margin: margin
                * if self.book() == BookName::BuiltIn { MAIN_LINE_MARGINS } else { 1 },
            min_score: if limit == -MAX_SCORE { i32::MIN } else { limit as i32 },
            min_depth,
        }
    }

    /// With no style, castling by a plan goes with the built-in book, whose lines it finishes.
    pub fn plan(&self, game: &Game) -> Plan {
        match OpeningStyle::new(self.opening_style) {
            OpeningStyle::Any if self.book() != BookName::BuiltIn => Plan::default(),
            style => style.plan(game, self.seed(game.position())),
        }
    }

    /// Empty for none.
    pub fn log_file(&self) -> &str {
        &self.log_file
    }

    /// Whether `go mate` looks for a brinkmate too.
    pub fn seeks_brinkmate(&self) -> bool {
        self.brinkmate
    }

    /// For the random choices in `position`: the same every time if the user has set a seed.
    pub fn seed(&self, position: &Position) -> u64 {
        match self.book_seed as u64 {
            0 => fastrand::u64(..),
            seed => fastrand::Rng::with_seed(seed).u64(..) ^ position.key(),
        }
    }

    pub fn level(&self) -> Level {
        Level::new(self.skill_level as u8).unwrap_or(Level::FULL)
    }

    pub fn lines(&self) -> usize {
        self.multi_pv as usize
    }

    pub fn depth_limit(&self) -> Option<u32> {
        (self.depth_limit > 0).then_some(self.depth_limit as u32)
    }

    pub fn nodes_limit(&self) -> Option<u64> {
        (self.nodes_limit > 0).then_some(self.nodes_limit as u64)
    }

    pub fn rules(&self) -> Rules {
        let move_limit = (self.max_moves_to_draw > 0).then_some(self.max_moves_to_draw as u32);
        Rules { entering_king: self.entering_king_rule, move_limit }
    }

    pub fn search_settings(&self, position: &Position, lag: Duration) -> Settings {
        let time = |milliseconds| Duration::from_millis(milliseconds as u64);
        let score = |centipawns| Score::from_centipawns(centipawns as i32);
        Settings {
            lines: self.lines(),
            clock: ClockSettings {
                delay: time(self.network_delay),
                lag,
                reserve: time(self.network_delay2),
                minimum: time(self.minimum_thinking_time),
                // Pondering does part of the work on the opponent's time, so a move can have more.
                percent: self.slow_mover as u32 * if self.ponder { 5 } else { 4 } / 4,
                whole_seconds: self.round_up_to_full_second,
            },
            draw: [score(self.draw_value_black), score(self.draw_value_white)],
            resign: score(-self.resign_value),
            report_interval: time(self.pv_interval),
            all_moves: self.generate_all_legal_moves,
            level: self.level(),
            level_resigns: self.skill_resigns,
            seed: self.seed(position),
            plan: Plan::default(),
        }
    }
}
