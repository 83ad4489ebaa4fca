//! The USI conversation with one engine.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Info;
use super::option::DeclaredOption;
use super::process::{Fault, Launch, Process};
use crate::util::text::one_line;

/// An engine that has answered `usi`. Dropping it kills the engine and whatever that started.
pub struct Client {
    process: Process,
    name: Option<String>,
    options: Vec<DeclaredOption>,
}

/// The answer to `go`, not yet checked against the rules.
#[derive(Debug)]
pub struct BestMove {
    /// A move in USI notation, `resign` or `win`, if the engine is sound.
    pub choice: String,
    pub ponder: Option<String>,
    pub info: Info,
    /// When the answer arrived.
    pub at: Instant,
}

impl Client {
    /// Starts an engine, and waits up to `timeout` for its `usiok`.
    pub fn start(launch: &Launch, timeout: Duration) -> Result<Self> {
        let start = || -> Result<Self> {
            let mut client = Self { process: Process::spawn(launch)?, name: None, options: vec![] };
            client.handshake(Instant::now() + timeout).context("no `usiok` came")?;
            client.options.extend(DeclaredOption::reserved());
            Ok(client)
        };
        start().with_context(|| format!("cannot start {}", launch.program.display()))
    }

    fn handshake(&mut self, deadline: Instant) -> Result<(), Fault> {
        self.send("usi");
        loop {
            let line = self.read_line(deadline)?;
            match line.split_whitespace().collect::<Vec<_>>().as_slice() {
                ["usiok"] => return Ok(()),
                ["id", "name", name @ ..] if !name.is_empty() => {
                    self.name = Some(one_line(&name.join(" ")));
                }
                ["option", "name", rest @ ..] => self.options.push(DeclaredOption::parse(rest)),
                _ => {}
            }
        }
    }

    /// What the engine said in `id name`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The option that has this name, in any case.
    pub fn option(&self, name: &str) -> Result<&DeclaredOption> {
        let found = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        found.with_context(|| format!("it has no option named {name}"))
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.option(name).is_ok()
    }

    /// Sets an option, unless the engine's declarations show that it would not obey.
    pub fn set_declared_option(&self, name: &str, value: &str) -> Result<()> {
        let option = self.option(name)?;
        self.set_option(&option.name, &option.spell(value)?);
        Ok(())
    }

    pub fn set_option(&self, name: &str, value: &str) {
        self.send(&format!("setoption name {name} value {value}"));
    }

    /// Sends `isready`, and waits up to `timeout` for `readyok`.
    pub fn wait_ready(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.send("isready");
        let deadline = Instant::now() + timeout;
        while self.read_line(deadline)? != "readyok" {}
        Ok(())
    }

    /// Sends one line without blocking. A dead engine is reported by the next read.
    pub fn send(&self, line: &str) {
        self.process.send(&[line]);
    }

    /// The next line that is not blank, trimmed, if it comes by `deadline`.
    pub fn read_line(&mut self, deadline: Instant) -> Result<String, Fault> {
        Ok(self.process.read(deadline)?.text)
    }

    /// Starts a search with a `position` line and a `go` line.
    pub fn go(&self, position: &str, go: &str) {
        self.process.collect_info();
        self.process.send(&[position, go]);
    }

    /// Waits for the answer to `go`.
    pub fn best_move(&mut self, deadline: Instant) -> Result<BestMove, Fault> {
        loop {
            let line = self.process.read(deadline)?;
            let mut words = line.text.split_whitespace();
            if words.next() == Some("bestmove") {
                let choice = words.next().unwrap_or_default().to_owned();
                let ponder = words.skip_while(|&word| word != "ponder").nth(1).map(str::to_owned);
                return Ok(BestMove {
                    choice,
                    ponder,
                    info: self.process.take_info(),
                    at: line.at,
                });
            }
        }
    }

    /// Sends `quit`, and gives the engine a moment to obey before it is killed.
    pub fn quit(mut self) {
        self.send("quit");
        self.process.await_exit();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    /// An engine that shakes hands, then runs `script` in the shell.
    fn engine(script: &str) -> Client {
        let hello = r"printf 'id name \217\253 1\r\noption name Skill Level type spin\nusiok\n'";
        let arguments = vec!["-c".to_owned(), format!("read -r _; {hello}; {script}")];
        Client::start(&Launch { program: "sh".into(), arguments, directory: None }, PATIENCE)
            .unwrap()
    }

    fn answer(script: &str) -> Result<BestMove, Fault> {
        let mut client = engine(&format!("read -r _; read -r _; {script}"));
        client.go("position startpos", "go");
        client.best_move(Instant::now() + PATIENCE)
    }

    #[test]
    fn the_handshake_gives_the_name_and_the_options() {
        let mut client = engine("cat");
        assert_eq!(client.name(), Some("将 1"));
        assert!(client.has_option("Skill Level") && !client.has_option("Skill"));
        client.set_option("Book", "a\nquit");
        let echo = client.read_line(Instant::now() + PATIENCE).unwrap();
        assert_eq!(echo, "setoption name Book value a quit");
    }

    #[test]
    fn a_search_gives_its_move_and_last_info() {
        let best = answer("echo info nodes 1; echo info nodes 2; echo bestmove 7g7f ponder 3c3d");
        let BestMove { choice, ponder, info, .. } = best.unwrap();
        assert_eq!((&*choice, ponder.as_deref(), info.nodes), ("7g7f", Some("3c3d"), Some(2)));
    }

    #[test]
    fn a_crash_names_its_status_and_last_words() {
        let fault = answer("echo no network >&2; exit 3").unwrap_err();
        assert_eq!(fault, Fault::Crash("exit status: 3; last on stderr: no network".to_owned()));
    }

    #[test]
    fn floods_are_cut_off() {
        let long = "x".repeat(1000);
        for script in
            [format!("yes info string {long}"), format!("yes {long}"), "yes | tr -d '\\n'".into()]
        {
            assert!(matches!(answer(&script), Err(Fault::Flood(_))), "{script}");
        }
    }

    #[test]
    fn an_engine_that_stops_reading_cannot_block_us() {
        let mut client = engine("sleep 600");
        client.send(&"x".repeat(1 << 20));
        assert_eq!(client.wait_ready(Duration::from_millis(20)), Err(Fault::Timeout));
    }

    #[test]
    fn dropping_a_client_kills_its_grandchildren() {
        let mut client = engine("sleep 600 & echo $!; wait");
        let deadline = Instant::now() + PATIENCE;
        let pid = client.read_line(deadline).unwrap();
        let is_alive = || {
            let ps = std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid]).output();
            ps.unwrap().stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
        };
        assert!(is_alive());
        drop(client);
        while is_alive() {
            assert!(Instant::now() < deadline, "process {pid} was left behind");
        }
    }
}
