//! Asking another USI engine for `go perft`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::board::{Move, Position, excerpt};
use crate::tools::usi_client::{Client, Fault, Launch};

/// Perft needs neither threads nor a table, and some engines take a gigabyte unless told.
const OPTIONS: [(&str, &str); 3] =
    [("Threads", "1"), ("USI_Hash", "16"), ("GenerateAllLegalMoves", "true")];

/// The least wait for `usiok` and `readyok`, which may follow the loading of a network.
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// The engine under test.
pub struct Peer {
    client: Client,
    name: String,
    timeout: Duration,
}

/// An engine's answer, as it gave it: moves may be illegal or repeated.
pub struct Divide {
    pub by_move: Vec<(Move, u64)>,
    pub total: u64,
}

impl Peer {
    pub fn start(launch: &Launch, timeout: Duration) -> Result<Self> {
        let mut client = Client::start(launch, timeout.max(START_TIMEOUT))?;
        let name =
            client.name().map_or_else(|| launch.program.display().to_string(), str::to_owned);
        for (option, value) in OPTIONS {
            if client.has_option(option) {
                client.set_option(option, value);
            }
        }
        let ready = client.wait_ready(timeout.max(START_TIMEOUT));
        ready.with_context(|| format!("no `readyok` came from {name}"))?;
        Ok(Self { client, name, timeout })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The engine's counts at `depth`, once it has played `moves` from `root`.
    pub fn divide(&mut self, root: &Position, moves: &[Move], depth: u32) -> Result<Divide> {
        let mut position = format!("position sfen {root}");
        if !moves.is_empty() {
            position += " moves";
            position.extend(moves.iter().map(|mv| format!(" {mv}")));
        }
        self.client.send(&position);
        self.client.send(&format!("go perft {depth}"));
        self.read_divide().with_context(|| {
            format!("{} gave no counts for `go perft {depth}` after `{position}`", self.name)
        })
    }

    fn read_divide(&mut self) -> Result<Divide> {
        let mut by_move = Vec::new();
        let mut deadline = Instant::now() + self.timeout;
        loop {
            let line = match self.client.read_line(deadline) {
                Err(Fault::Timeout) => bail!(
                    "neither a `MOVE: COUNT` nor a `Nodes searched: COUNT` line came in {:?} \
                     (--timeout sets the wait)",
                    self.timeout
                ),
                line => line?,
            };
            match parse_line(&line)? {
                Reply::Branch(mv, count) => {
                    by_move.push((mv, count));
                    deadline = Instant::now() + self.timeout;
                }
                Reply::Total(total) => {
                    ensure!(total == 0 || !by_move.is_empty(), "it printed no `MOVE: COUNT` lines");
                    return Ok(Divide { by_move, total });
                }
                Reply::Other => {}
            }
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Reply {
    Branch(Move, u64),
    Total(u64),
    Other,
}

fn parse_line(line: &str) -> Result<Reply> {
    ensure!(!line.starts_with("bestmove"), "it answered `bestmove`, so it has no `go perft`");
    let Some((label, value)) = line.split_once(':') else { return Ok(Reply::Other) };
    let label = label.trim();
    let count =
        || value.trim().parse().with_context(|| format!("{:?} has no count", excerpt(line)));
    if label.eq_ignore_ascii_case("Nodes searched") {
        return Ok(Reply::Total(count()?));
    }
    // To skip a move in another notation would be to report it as missing.
    let looks_like_move = (4..=5).contains(&label.len())
        && label.contains(|c: char| c.is_ascii_digit())
        && !label.contains(' ');
    Ok(if looks_like_move { Reply::Branch(label.parse()?, count()?) } else { Reply::Other })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_told_from_chatter() {
        let branch = |mv: &str, count| Reply::Branch(mv.parse().unwrap(), count);
        assert_eq!(parse_line("7g7f: 30").unwrap(), branch("7g7f", 30));
        assert_eq!(parse_line("8h2b+ : 0").unwrap(), branch("8h2b+", 0));
        assert_eq!(parse_line("Nodes searched: 900").unwrap(), Reply::Total(900));
        for line in ["Elapsed Time = 1 [ms]", "78000 NPS", "Time: 12", "info string Hash : 16"] {
            assert_eq!(parse_line(line).unwrap(), Reply::Other, "{line}");
        }
    }

    #[test]
    fn what_cannot_be_read_is_never_skipped() {
        for line in ["c3c4: 30", "P@e5: 1", "7g7f: many", "Nodes searched: -1", "bestmove 7g7f"] {
            assert!(parse_line(line).is_err(), "{line}");
        }
    }
}
