//! What decides a match's results. Games count together only if all of this is equal.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Adjudication, Spsa, TimeControl, Tournament};
use crate::board::Rules;
use crate::engine::entering_king_rule;
use crate::tools::usi_client::Launch;

/// These types are saved in the state file, so their fields are part of its format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub engines: Vec<Entrant>,
    pub tournament: Tournament,
    /// A fingerprint of the openings, in the order of play.
    pub openings: String,
    /// A value of USI's `EnteringKingRule`.
    pub entering_king: String,
    pub max_moves: u16,
    pub adjudication: Adjudication,
    /// With this, the two engines are one program under opposite perturbations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spsa: Option<Spsa>,
}

/// One engine, and the terms on which it plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub cmd: PathBuf,
    pub args: Vec<String>,
    pub dir: Option<PathBuf>,
    /// In the order given, as one option may depend on another.
    pub options: Vec<(String, String)>,
    pub time: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub ponder: bool,
    /// Whether every game gets a new process.
    pub restart: bool,
    /// The wait for any answer that no clock limits.
    pub timeout_ms: u32,
}

impl Entrant {
    pub const TIMEOUT_MS: u32 = 60_000;

    pub fn launch(&self) -> Launch {
        Launch {
            program: self.cmd.clone(),
            arguments: self.args.clone(),
            directory: self.dir.clone(),
        }
    }
}

/// The rules that `Settings::entering_king` and `Settings::max_moves` stand for.
pub fn rules(entering_king: &str, max_moves: u16) -> Result<Rules> {
    let entering_king = entering_king_rule(entering_king)?;
    Ok(Rules { entering_king, move_limit: Some(max_moves.into()) })
}

impl Settings {
    /// The USI options, by YaneuraOu's names, that tell an engine the referee's rules.
    pub fn rule_options(&self) -> [(&'static str, String); 2] {
        [
            ("EnteringKingRule", self.entering_king.clone()),
            ("MaxMovesToDraw", self.max_moves.to_string()),
        ]
    }

    /// Names the first setting that differs, with both values.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.spsa.is_some() != other.spsa.is_some() {
            return Some(format!(
                "-spsa is {}",
                if self.spsa.is_some() { "given" } else { "not given" }
            ));
        }
        let [ours, theirs] =
            [self, other].map(|side| serde_json::to_value(side).unwrap_or_default());
        first_difference("", &ours, &theirs)
    }
}

fn first_difference(path: &str, a: &serde_json::Value, b: &serde_json::Value) -> Option<String> {
    use serde_json::Value::{Array, Object};
    match (a, b) {
        _ if a == b => None,
        (Object(fields), Object(others)) if fields.keys().eq(others.keys()) => fields
            .keys()
            .find_map(|key| first_difference(&format!("{path}.{key}"), &a[key], &b[key])),
        (Array(items), Array(others)) if items.len() == others.len() => (0..items.len())
            .find_map(|i| first_difference(&format!("{path}.{}", i + 1), &a[i], &b[i])),
        _ => Some(format!("{} is {a}, not {b}", path.trim_start_matches('.'))),
    }
}
