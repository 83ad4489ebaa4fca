//! Playing one game, and deciding how it ends.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::clock::Clock;
use super::player::{Forfeit, Player};
use super::result::{Cause, Effort, GameResult, Winner};
use super::schedule::Schedule;
use super::spsa::PairOptions;
use super::{Adjudication, Openings};
use crate::board::{Color, Game, Move, Outcome, excerpt};
use crate::formats::record::{
    EVENT, Ending, Evaluation, MATE_SCORE, Record, RecordedMove, Variation, csa,
};
use crate::tools::usi_client::Score;
use crate::util::text::one_line;

#[derive(Clone, Copy)]
pub struct Referee<'a> {
    /// The options that a tuner gives each engine for the pair with this number.
    pub tuned_options: &'a (dyn Fn(u64) -> Option<PairOptions> + Sync),
    pub openings: &'a Openings,
    pub adjudication: Adjudication,
    pub event: Option<&'a str>,
    pub schedule: &'a Schedule,
    /// Once set, games in progress are abandoned.
    pub stop: &'a AtomicBool,
}

impl Referee<'_> {
    /// Plays the game with this number, unless the match stops first.
    pub fn play(&self, number: NonZeroU64, players: &mut [Player]) -> Result<Option<GameResult>> {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        if is_stopped() {
            return Ok(None);
        }
        let slot = self.schedule.slot(number.get());
        // Idle engines would hold on to their memory.
        let idle =
            players.iter_mut().enumerate().filter(|(index, _)| !slot.engines.contains(index));
        idle.for_each(|(_, player)| player.quit());
        let mut players = players.get_disjoint_mut(slot.engines)?;
        players.iter_mut().try_for_each(|player| player.start())?;
        if let Some(options) = (self.tuned_options)(slot.pair) {
            for (player, engine) in players.iter_mut().zip(slot.engines) {
                player.set_options(&options[engine])?;
            }
        }

        let mut game =
            GameInProgress::new(self.openings.game(slot.round)?, players, self.adjudication);
        let mut progress = game.begin();
        let verdict = loop {
            match progress {
                Ok(()) if is_stopped() => return Ok(None),
                Ok(()) => progress = game.take_turn(),
                Err(verdict) => break verdict,
            }
        };
        Ok(Some(game.finish(number, &verdict, self.event.map(str::to_owned))))
    }
}

/// How a game ended.
struct Verdict {
    winner: Option<Color>,
    cause: Cause,
    detail: Option<String>,
}

impl Verdict {
    fn new(winner: Option<Color>, cause: Cause) -> Self {
        Self { winner, cause, detail: None }
    }

    fn forfeit(loser: Color, Forfeit { cause, detail }: Forfeit) -> Self {
        Self { winner: Some(!loser), cause, detail: Some(detail) }
    }

    fn of_outcome(outcome: Outcome) -> Self {
        let cause = match outcome {
            Outcome::Checkmate { .. } | Outcome::NoLegalMove { .. } => Cause::Mate,
            Outcome::PerpetualCheck { .. } => Cause::PerpetualCheck,
            Outcome::Try { .. } => Cause::Try,
            Outcome::Repetition => Cause::Repetition,
            Outcome::MoveLimit => Cause::MoveLimit,
        };
        Self::new(outcome.winner(), cause)
    }

    fn summary(&self) -> String {
        let result = self.winner.map_or("Draw".to_owned(), |winner| format!("{winner} wins"));
        let detail = self.detail.as_ref().map(|detail| format!(" ({})", one_line(detail)));
        format!("{result} by {}{}", self.cause.name(), detail.unwrap_or_default())
    }

    /// CSA has no word for some causes; they get one that names the same winner.
    fn ending(&self) -> Ending {
        match (self.cause, self.winner) {
            (Cause::Repetition, _) => Ending::Repetition,
            (Cause::MoveLimit, _) => Ending::MoveLimit,
            (_, None) => Ending::Draw,
            // Not `%TSUMI` for a mate: cshogi reads that as a draw.
            (Cause::Mate | Cause::Resignation | Cause::Adjudication | Cause::Try, _) => {
                Ending::Resignation
            }
            (Cause::Declaration, _) => Ending::Declaration,
            (Cause::IllegalMove, _) => Ending::IllegalMove,
            (Cause::Time, _) => Ending::TimeUp,
            (Cause::PerpetualCheck | Cause::Crash | Cause::Hang | Cause::Flood, Some(winner)) => {
                Ending::Foul(!winner)
            }
        }
    }
}

/// A game in progress. Arrays have Black first. Steps give `Err` once the game is over.
struct GameInProgress<'a, 'b> {
    game: Game,
    /// The game as a `position` command, which grows with it.
    position: String,
    players: [&'a mut Player<'b>; 2],
    clocks: [Clock; 2],
    effort: [Effort; 2],
    moves: Vec<RecordedMove>,
    adjudication: Adjudication,
    scores: Vec<Option<i32>>,
}

impl<'a, 'b> GameInProgress<'a, 'b> {
    fn new(game: Game, players: [&'a mut Player<'b>; 2], adjudication: Adjudication) -> Self {
        Self {
            position: format!("position {game}"),
            clocks: players
                .each_ref()
                .map(|player| Clock::new(player.entrant.time.unwrap_or_default())),
            effort: Default::default(),
            moves: RecordedMove::all_of(&game),
            scores: Vec::new(),
            game,
            players,
            adjudication,
        }
    }

    fn begin(&mut self) -> Result<(), Verdict> {
        Color::ALL.into_iter().try_for_each(|color| {
            self.players[color.index()]
                .new_game()
                .map_err(|forfeit| Verdict::forfeit(color, forfeit))
        })
    }

    fn take_turn(&mut self) -> Result<(), Verdict> {
        let before = *self.game.position();
        let (mover, side) = (before.turn(), before.turn().index());
        let answer = self.players[side].think(&self.position, self.clocks, side);
        let (best, used) = answer.map_err(|forfeit| Verdict::forfeit(mover, forfeit))?;
        self.clocks[side].charge(used);
        self.effort[side].add(Effort::of_move(used, &best.info));
        let score = best.info.score.map(centipawns);
        self.scores.push(score);

        let mv = self.judge(&best.choice)?;
        // The loser gives up instead of moving, so that the record can end as a resignation.
        if self.adjudication.is_lost(&self.scores) && self.game.outcome().is_none() {
            return Err(Verdict::new(Some(!mover), Cause::Adjudication));
        }
        let evaluation = score.map(|score| Evaluation {
            score,
            line: Vec::new(),
            nodes: best.info.nodes,
            depth: None,
        });
        self.moves.push(RecordedMove { evaluation, ..RecordedMove::new(mv, Some(used)) });
        self.position += if self.game.moves().len() == 1 { " moves " } else { " " };
        self.position += &mv.to_string();

        if let Some(outcome) = self.game.outcome() {
            return Err(Verdict::of_outcome(outcome));
        }
        if self.adjudication.is_draw(&self.scores, before.move_number() as usize) {
            return Err(Verdict::new(None, Cause::Adjudication));
        }
        self.start_pondering(side, best.ponder.as_deref());
        Ok(())
    }

    /// Plays what the side to move chose, if that is a legal move.
    fn judge(&mut self, choice: &str) -> Result<Move, Verdict> {
        let mover = self.game.position().turn();
        let illegal =
            |detail| Verdict::forfeit(mover, Forfeit { cause: Cause::IllegalMove, detail });
        match choice {
            "resign" => Err(Verdict::new(Some(!mover), Cause::Resignation)),
            "win" => Err(match self.game.position().declaration(self.game.rules.entering_king) {
                Ok(()) => Verdict::new(Some(mover), Cause::Declaration),
                Err(reason) => illegal(format!("a false declaration: {reason}")),
            }),
            _ => {
                let mv = choice
                    .parse()
                    .map_err(|_| illegal(format!("{:?} is not a move", excerpt(choice))))?;
                self.game.play(mv).map_err(|rule| illegal(format!("{mv}: {rule}")))?;
                Ok(mv)
            }
        }
    }

    /// A ponder move that is illegal, or that would leave no move to think about, is passed over.
    fn start_pondering(&mut self, side: usize, ponder_move: Option<&str>) {
        let ponder_move = ponder_move
            .filter(|_| self.players[side].entrant.ponder)
            .and_then(|ponder_move| ponder_move.parse().ok());
        let is_useful = |&ponder_move: &Move| {
            self.game.position().play(ponder_move).is_ok_and(|next| next.has_legal_move())
        };
        if let Some(ponder_move) = ponder_move.filter(is_useful) {
            self.players[side].ponder(
                format!("{} {ponder_move}", self.position),
                self.clocks,
                side,
            );
        }
    }

    fn finish(
        mut self,
        number: NonZeroU64,
        verdict: &Verdict,
        event: Option<String>,
    ) -> GameResult {
        let winner = verdict
            .winner
            .map_or(Winner::Neither, |color| [Winner::Black, Winner::White][color.index()]);
        for (player, half_points) in self.players.iter_mut().zip(winner.half_points()) {
            let forfeited = half_points == 0 && Cause::FORFEITS.contains(&verdict.cause);
            player.end_game(["lose", "draw", "win"][half_points], forfeited);
        }
        let summary = verdict.summary();
        let record = csa::record_text(&Record {
            names: self.players.map(|player| player.entrant.name.clone()),
            headers: Vec::from_iter(event.map(|event| (EVENT.to_owned(), event))),
            remarks: vec![format!("game: {number}"), format!("result: {summary}")],
            main: Variation::new(self.moves, Some(verdict.ending())),
            ..Record::new(self.game.positions()[0])
        });
        GameResult {
            game: number,
            winner,
            cause: verdict.cause,
            summary,
            effort: self.effort,
            record,
            record_offset: None,
        }
    }
}

fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => value,
        Score::Mate { winning: true } => MATE_SCORE,
        Score::Mate { winning: false } => -MATE_SCORE,
    }
}
