//! Who won, and how to say so.

use super::model::{Ending, Record};
use crate::board::{Color, Outcome};

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Checkmate { .. } | Outcome::NoLegalMove { .. } => Self::Mated,
            Outcome::PerpetualCheck { winner } => Self::Foul(!winner),
            Outcome::Try { .. } => Self::Try,
            Outcome::Repetition => Self::Repetition,
            Outcome::MoveLimit => Self::MoveLimit,
        }
    }
}

impl Ending {
    /// `turn` is the side to move after the last legal move.
    pub(crate) fn winner(self, turn: Color) -> Option<Color> {
        match self {
            Self::Resignation
            | Self::Mated
            | Self::Try
            | Self::TimeUp
            | Self::Disconnection
            | Self::IllegalMove => Some(!turn),
            Self::Declaration => Some(turn),
            Self::Foul(loser) | Self::Absence(loser) => Some(!loser),
            _ => None,
        }
    }

    /// Whether the game was only put aside, and could go on.
    pub(crate) fn is_pause(self) -> bool {
        matches!(
            self,
            Self::Interrupted | Self::Sealed | Self::TakeBack | Self::Error | Self::Other
        )
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Resignation => "resignation",
            Self::Mated => "checkmate",
            Self::Try => "try",
            Self::Declaration => "declaration",
            Self::TimeUp => "time forfeit",
            Self::Disconnection => "disconnection",
            Self::IllegalMove => "illegal move",
            Self::Foul(_) => "foul",
            Self::Absence(_) => "default",
            Self::Repetition => "repetition",
            Self::Impasse => "impasse",
            Self::MoveLimit => "move limit",
            Self::Draw => "agreement",
            Self::NoMate => "no mate",
            Self::Sealed => "adjournment",
            Self::Interrupted | Self::TakeBack | Self::Error | Self::Other => "interruption",
        }
    }
}

impl Record {
    /// Who won, by the record's ending or else by the rules.
    pub fn winner(&self) -> Option<Color> {
        let turn = self.start.turn();
        let turn = if self.main.plies().is_multiple_of(2) { turn } else { !turn };
        self.decisive_ending()?.winner(turn)
    }

    /// Whether the game has a result, by the record's ending or else by the rules.
    pub fn is_finished(&self) -> bool {
        self.decisive_ending().is_some()
    }

    fn decisive_ending(&self) -> Option<Ending> {
        let by_rules = || self.game().outcome().map(Ending::from);
        self.ending().filter(|ending| !ending.is_pause()).or_else(by_rules)
    }

    /// How the game stands, as in "Black wins by resignation after 57 moves".
    pub(crate) fn result(&self) -> String {
        let game = self.game();
        let verdict = match self.decisive_ending() {
            None => "Unfinished".to_owned(),
            Some(Ending::NoMate) => "No mate".to_owned(),
            Some(ending) => match ending.winner(game.position().turn()) {
                Some(winner) => format!("{winner} wins by {}", ending.name()),
                None => format!("Drawn by {}", ending.name()),
            },
        };
        let moves = game.moves().len();
        format!("{verdict} after {moves} move{}", if moves == 1 { "" } else { "s" })
    }
}
