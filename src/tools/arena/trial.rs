//! A match between two networks in Hisshi's own search.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{
    Adjudication, Entrant, Match, Openings, ResignRule, Settings, Shard, TimeControl, Tournament,
    rules,
};
use crate::formats::record::InputEncoding;

const ENTERING_KING: &str = "CSARule27";
const MAX_MOVES: u16 = 320;
const RESIGN: ResignRule = ResignRule { move_count: 3, score: 1000, two_sided: true };
/// No game is lost on time: the engines are one program, and only their networks are on trial.
const MARGIN_MS: u32 = 10_000;
const OPTIONS: [(&str, &str); 3] =
    [("USI_OwnBook", "false"), ("USI_Hash", "64"), ("NetworkDelay2", "0")];

/// How much each move may take.
#[derive(Clone, Copy)]
pub enum Pace {
    Time(Duration),
    Nodes(u64),
}

pub struct Trial {
    /// Hisshi's binary.
    pub program: PathBuf,
    pub openings: Openings,
    pub pairs: u32,
    pub pace: Pace,
    pub concurrency: usize,
}

impl Trial {
    /// The openings in a file, or else the built-in ones.
    pub fn openings(file: Option<&Path>, encoding: Option<InputEncoding>) -> Result<Openings> {
        let rules = rules(ENTERING_KING, MAX_MOVES)?;
        match file {
            Some(path) => Openings::read(path, encoding, None, rules),
            None => Openings::built_in(rules),
        }
    }

    /// Whether the challenger scores more than the champion, and the report. `seed` orders the openings.
    pub fn play(
        &self,
        [challenger, champion]: [String; 2],
        seed: u64,
        state: PathBuf,
    ) -> Result<(bool, String)> {
        let mut openings = self.openings.clone();
        openings.shuffle(seed);
        let settings = Settings {
            engines: vec![
                self.entrant("challenger", challenger),
                self.entrant("champion", champion),
            ],
            tournament: Tournament::RoundRobin,
            openings: openings.fingerprint(),
            entering_king: ENTERING_KING.into(),
            max_moves: MAX_MOVES,
            adjudication: Adjudication { draw: None, resign: Some(RESIGN) },
            spsa: None,
        };
        let plan = Match {
            settings,
            openings,
            rounds: Some(self.pairs),
            shard: Shard::WHOLE,
            concurrency: self.concurrency,
            sprt: None,
            report_interval: 0,
            event: None,
            state: Some(state),
            records: None,
        };
        let mut report = String::new();
        let [losses, _, wins] = plan.run(&mut |text| report = text.trim().into())?;
        Ok((wins > losses, report))
    }

    fn entrant(&self, name: &str, network: String) -> Entrant {
        let mut options = OPTIONS.map(|(name, value)| (name.into(), value.into())).to_vec();
        options.push(("EvalFile".into(), network));
        let (time, nodes) = match self.pace {
            Pace::Time(time) => {
                let byoyomi_ms = time.as_millis().max(1).try_into().unwrap_or(u32::MAX);
                (Some(TimeControl { byoyomi_ms, margin_ms: MARGIN_MS, ..Default::default() }), None)
            }
            Pace::Nodes(nodes) => (None, Some(nodes)),
        };
        let (name, cmd, timeout_ms) = (name.into(), self.program.clone(), Entrant::TIMEOUT_MS);
        Entrant { name, cmd, options, time, nodes, timeout_ms, ..Entrant::default() }
    }
}
