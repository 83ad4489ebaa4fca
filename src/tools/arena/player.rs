//! One engine in a match: starting it, asking it for moves, and replacing it when it breaks.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::clock::Clock;
use super::result::Cause;
use super::{Entrant, Settings};
use crate::tools::usi_client::{BestMove, Client, Fault};

/// The wait for `bestmove` after `stop`, past which an engine has hung.
const STOP_GRACE: Duration = Duration::from_secs(2);

/// A loss by misbehaviour.
pub struct Forfeit {
    pub cause: Cause,
    pub detail: String,
}

impl From<Fault> for Forfeit {
    fn from(fault: Fault) -> Self {
        let (cause, detail) = match fault {
            Fault::Timeout => (Cause::Hang, "no answer".to_owned()),
            Fault::Crash(detail) => (Cause::Crash, detail),
            Fault::Flood(detail) => (Cause::Flood, detail),
        };
        Self { cause, detail }
    }
}

pub struct Player<'a> {
    pub entrant: &'a Entrant,
    settings: &'a Settings,
    client: Option<Client>,
    /// The `position` line that the engine is pondering on.
    pondering: Option<String>,
}

impl<'a> Player<'a> {
    pub fn new(entrant: &'a Entrant, settings: &'a Settings) -> Self {
        Self { entrant, settings, client: None, pondering: None }
    }

    fn timeout(&self) -> Duration {
        Duration::from_millis(self.entrant.timeout_ms.into())
    }

    fn client(&mut self) -> Result<&mut Client, Fault> {
        self.client.as_mut().ok_or_else(|| Fault::Crash("it is not running".to_owned()))
    }

    /// Starts the engine unless it is running. An engine that cannot start ends the match, as it
    /// would otherwise lose every game that is left.
    pub fn start(&mut self) -> Result<()> {
        if self.client.is_none() {
            self.client =
                Some(self.launch().with_context(|| format!("engine {}", self.entrant.name))?);
        }
        Ok(())
    }

    fn launch(&self) -> Result<Client> {
        let Entrant { options, ponder, .. } = self.entrant;
        let mut client = Client::start(&self.entrant.launch(), self.timeout())?;
        client.set_option("USI_Ponder", &ponder.to_string());
        // An engine that assumed other rules would declare falsely, or play for a win past the limit.
        for (name, value) in self.settings.rule_options() {
            if client.has_option(name)
                && !options.iter().any(|own| own.0.eq_ignore_ascii_case(name))
            {
                let remedy = || format!("the match's rules do not fit it; give it option.{name}");
                client.set_declared_option(name, &value).with_context(remedy)?;
            }
        }
        set_options(&client, options)?;
        if let Some(spsa) = &self.settings.spsa {
            spsa.check_against(&client).context("-spsa")?;
        }
        client.wait_ready(self.timeout()).context("no `readyok` came")?;
        Ok(client)
    }

    /// Changes options of the running engine, for the games from now on.
    pub fn set_options(&mut self, options: &[(String, String)]) -> Result<()> {
        set_options(self.client()?, options)
            .with_context(|| format!("engine {}", self.entrant.name))
    }

    pub fn new_game(&mut self) -> Result<(), Forfeit> {
        let timeout = self.timeout();
        let client = self.client()?;
        // Some engines clear their tables at `isready`, and others at `usinewgame`. Asking twice
        // would make the first kind do it twice, so the second kind does it on its own clock.
        client.wait_ready(timeout)?;
        client.send("usinewgame");
        Ok(())
    }

    /// Asks for a move, and says how long it took. `clocks` are Black's and White's.
    pub fn think(
        &mut self,
        position: &str,
        clocks: [Clock; 2],
        side: usize,
    ) -> Result<(BestMove, Duration), Forfeit> {
        let has_clock = self.entrant.time.is_some();
        let allowance = if has_clock { clocks[side].allowance() } else { self.timeout() };
        let go = format!("go{}", self.limits(clocks, side));
        let pondered = self.pondering.take();
        let client = self.client()?;
        let start = Instant::now();
        let deadline = start + allowance;
        let search = || {
            match pondered {
                Some(ponder_move) if ponder_move == position => client.send("ponderhit"),
                Some(_) => {
                    client.send("stop");
                    client.best_move(deadline)?;
                    client.go(position, &go);
                }
                None => client.go(position, &go),
            }
            client.best_move(deadline)
        };
        match search() {
            Ok(best) => {
                let used = best.at.saturating_duration_since(start);
                Ok((best, used))
            }
            Err(Fault::Timeout) if has_clock => {
                // Only an engine that still answers is merely slow.
                let late = stop(client)?.at.saturating_duration_since(start);
                let [used, allowed] = [late, allowance].map(|time| time.as_secs_f64() * 1e3);
                let detail = format!("answered after {used:.1} ms of {allowed:.1}");
                Err(Forfeit { cause: Cause::Time, detail })
            }
            Err(fault) => Err(fault.into()),
        }
    }

    pub fn ponder(&mut self, position: String, clocks: [Clock; 2], side: usize) {
        if let Some(client) = &self.client {
            client.go(&position, &format!("go ponder{}", self.limits(clocks, side)));
            self.pondering = Some(position);
        }
    }

    fn limits(&self, clocks: [Clock; 2], side: usize) -> String {
        let limits = [
            self.entrant.time.map(|_| format!(" {}", clocks[side].go_arguments(clocks))),
            self.entrant.nodes.map(|nodes| format!(" nodes {nodes}")),
            self.entrant.depth.map(|depth| format!(" depth {depth}")),
        ];
        limits.into_iter().flatten().collect()
    }

    /// Tells the engine its `result`, and keeps it for the next game only if it is sound.
    pub fn end_game(&mut self, result: &str, forfeited: bool) {
        let was_pondering = self.pondering.take().is_some();
        let Some(client) = &mut self.client else { return };
        let is_stuck = was_pondering && stop(client).is_err();
        client.send(&format!("gameover {result}"));
        if forfeited || is_stuck || self.entrant.restart {
            self.quit();
        }
    }

    pub fn quit(&mut self) {
        if let Some(client) = self.client.take() {
            client.quit();
        }
    }
}

/// An option that the engine ignored would quietly turn a test into a match of equals.
fn set_options(client: &Client, options: &[(String, String)]) -> Result<()> {
    options.iter().try_for_each(|(name, value)| client.set_declared_option(name, value))
}

fn stop(client: &mut Client) -> Result<BestMove, Fault> {
    client.send("stop");
    client.best_move(Instant::now() + STOP_GRACE)
}
