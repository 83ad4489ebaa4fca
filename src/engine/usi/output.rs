//! What the engine says.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use crate::board::{Move, PerftCounts};
use crate::engine::mate::{Answer, BrinkmateAnswer, Progress};
use crate::engine::{
    Bound, Candidate, Decision, EMPTY, Event, Kind, Options, PvLine, entering_king_names,
};
use crate::util::text::one_line;

/// Where the lines go.
#[derive(Clone)]
pub struct Output(pub Arc<dyn Fn(&str) + Send + Sync>);

impl Output {
    pub fn say(&self, text: impl Display) {
        text.to_string().split('\n').for_each(&*self.0);
    }

    pub fn message(&self, text: impl Display) {
        self.say(info_string(text));
    }

    pub fn identify(&self, options: &Options) {
        self.say(concat!("id name Hisshi ", env!("CARGO_PKG_VERSION")));
        self.say("id author the Hisshi developers");
        for (name, kind) in options.offered() {
            let details = match kind {
                Kind::Spin { default, min, max, .. } => {
                    format!("spin default {default} min {min} max {max}")
                }
                Kind::Check(default, _) => format!("check default {default}"),
                Kind::Text(_) => format!("string default {EMPTY}"),
                Kind::File(_) => format!("filename default {EMPTY}"),
                Kind::Choice(words, _) => {
                    format!("combo default {} var {}", words[0], words.join(" var "))
                }
                Kind::EnteringKing => {
                    let (names, default) = entering_king_names();
                    format!("combo default {default} var {}", names.join(" var "))
                }
            };
            self.say(format_args!("option name {name} type {details}"));
        }
        #[cfg(feature = "tune")]
        for tunable in &crate::engine::search::TUNABLES {
            let crate::engine::tunable::Tunable { name, default, min, max, .. } = tunable;
            self.say(format_args!(
                "option name {name} type spin default {default} min {min} max {max}"
            ));
        }
        self.say("usiok");
    }

    pub fn event(&self, event: Event) {
        match event {
            Event::Line(line) => self.say(info(&line)),
            Event::Candidate(Candidate { rank, depth, centipawns, pv }) => self.say(format_args!(
                "info depth {depth} multipv {rank} score cp {centipawns} nodes 0 time 0 pv {}",
                joined(&pv)
            )),
            Event::Message(text) => self.message(text),
            Event::Decision(Decision::Move { best, ponder: Some(reply) }) => {
                self.say(format_args!("bestmove {best} ponder {reply}"));
            }
            Event::Decision(Decision::Move { best, .. }) => {
                self.say(format_args!("bestmove {best}"))
            }
            Event::Decision(Decision::Resign) => self.say("bestmove resign"),
            Event::Decision(Decision::Declare) => self.say("bestmove win"),
        }
    }

    pub fn declaration_score(&self) {
        self.final_score("1", "win");
    }

    /// The sign matters: ShogiHome takes `mate 0` for a win.
    pub fn mated_score(&self) {
        self.final_score("-0", "resign");
    }

    /// The line of a position that needs no search, with the fields that lishogi's tools insist on.
    fn final_score(&self, plies: &str, decision: &str) {
        self.say(format_args!(
            "info depth 1 multipv 1 score mate {plies} nodes 0 time 0 pv {decision}"
        ));
    }

    pub fn mate_progress(&self, progress: &Progress) {
        let Progress { nodes, elapsed, depth, permille_full, line } = *progress;
        let mate = if line.is_empty() {
            String::new()
        } else {
            format!(" score mate {} pv {}", line.len(), joined(line))
        };
        self.say(format_args!(
            "info depth {depth} {}{mate}",
            totals(nodes, permille_full as usize, elapsed)
        ));
    }
}

pub fn perft_answer(counts: &PerftCounts) -> String {
    let mut lines =
        Vec::from_iter(counts.by_move.iter().map(|(mv, count)| format!("{mv}: {count}\n")));
    lines.sort();
    format!("{}Nodes searched: {}", lines.concat(), counts.total)
}

fn info_string(text: impl Display) -> String {
    format!("info string {}", one_line(&format!("{text:#}")))
}

pub fn mate_answer(answer: &Answer) -> String {
    match answer {
        // USI has no answer for a defender who is already mated.
        Answer::Mate(mate) if mate.line.is_empty() => {
            format!("{}\ncheckmate nomate", info_string("the side to move is already mated"))
        }
        Answer::Mate(mate) if mate.is_shortest => format!("checkmate {}", joined(&mate.line)),
        Answer::Mate(mate) => {
            let caveat = info_string("this mate is not proved to be the shortest");
            format!("{caveat}\ncheckmate {}", joined(&mate.line))
        }
        Answer::NoMate => "checkmate nomate".to_owned(),
        Answer::Unknown => "checkmate timeout".to_owned(),
    }
}

pub fn brinkmate_answer(answer: BrinkmateAnswer) -> String {
    mate_answer(&match answer {
        BrinkmateAnswer::Brinkmate(found) => {
            let doubt = if found.is_shortest { "" } else { ", not proved to be the shortest" };
            let note = info_string(format_args!("brinkmate in {}{doubt}", found.line.len()));
            return format!("{note}\ncheckmate {}", joined(&found.line));
        }
        BrinkmateAnswer::Mate(mate) => Answer::Mate(mate),
        BrinkmateAnswer::NoBrinkmate => Answer::NoMate,
        BrinkmateAnswer::Unknown => Answer::Unknown,
    })
}

fn totals(nodes: u64, hashfull: usize, time: Duration) -> String {
    let speed = u128::from(nodes) * 1_000_000 / time.as_micros().max(1);
    format!("nodes {nodes} nps {speed} hashfull {hashfull} time {}", time.as_millis())
}

pub fn joined(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// `depth` comes first and a mate always has a number, as lishogi's tools need.
fn info(line: &PvLine) -> String {
    let PvLine { depth, selective_depth, rank, nodes, hashfull, time, .. } = *line;
    let score = match line.score.mate_plies() {
        Some(plies) => format!("mate {plies}"),
        None => format!("cp {}", line.score.centipawns()),
    };
    let bound = match line.bound {
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
        Bound::Exact => "",
    };
    format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound} {} pv {}",
        totals(nodes, hashfull, time),
        joined(&line.pv)
    )
}
