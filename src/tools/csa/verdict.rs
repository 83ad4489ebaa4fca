//! How the server says that a game has ended: a line with the reason, then one with the result.

use crate::board::Color;
use crate::formats::record::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Resignation,
    Declaration,
    Time,
    IllegalMove,
    IllegalAction,
    PerpetualCheck,
    Repetition,
    MoveLimit,
}

impl Reason {
    pub fn parse(line: &str) -> Option<Self> {
        Some(match line {
            "#RESIGN" => Self::Resignation,
            "#JISHOGI" => Self::Declaration,
            "#TIME_UP" => Self::Time,
            "#ILLEGAL_MOVE" => Self::IllegalMove,
            "#ILLEGAL_ACTION" => Self::IllegalAction,
            "#OUTE_SENNICHITE" => Self::PerpetualCheck,
            "#SENNICHITE" => Self::Repetition,
            "#MAX_MOVES" => Self::MoveLimit,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Resignation => "resignation",
            Self::Declaration => "declaration",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::IllegalAction => "illegal action",
            Self::PerpetualCheck => "perpetual check",
            Self::Repetition => "repetition",
            Self::MoveLimit => "move limit",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    winner: Option<Color>,
    reason: Option<Reason>,
}

impl Verdict {
    /// Reads the result as it is told to the player `us`.
    pub fn parse(line: &str, us: Color, reason: Option<Reason>) -> Option<Self> {
        let winner = match line {
            "#WIN" => Some(us),
            "#LOSE" => Some(!us),
            "#DRAW" | "#CENSORED" => None,
            _ => return None,
        };
        Some(Self { winner, reason })
    }

    pub fn summary(self) -> String {
        let result = self.winner.map_or("Draw".to_owned(), |winner| format!("{winner} wins"));
        self.reason.map(|reason| format!("{result} by {}", reason.name())).unwrap_or(result)
    }

    /// Most endings name the winner only through the turn, and so fit only if the turn agrees.
    /// It need not: shogi-server reports a player who leaves out of turn as having resigned.
    pub fn ending(self, turn: Color) -> Ending {
        match (self.winner, self.reason) {
            (None, Some(Reason::Repetition)) => Ending::Repetition,
            (None, Some(Reason::MoveLimit)) => Ending::MoveLimit,
            (None, _) => Ending::Draw,
            (Some(winner), Some(Reason::Declaration)) if winner == turn => Ending::Declaration,
            (Some(winner), Some(Reason::Resignation)) if winner != turn => Ending::Resignation,
            (Some(winner), Some(Reason::Time)) if winner != turn => Ending::TimeUp,
            (Some(winner), Some(Reason::IllegalMove)) if winner != turn => Ending::IllegalMove,
            (Some(winner), _) => Ending::Foul(!winner),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Color::{Black, White};

    #[test]
    fn the_ending_names_the_winner_that_the_server_did() {
        for (reason, result, ending, summary) in [
            ("#RESIGN", "#LOSE", Ending::Resignation, "White wins by resignation"),
            ("#RESIGN", "#WIN", Ending::Foul(White), "Black wins by resignation"),
            ("#JISHOGI", "#WIN", Ending::Declaration, "Black wins by declaration"),
            ("#JISHOGI", "#DRAW", Ending::Draw, "Draw by declaration"),
            ("#TIME_UP", "#LOSE", Ending::TimeUp, "White wins by time"),
            ("#ILLEGAL_MOVE", "#LOSE", Ending::IllegalMove, "White wins by illegal move"),
            ("#OUTE_SENNICHITE", "#WIN", Ending::Foul(White), "Black wins by perpetual check"),
            ("#SENNICHITE", "#DRAW", Ending::Repetition, "Draw by repetition"),
            ("#MAX_MOVES", "#CENSORED", Ending::MoveLimit, "Draw by move limit"),
            ("#UNHEARD_OF", "#LOSE", Ending::Foul(Black), "White wins"),
        ] {
            let verdict = Verdict::parse(result, Black, Reason::parse(reason)).unwrap();
            assert_eq!((verdict.ending(Black), verdict.summary().as_str()), (ending, summary));
        }
    }
}
