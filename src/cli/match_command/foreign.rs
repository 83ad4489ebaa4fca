//! Flags of fastchess, cutechess and shogitest that `hisshi match` does not have. One that cannot
//! change the games or lose a file is passed over; any other is refused, with what to do instead.

use anyhow::{Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

/// What these ask for is always so, or concerns only the other runner's own output.
const HARMLESS: [&str; 13] = [
    "repeat",
    "recover",
    "testEnv",
    "site",
    "report",
    "output",
    "resultformat",
    "scoreinterval",
    "outcomeinterval",
    "autosaveinterval",
    "force-concurrency",
    "show-latency",
    "wait",
];

const REFUSED: [(&[&str], &str); 8] = [
    (&["pgnout", "epdout"], "use -csaout FILE, as shogi records are not PGN"),
    (&["config"], "use -state FILE to save and resume a match"),
    (&["log", "debug"], "use -state FILE, which keeps each game and the cause of each forfeit"),
    (&["quick"], "use -engine cmd=PATH for each engine, and -each tc=10+0.1"),
    (&["noswap", "reverse"], "leave it out, as every opening is played with both colours"),
    (&["use-affinity"], "start the match under taskset or numactl"),
    (&["startup-ms", "ucinewgame-ms", "ping-ms"], "use -each timeout=SEC"),
    (&["tb", "tbpieces", "tbignore50", "tbadjudicate"], "leave it out, as shogi has no tablebases"),
];

/// The first refused flag that was given, with its advice.
pub struct ForeignFlags(Option<(&'static str, &'static str)>);

fn refused() -> impl Iterator<Item = (&'static str, &'static str)> {
    REFUSED.into_iter().flat_map(|(flags, advice)| flags.iter().map(move |&flag| (flag, advice)))
}

impl ForeignFlags {
    pub fn check(&self) -> Result<()> {
        match self.0 {
            Some((flag, advice)) => bail!("there is no -{flag}: {advice}"),
            None => Ok(()),
        }
    }
}

impl clap::Args for ForeignFlags {
    fn augment_args(command: Command) -> Command {
        let flags = HARMLESS.into_iter().chain(refused().map(|(flag, _)| flag));
        let hidden = |flag| Arg::new(flag).long(flag).num_args(0..).action(ArgAction::Append);
        command.args(flags.map(|flag| hidden(flag).hide(true)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ForeignFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(refused().find(|(flag, _)| matches.contains_id(flag))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
