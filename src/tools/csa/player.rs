//! The engine, as a game on a server needs it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::clock::Clock;
use super::connection::Waker;
use super::summary::ServerGame;
use crate::board::{Game, Move};
use crate::engine::{self, Candidate, Decision, Engine, Event, Limits, PvLine};
use crate::formats::record::{Evaluation, MATE_SCORE};
use crate::util::workers::lock;

const MOVE_TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(10);
/// The engine's own margins suit a pipe. On a network one lost packet can cost most of a second.
const NETWORK_DEFAULTS: [(&str, &str); 2] = [("NetworkDelay", "120"), ("NetworkDelay2", "1000")];
/// The options that we set, each with what decides it.
const OWN_OPTIONS: [(&str, &str); 3] = [
    ("USI_Ponder", "--ponder"),
    ("MaxMovesToDraw", "the server's Max_Moves"),
    ("RoundUpToFullSecond", "the server's clock"),
];

/// What the engine's thread leaves for ours. It never waits for us, so `stop` cannot deadlock.
#[derive(Default)]
struct Mailbox {
    /// The best move so far, and its evaluation.
    best: Option<(Move, Evaluation)>,
    decision: Option<Decision>,
    messages: Vec<String>,
    waker: Option<Waker>,
}

impl Mailbox {
    fn post(&mut self, event: Event) {
        match event {
            Event::Line(line) if line.rank == 1 => self.best = Some((line.pv[0], evaluation(line))),
            Event::Candidate(Candidate { rank: 1, centipawns, pv, .. }) => {
                let (line, nodes) = (pv[1..].to_vec(), Some(0));
                self.best =
                    Some((pv[0], Evaluation { score: centipawns, line, nodes, depth: None }));
            }
            Event::Line(_) | Event::Candidate(_) => {}
            Event::Message(text) => self.messages.push(text),
            Event::Decision(decision) => {
                self.decision = Some(decision);
                self.waker.iter().for_each(Waker::wake);
            }
        }
    }
}

pub struct Player {
    engine: Engine,
    mailbox: Arc<Mutex<Mailbox>>,
    ponders: bool,
    /// The opponent's move that the running search assumes.
    ponder_move: Option<Move>,
}

impl Player {
    /// Sets the options and loads what they name, so that a mistake shows before any game.
    pub fn new(options: &[(String, String)], ponders: bool) -> Result<Self> {
        let mailbox = Arc::<Mutex<Mailbox>>::default();
        let for_engine = Arc::clone(&mailbox);
        let mut engine = Engine::new(move |event| lock(&for_engine).post(event));
        engine.set_option("USI_Ponder", &ponders.to_string())?;
        NETWORK_DEFAULTS.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        for (name, value) in options {
            for (own, source) in OWN_OPTIONS {
                ensure!(!own.eq_ignore_ascii_case(name), "the option {own} is set by {source}");
            }
            engine.set_option(name, value).context("--option")?;
        }
        engine.load()?;
        Ok(Self { engine, mailbox, ponders, ponder_move: None })
    }

    /// `waker` is used whenever a decision is ready.
    pub(super) fn new_game(&mut self, summary: &ServerGame, waker: Waker) -> Result<()> {
        let move_limit = summary.game.rules.move_limit.unwrap_or(0);
        let fractions_are_free = summary.clocks[summary.us.index()].drops_fractions();
        self.engine.set_option("MaxMovesToDraw", &move_limit.to_string())?;
        self.engine.set_option("RoundUpToFullSecond", &fractions_are_free.to_string())?;
        self.engine.load()?;
        self.engine.new_game();
        lock(&self.mailbox).waker = Some(waker);
        Ok(())
    }

    /// Starts on our move, and says whether pondering had already done so.
    pub(super) fn think(&mut self, game: &Game, clock: &Clock) -> bool {
        let is_hit = self
            .ponder_move
            .take()
            .is_some_and(|ponder_move| game.moves().last() == Some(&ponder_move));
        if is_hit {
            self.engine.ponder_hit(None);
        } else {
            self.stop();
            self.engine.go(game, limits(clock));
        }
        is_hit
    }

    /// Thinks about the position after `ponder_move`, if we ponder and the game would go on there.
    pub(super) fn ponder(&mut self, game: &Game, ponder_move: Move, clock: &Clock) {
        let mut game = game.clone();
        if self.ponders && game.play(ponder_move).is_ok() && game.outcome().is_none() {
            self.engine.go(&game, Limits { ponder: true, ..limits(clock) });
            self.ponder_move = Some(ponder_move);
        }
    }

    /// Ends any search, and forgets what it found.
    pub(super) fn stop(&mut self) {
        self.engine.stop();
        self.ponder_move = None;
        self.take_decision();
    }

    /// The search's decision once it has one, with its evaluation if it is a move.
    pub(super) fn take_decision(&mut self) -> Option<(Decision, Option<Evaluation>)> {
        let mut mailbox = lock(&self.mailbox);
        let decision = mailbox.decision.take()?;
        let is_played = |mv| matches!(decision, Decision::Move { best, .. } if best == mv);
        let best = mailbox.best.take().filter(|&(mv, _)| is_played(mv));
        Some((decision, best.map(|(_, evaluation)| evaluation)))
    }

    pub(super) fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut lock(&self.mailbox).messages)
    }
}

fn limits(clock: &Clock) -> Limits {
    if clock.allowance().is_none() {
        return Limits { move_time: Some(MOVE_TIME_WITHOUT_CLOCK), ..Limits::default() };
    }
    let (remaining, increment, byoyomi) = (clock.spendable(), clock.increment(), clock.byoyomi());
    Limits { clock: Some(engine::Clock { remaining, increment, byoyomi }), ..Limits::default() }
}

fn evaluation(line: PvLine) -> Evaluation {
    let centipawns = line.score.centipawns();
    let is_mate = line.score.mate_plies().is_some();
    Evaluation {
        score: if is_mate { MATE_SCORE * centipawns.signum() } else { centipawns },
        line: line.pv.into_iter().skip(1).collect(),
        nodes: Some(line.nodes),
        depth: Some(line.depth),
    }
}
