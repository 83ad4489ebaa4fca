//! Whole games, as fast as they can be played, on 1 to 8 threads.

use fastrand::Rng;
use hisshi::board::{Handicap, Position};

use super::*;

const MAX_PLIES: usize = 320;

/// `Gui` checks every line and move, and the engine's own assertions are on.
fn play_game(gui: &mut Gui, random: &mut Rng) {
    let handicap = random.choice(Handicap::ALL).filter(|_| random.u8(..8) == 0);
    let mut game = Game::new(handicap.map_or(Position::start(), |handicap| handicap.position()));
    gui.set("MultiPV", if random.u8(..8) == 0 { "3" } else { "1" });
    gui.send("usinewgame");
    while game.outcome().is_none() && game.moves().len() < MAX_PLIES {
        let limits = match random.u16(..400) {
            // Enough for the mate solver to be asked.
            0 => "nodes 20000",
            1..20 => "btime 0 wtime 0 byoyomi 1",
            20..40 => "infinite\nstop",
            40..60 => "ponder btime 1 wtime 1\nponderhit",
            _ => "nodes 400",
        };
        let best = gui.search(&game.to_string(), limits).best;
        assert_ne!(best, "resign", "{game}");
        let Ok(best) = best.parse() else { break };
        let wandering = random.choice(game.position().legal_moves().to_vec());
        game.play(wandering.filter(|_| game.moves().len() < 8).unwrap_or(best)).unwrap();
    }
    gui.send("gameover draw");
}

fn resident_kilobytes(gui: &Gui) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", gui.engine.id())).ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

/// Gives the memory in use after each game, where the system tells it.
fn play_games(threads: u64, games: usize) -> Vec<u64> {
    let (mut gui, mut random) = (Gui::new(), Rng::with_seed(threads));
    gui.set("Threads", &threads.to_string());
    let play = |_| {
        play_game(&mut gui, &mut random);
        resident_kilobytes(&gui)
    };
    (0..games).filter_map(play).collect()
}

#[test]
fn a_game_is_played_out_on_each_number_of_threads() {
    (1..=8).for_each(|threads| _ = play_games(threads, 1));
}

#[test]
#[cfg(all(debug_assertions, target_os = "linux"))]
#[ignore = "it takes many minutes"]
fn ten_thousand_games_need_no_more_memory_than_the_first_half() {
    const GAMES_EACH: usize = 1250;
    for threads in 1..=8 {
        let memory = play_games(threads, GAMES_EACH);
        let (halfway, last) = (memory[GAMES_EACH / 2], memory[GAMES_EACH - 1]);
        println!("{threads} threads: {halfway} KB halfway, {last} KB at the end");
        // A stack is mapped as a search first goes so deep.
        assert!(last <= halfway + 512 * threads);
    }
}
