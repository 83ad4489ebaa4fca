//! Playing games in a row: logging in, agreeing to a game, and trying again when that fails.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, bail};

use super::connection::{Connection, Input};
use super::game::GameContext;
use super::recorder::{Recorder, record};
use super::stop::StopFile;
use super::summary::{self, ServerGame};
use super::verdict::Reason;
use super::{Log, Player, Server};
use crate::formats::record::Ending;
use crate::formats::record::csa::record_text;

const MAX_RETRY_DELAY: Duration = Duration::from_secs(300);
/// After a game shogi-server may neither answer `LOGOUT` nor hang up.
const LOGOUT_PATIENCE: Duration = Duration::from_secs(2);

/// How to go on after attempts that end with no result.
#[derive(Clone, Copy)]
pub struct Retry {
    /// The most retries in a row.
    pub limit: u32,
    pub first_delay: Duration,
}

impl Retry {
    /// The wait before another attempt, if one is left after this many retries.
    fn delay(self, retries: u32) -> Option<Duration> {
        let doubled = self.first_delay.saturating_mul(2_u32.saturating_pow(retries));
        (retries < self.limit).then(|| doubled.min(MAX_RETRY_DELAY.max(self.first_delay)))
    }
}

/// Why an attempt gave no result.
enum Failure {
    Temporary(Error),
    /// Trying again would not help.
    Permanent(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Temporary(error)
    }
}

pub struct Client<'a> {
    pub server: &'a Server,
    pub log: Log<'a>,
    pub player: Player,
    pub retry: Retry,
    /// The folder for records.
    pub records: PathBuf,
    /// Whether moves carry floodgate's evaluation comments.
    pub comments: bool,
}

impl Client<'_> {
    /// Plays until `games` games have a result, or the operator asks for no more.
    pub fn run(mut self, games: u32) -> Result<()> {
        Recorder::check(&self.records)?;
        let (mut is_known, log) = (false, self.log);
        let stop = StopFile::in_folder(&self.records, log);
        for _ in (0..games).take_while(|_| !stop.is_set(log)) {
            let played = self.play_with_retries(&mut is_known, &stop);
            played.map_err(|error| anyhow!(self.log.clean(&format!("{error:#}"))))?;
        }
        Ok(())
    }

    fn play_with_retries(&mut self, is_known: &mut bool, stop: &StopFile) -> Result<()> {
        let mut retries = 0;
        while !stop.is_set(self.log) {
            let began = Instant::now();
            let error = match self.attempt(is_known, stop) {
                Ok(()) => return Ok(()),
                Err(Failure::Permanent(error)) => return Err(error),
                Err(Failure::Temporary(error)) => error,
            };
            // A connection that lasted was sound, and its loss starts a new run of failures.
            if began.elapsed() > MAX_RETRY_DELAY + self.server.timeout {
                retries = 0;
            }
            let Some(delay) = self.retry.delay(retries) else {
                return Err(error.context(format!("giving up after {retries} retries")));
            };
            self.log.say(&format!("Trying again in {} s: {error:#}", delay.as_secs_f64()));
            stop.sleep(delay, self.log);
            retries += 1;
        }
        Ok(())
    }

    /// Each game has a connection of its own, as shogi-server pairs a login only once.
    /// `is_known` is whether the server has ever accepted our login.
    fn attempt(&mut self, is_known: &mut bool, stop: &StopFile) -> Result<(), Failure> {
        let mut connection = Connection::open(self.server, self.log)?;
        if !self.log_in(&mut connection)? {
            // A known player is refused for as long as the server thinks it is still in a game.
            let failure = if *is_known { Failure::Temporary } else { Failure::Permanent };
            return Err(failure(anyhow!("the server refused the name or the password")));
        }
        *is_known = true;
        if let Some(mut game) = self.await_offer(&mut connection, stop)? {
            let early_line = await_start(&mut connection)?;
            self.play(&mut connection, &mut game, early_line, stop)?;
        }
        log_out(&mut connection);
        Ok(())
    }

    /// Says whether the server accepted. Its words are never quoted: they may repeat the password.
    fn log_in(&self, connection: &mut Connection) -> Result<bool> {
        connection.send(&self.log.login.command())?;
        let deadline = connection.deadline(Duration::ZERO);
        loop {
            let line = connection.line(Some(deadline), "an answer to LOGIN")?;
            if let Some(answer) = line.strip_prefix("LOGIN:") {
                return Ok(answer.ends_with(" OK"));
            }
        }
    }

    /// Waits for a summary, unless the operator ends the wait, and agrees to it if we can play it.
    fn await_offer(
        &mut self,
        connection: &mut Connection,
        stop: &StopFile,
    ) -> Result<Option<ServerGame>> {
        self.log.say(&format!("Logged in as {}; waiting for a game", self.log.login.name()));
        loop {
            let input = connection.receive(Some(Instant::now() + StopFile::INTERVAL));
            if stop.is_set(self.log) {
                return Ok(None);
            }
            let Input::Line(line) = input.context("waiting for a game")? else { continue };
            match line.as_str() {
                summary::BEGIN => break,
                summary::END => bail!("a game summary came without its first line"),
                // This is how shogi-server explains why no game will come.
                line => self.log.say(&format!("The server says: {line}")),
            }
        }
        let deadline = connection.deadline(Duration::ZERO);
        let lines = summary::collect(|| connection.line(Some(deadline), "the summary's end"))?;
        let offer = summary::parse(&lines).and_then(|game| {
            self.player.new_game(&game, connection.waker())?;
            Ok(game)
        });
        let answered = connection.send(if offer.is_ok() { "AGREE" } else { "REJECT" });
        let game = offer.context("rejected a game summary")?;
        answered.map(|()| Some(game))
    }

    fn play(
        &mut self,
        connection: &mut Connection,
        state: &mut ServerGame,
        early_line: Option<String>,
        stop: &StopFile,
    ) -> Result<(), Failure> {
        let [black, white] = &state.names;
        self.log.say(&format!("Playing {} in {} ({black} vs {white})", state.us, state.id));
        let recorder = Recorder::create(&self.records, state).map_err(Failure::Permanent)?;
        let Self { player, log, comments, .. } = self;
        let context = GameContext {
            state,
            connection,
            player,
            recorder: &recorder,
            stop,
            log: *log,
            comments: *comments,
        };
        let verdict = context.play(early_line);
        let (ending, result) = match &verdict {
            Ok(verdict) => (verdict.ending(state.game.position().turn()), verdict.summary()),
            Err(error) => (Ending::Interrupted, log.clean(&format!("Unfinished: {error:#}"))),
        };
        recorder.save(state, ending, &result);
        log.say(&format!("After {} moves: {result}", state.moves.len()));
        match recorder.finish() {
            Ok(path) => log.say(&format!("Saved {}", path.display())),
            // The next game will not wait for the disk.
            Err(error) => {
                log.say(&format!("Warning: {error:#}; the record follows"));
                record_text(&record(state, ending, &result)).lines().for_each(|line| log.say(line));
            }
        }
        Ok(verdict.map(drop)?)
    }
}

/// Waits, for as long as the opponent takes to agree. If `START` is lost, a line of the game
/// shows as well that it has begun, and is given back.
fn await_start(connection: &mut Connection) -> Result<Option<String>> {
    loop {
        let line = connection.line(None, "the start of the game")?;
        if line.starts_with("START") {
            return Ok(None);
        } else if line.starts_with(['+', '-']) || Reason::parse(&line).is_some() {
            return Ok(Some(line));
        } else if line.starts_with("REJECT") || line == summary::BEGIN {
            bail!("the game was called off before it began");
        }
    }
}

/// The game is over and saved, so nothing that fails here matters.
fn log_out(connection: &mut Connection) {
    let deadline = Some(Instant::now() + LOGOUT_PATIENCE);
    if connection.send("LOGOUT").is_ok() {
        while connection.line(deadline, "LOGOUT").is_ok_and(|line| !line.starts_with("LOGOUT")) {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_a_ceiling() {
        let retry = Retry { limit: 100, first_delay: Duration::from_secs(10) };
        let delays = [0, 1, 4, 5, 99, 100].map(|retries| retry.delay(retries).map(|d| d.as_secs()));
        assert_eq!(delays, [Some(10), Some(20), Some(160), Some(300), Some(300), None]);
    }
}
