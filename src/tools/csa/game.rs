//! Playing one game, from `START` to the result. The server is the referee and the timekeeper.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};

use super::connection::{Connection, Input};
use super::recorder::Recorder;
use super::stop::StopFile;
use super::summary::{self, ServerGame};
use super::verdict::{Reason, Verdict};
use super::{Log, Player};
use crate::board::Move;
use crate::engine::Decision;
use crate::formats::record::csa::{evaluation_text, move_text};
use crate::formats::record::{Ending, Evaluation};

/// What the game is waiting for.
enum Awaited {
    Decision,
    /// The server's copy of our move, which says what it cost.
    Echo(SentMove),
    Opponent,
    /// Only the result can follow. If it does not, this is what went wrong.
    Result(Option<Error>),
}

struct SentMove {
    text: String,
    evaluation: Option<Evaluation>,
    ponder_move: Option<Move>,
    /// What to charge if the echo is lost.
    estimate: u32,
}

pub struct GameContext<'a, 'b> {
    pub state: &'a mut ServerGame,
    pub connection: &'a mut Connection<'b>,
    pub player: &'a mut Player,
    pub recorder: &'a Recorder,
    pub stop: &'a StopFile,
    pub log: Log<'a>,
    /// Whether moves carry floodgate's evaluation comments.
    pub comments: bool,
}

impl GameContext<'_, '_> {
    /// `early_line` is a line of the game that has been read already.
    pub fn play(self, early_line: Option<String>) -> Result<Verdict> {
        let mut play = GameInProgress {
            context: self,
            awaited: Awaited::Opponent,
            turn_began: Instant::now(),
            deadline: None,
            reason: None,
        };
        let verdict = play.run(early_line);
        play.context.player.stop();
        verdict.map_err(|error| match play.awaited {
            Awaited::Result(Some(fault)) => fault,
            _ => error,
        })
    }
}

struct GameInProgress<'a, 'b> {
    context: GameContext<'a, 'b>,
    awaited: Awaited,
    turn_began: Instant,
    /// When the server must have spoken, if only to call a loss on time.
    deadline: Option<Instant>,
    reason: Option<Reason>,
}

impl GameInProgress<'_, '_> {
    fn run(&mut self, mut early_line: Option<String>) -> Result<Verdict> {
        self.begin_turn();
        loop {
            let input = match early_line.take() {
                Some(line) => Input::Line(line),
                None => self.context.connection.receive(self.deadline)?,
            };
            match input {
                Input::Line(line) => {
                    if let Some(verdict) = self.handle_line(&line)? {
                        return Ok(verdict);
                    }
                }
                Input::Wake => {}
                Input::Silence => bail!("the server fell silent"),
            }
            if matches!(self.awaited, Awaited::Decision)
                && let Some((decision, evaluation)) = self.context.player.take_decision()
            {
                self.announce(decision, evaluation);
            }
            self.context.player.take_messages().iter().for_each(|text| self.context.log.say(text));
        }
    }

    fn begin_turn(&mut self) {
        let GameContext { state, connection, player, recorder, stop, log, .. } = &mut self.context;
        let turn = state.game.position().turn();
        let clock = &state.clocks[turn.index()];
        self.turn_began = Instant::now();
        self.deadline = clock.allowance().map(|allowance| connection.deadline(allowance));
        self.awaited = if turn == state.us { Awaited::Decision } else { Awaited::Opponent };
        // We think on even if the game is over by our rules: the server's may differ.
        if turn == state.us && player.think(&state.game, clock) {
            log.trace("Ponder hit");
        }
        recorder.save(state, Ending::Interrupted, "Unfinished");
        log.show(state);
        // Only so that the operator sees that the request has been noticed.
        stop.is_set(*log);
    }

    /// Lines that we do not know are passed over, as servers add their own.
    fn handle_line(&mut self, line: &str) -> Result<Option<Verdict>> {
        if let Some(reason) = Reason::parse(line) {
            self.reason = Some(reason);
            self.await_result(None);
        } else if line.starts_with(['+', '-']) {
            // The protocol passes on an illegal move before it calls the foul.
            if let Err(fault) = self.handle_move(line) {
                self.await_result(Some(fault.context("the server sent a bad move")));
            }
        } else if line == "#CHUDAN" {
            bail!("the server adjourned the game");
        } else if line == summary::BEGIN {
            bail!("the server offered another game before this one had a result");
        }
        Ok(Verdict::parse(line, self.context.state.us, self.reason))
    }

    fn handle_move(&mut self, line: &str) -> Result<()> {
        match std::mem::replace(&mut self.awaited, Awaited::Opponent) {
            Awaited::Opponent => self.context.state.play(line)?,
            Awaited::Echo(sent) if line.starts_with(&sent.text) => return self.confirm(line, sent),
            // An answer to our move shows that it was played, though its echo never came.
            Awaited::Echo(sent) => {
                let echo = format!("{},T{}", sent.text, sent.estimate);
                self.confirm(&echo, SentMove { ponder_move: None, ..sent })?;
                self.context.state.play(line)?;
            }
            Awaited::Decision => return Err(anyhow!("it is our turn")),
            ending @ Awaited::Result(_) => {
                self.awaited = ending;
                return Ok(());
            }
        }
        self.begin_turn();
        Ok(())
    }

    fn confirm(&mut self, echo: &str, sent: SentMove) -> Result<()> {
        let GameContext { state, player, .. } = &mut self.context;
        state.play(echo)?;
        if let Some(played) = state.moves.last_mut() {
            played.evaluation = sent.evaluation;
        }
        if let Some(ponder_move) = sent.ponder_move {
            player.ponder(&state.game, ponder_move, &state.clocks[state.us.index()]);
        }
        self.begin_turn();
        Ok(())
    }

    fn announce(&mut self, decision: Decision, evaluation: Option<Evaluation>) {
        let sent = match decision {
            Decision::Move { best, ponder } => self.send_move(best, ponder, evaluation),
            Decision::Resign => self.send_ending("%TORYO"),
            Decision::Declare => self.send_ending("%KACHI"),
        };
        // A server that has hung up may have sent its result first.
        if let Err(fault) = sent {
            self.await_result(Some(fault));
        }
    }

    fn send_move(
        &mut self,
        mv: Move,
        ponder_move: Option<Move>,
        evaluation: Option<Evaluation>,
    ) -> Result<()> {
        let GameContext { state, connection, comments, .. } = &mut self.context;
        let before = state.game.position();
        let text = move_text(before, mv);
        let shared = evaluation.as_ref().filter(|_| *comments);
        match shared.and_then(|evaluation| evaluation_text(before, mv, evaluation)) {
            Some(comment) => connection.send(&format!("{text},'* {comment}"))?,
            None => connection.send(&text)?,
        }
        let estimate = state.clocks[state.us.index()].estimate(self.turn_began.elapsed());
        // If the echo is lost, the next line comes only once the opponent has thought.
        let reply_time = state.clocks[(!state.us).index()].allowance();
        self.deadline = self.deadline.zip(reply_time).map(|(deadline, time)| deadline + time);
        self.awaited = Awaited::Echo(SentMove { text, evaluation, ponder_move, estimate });
        Ok(())
    }

    fn send_ending(&mut self, word: &str) -> Result<()> {
        self.context.connection.send(word)?;
        self.await_result(None);
        Ok(())
    }

    fn await_result(&mut self, fault: Option<Error>) {
        if !matches!(self.awaited, Awaited::Result(_)) {
            self.context.player.stop();
            self.deadline = Some(self.context.connection.deadline(Duration::ZERO));
            self.awaited = Awaited::Result(fault);
        }
    }
}
