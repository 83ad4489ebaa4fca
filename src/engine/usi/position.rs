//! The arguments of `position`.

use anyhow::{Context, Result};

use crate::board::{Game, ParseGameError};

/// How GUIs and engines write a pass, which analysis uses to see what the opponent threatens.
const PASSES: [&str; 3] = ["pass", "0000", "null"];

/// As parsing a [`Game`], with passes. No repetition reaches across one, so the game starts there.
pub fn parse(text: &str) -> Result<Game> {
    let mut words = text.split_whitespace();
    let start: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
    let mut game: Game = start.join(" ").parse()?;
    for (number, word) in (1..).zip(words) {
        if PASSES.contains(&word) {
            let refusal = || format!("move {number}, a pass, is illegal: the king is in check");
            game = Game::new(game.position().pass().with_context(refusal)?);
        } else {
            let mv = word.parse().map_err(|cause| ParseGameError::Notation { number, cause })?;
            game.play(mv).map_err(|rule| ParseGameError::Illegal { number, mv, rule })?;
        }
    }
    Ok(game)
}
