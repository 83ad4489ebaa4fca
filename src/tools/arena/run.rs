//! Running a match: workers play games, and one thread saves and counts them.

use std::collections::HashSet;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Error, Result, bail, ensure};
use rayon::prelude::*;

use super::csa_file::CsaFile;
use super::player::Player;
use super::referee::Referee;
use super::report::report;
use super::result::GameResult;
use super::schedule::Schedule;
use super::standings::Standings;
use super::state::{Journal, State};
use super::{Openings, Settings, Shard, Sprt};
use crate::formats::record::RECORDS;
use crate::formats::record::csa::GAME_SEPARATOR;
use crate::util::output::OutputFile;
use crate::util::workers::{lock, run_queue};

/// A match, and how to run it this time. All but `settings` and `openings` may change on resuming.
pub struct Match {
    pub settings: Settings,
    pub openings: Openings,
    /// `None` to play until the SPRT decides.
    pub rounds: Option<u32>,
    pub shard: Shard,
    pub concurrency: usize,
    pub sprt: Option<Sprt>,
    /// The games between two reports; 0 for only the last one.
    pub report_interval: u64,
    pub event: Option<String>,
    pub state: Option<PathBuf>,
    pub records: Option<PathBuf>,
}

impl Match {
    /// Plays the games that are not in the state file yet, telling `print` how it goes. Gives the
    /// first engine's losses, draws and wins.
    pub fn run(&self, print: &mut dyn FnMut(&str)) -> Result<[u64; 3]> {
        let entrants = &self.settings.engines;
        let schedule = schedule(&self.settings, self.sprt.as_ref())?;
        let (mut files, earlier) = Files::open(self)?;
        let mut standings = Standings::new(&schedule, &self.settings);
        earlier.iter().for_each(|result| standings.add(result));
        let done: HashSet<u64> = earlier.into_iter().map(|result| result.game.get()).collect();
        if !done.is_empty() {
            print(&format!("Resuming after {} games", done.len()));
        }
        let openings = self.openings.len();
        if let Some(rounds) = self.rounds.filter(|&rounds| rounds as usize > openings) {
            print(&format!(
                "Warning: {rounds} rounds share {openings} opening(s); repeated games make the error bars too narrow"
            ));
        }

        let is_decided = |standings: &Standings| {
            self.sprt.is_some_and(|sprt| sprt.verdict(standings.pairings[0].pairs).is_some())
        };
        let mut waiting = schedule
            .games(self.rounds.unwrap_or(u32::MAX), self.shard)
            .filter(|game| !done.contains(game))
            .peekable();
        // An engine that sits out the first game would show a bad option only later.
        if entrants.len() > 2 && waiting.peek().is_some() {
            for mut player in entrants.iter().map(|entrant| Player::new(entrant, &self.settings)) {
                player.start()?;
                player.quit();
            }
        }
        let stop = AtomicBool::new(is_decided(&standings));
        let is_stopped = || stop.load(Ordering::Relaxed);
        let waiting = waiting.filter_map(NonZeroU64::new).take_while(|_| !is_stopped());
        // An error ends the games in progress too, which the queue would wait for.
        let abort = |_: &Error| stop.store(true, Ordering::Relaxed);
        // The workers read the tuner's values from it.
        let standings = Mutex::new(standings);
        let lock_standings = || lock(&standings);
        let tuned_options = |pair| {
            self.settings.spsa.as_ref()?;
            Some(lock_standings().tuner.as_mut()?.options(pair))
        };
        let referee = Referee {
            tuned_options: &tuned_options,
            openings: &self.openings,
            adjudication: self.settings.adjudication,
            event: self.event.as_deref(),
            schedule: &schedule,
            stop: &stop,
        };
        let play = |players: &mut Vec<Player>, game| referee.play(game, players).inspect_err(abort);
        let receive = |result: Option<GameResult>| {
            let standings = &mut *lock_standings();
            let Some(mut result) = result.filter(|_| !is_decided(standings)) else {
                return Ok(());
            };
            files.save(&mut result).inspect_err(abort)?;
            // Reported only now, so that the final report is not printed twice.
            let games = standings.games();
            if games > done.len() as u64 && games.is_multiple_of(self.report_interval) {
                print(&format!("\n{}\n", report(standings, entrants, self.sprt.as_ref())));
            }
            standings.add(&result);
            let [black, white] =
                schedule.slot(result.game.get()).engines.map(|i| &entrants[i].name);
            print(&format!("Game {} ({black} vs {white}): {}", result.game, result.summary));
            if self.rounds.is_none() && result.game.get() == 2 * openings as u64 + 1 {
                print(
                    "Warning: the openings have run out; repeated games make the error bars too narrow",
                );
            }
            stop.fetch_or(is_decided(standings), Ordering::Relaxed);
            Ok(())
        };
        // Each worker keeps its engines running from one game to the next.
        let players =
            |_| entrants.iter().map(|entrant| Player::new(entrant, &self.settings)).collect();
        let mut workers: Vec<Vec<Player>> = (0..self.concurrency).map(players).collect();
        let outcome = run_queue(&mut workers, waiting, play, receive);
        workers.par_iter_mut().flatten().for_each(Player::quit);

        let standings = lock_standings();
        if standings.games() > 0 {
            print(&format!("\n{}", report(&standings, entrants, self.sprt.as_ref())));
        } else if outcome.is_ok() {
            print("This shard has no games: the match has fewer pairs than shards");
        }
        outcome.map(|()| standings.engines[0].tally.games)
    }
}

fn schedule(settings: &Settings, sprt: Option<&Sprt>) -> Result<Schedule> {
    ensure!(sprt.is_none() || settings.engines.len() <= 2, "an SPRT compares exactly two engines");
    Schedule::new(settings.tournament, settings.engines.len())
}

/// The files that a match writes.
struct Files {
    journal: Option<Journal>,
    records: Option<CsaFile>,
}

impl Files {
    /// Also gives the games that were played before.
    fn open(plan: &Match) -> Result<(Self, Vec<GameResult>)> {
        let opened = plan.state.as_deref().map(|path| Journal::open(path, &plan.settings));
        let (journal, games) = opened.transpose()?.unzip();
        let games = games.unwrap_or_default();
        let mut files =
            Self { journal, records: plan.records.as_deref().map(CsaFile::open).transpose()? };
        games.last().map(|last| files.write_record(last)).transpose()?;
        Ok((files, games))
    }

    /// The state goes first, and has the record too: a kill between the two writes loses nothing.
    fn save(&mut self, result: &mut GameResult) -> Result<()> {
        result.record_offset = self.records.as_mut().map(CsaFile::next_offset).transpose()?;
        if let Some(journal) = &mut self.journal {
            journal.append(result)?;
        }
        self.write_record(result)
    }

    fn write_record(&mut self, result: &GameResult) -> Result<()> {
        match (&mut self.records, result.record_offset) {
            (Some(records), Some(offset)) => records.complete(offset, &result.record),
            _ => Ok(()),
        }
    }
}

/// Joins the state files of one match into a report and, if asked, a new state and new records.
pub fn merge(
    inputs: &[PathBuf],
    sprt: Option<&Sprt>,
    state: Option<&Path>,
    records: Option<&Path>,
) -> Result<String> {
    for path in state.iter().chain(&records) {
        ensure!(!path.exists(), "{} exists, and a merge writes only new files", path.display());
    }
    let (mut settings, mut programs, mut games) = (None, None, Vec::new());
    for path in inputs {
        let part = State::read(path)?;
        let first: &Settings = settings.get_or_insert_with(|| part.settings.clone());
        if let Some(difference) = part.settings.difference(first) {
            bail!(
                "{} holds another match than {}: {difference}",
                path.display(),
                inputs[0].display()
            );
        }
        // Shards that had different builds leave none to hold a resumed match to.
        let known: &mut Vec<_> = programs.get_or_insert_with(|| part.programs.clone());
        if *known != part.programs {
            known.clear();
        }
        games.extend(part.games.into_iter().map(|game| GameResult { record_offset: None, ..game }));
    }
    let read = games.len();
    games.sort_by_key(|result| result.game);
    games.dedup_by_key(|result| result.game);
    let repeats = read - games.len();
    let gaps = games.last().map_or(0, |last| last.game.get() - games.len() as u64);
    let settings = settings.context("nothing to merge")?;
    let merged = State { settings, programs: programs.unwrap_or_default(), games };

    let schedule = schedule(&merged.settings, sprt)?;
    let mut standings = Standings::new(&schedule, &merged.settings);
    merged.games.iter().for_each(|result| standings.add(result));
    if let Some(path) = state {
        merged.write(path)?;
    }
    if let Some(path) = records {
        let texts: Vec<&str> = merged.games.iter().map(|result| result.record.as_str()).collect();
        OutputFile::claim(path, &RECORDS)?.write(texts.join(GAME_SEPARATOR).as_bytes())?;
    }

    let mut text = report(&standings, &merged.settings.engines, sprt);
    if repeats > 0 {
        text += &format!("\nWarning: {repeats} games were in more than one file, and count once");
    }
    if gaps > 0 {
        text += &format!("\nWarning: {gaps} games before the last one are missing");
    }
    Ok(text)
}
