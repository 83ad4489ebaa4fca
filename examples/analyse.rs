//! Prints the three best moves of a position, with their scores and lines.
//!
//! `cargo run --release --example analyse "startpos moves 7g7f"`

use std::error::Error;
use std::time::Duration;

use hisshi::board::{Game, Move};
use hisshi::engine::{Engine, EngineOption, Limits};

fn main() -> Result<(), Box<dyn Error>> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or("startpos").parse()?;
    // `analyse` returns its lines, so nothing needs to listen for events.
    let mut engine = Engine::new(drop);
    engine.set(EngineOption::MultiPv(3))?;

    let mut limits = Limits::default();
    limits.move_time = Some(Duration::from_secs(1));
    for line in engine.analyse(&game, limits)? {
        let score = match line.score.mate_plies() {
            Some(plies) => format!("mate {plies}"),
            None => format!("{:+}", line.score.centipawns()),
        };
        let moves: Vec<_> = line.pv.iter().map(Move::to_string).collect();
        println!("{}. {score} at depth {}: {}", line.rank, line.depth, moves.join(" "));
    }
    Ok(())
}
