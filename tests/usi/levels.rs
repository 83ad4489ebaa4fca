//! Playing below full strength.

use hisshi::board::{Color, Position};

use super::*;

/// How many of `games` `level` wins against `other`, or else against random moves.
fn wins(level: u8, other: Option<u8>, games: usize) -> usize {
    let (mut gui, mut random) = (Gui::new(), fastrand::Rng::with_seed(1));
    let mut is_won = |number: usize| {
        let (us, mut game) = (Color::ALL[number % 2], Game::new(Position::start()));
        gui.set("BookSeed", &(number + 1).to_string());
        gui.send("usinewgame");
        while game.outcome().is_none() && game.moves().len() < 300 {
            let is_ours = game.position().turn() == us;
            let mv = match if is_ours { Some(level) } else { other } {
                Some(level) => {
                    gui.set("SkillLevel", &level.to_string());
                    let best = gui.search(&game.to_string(), "nodes 9999").best;
                    let Ok(mv) = best.parse() else { return is_ours == (best == "win") };
                    mv
                }
                None => random.choice(game.position().legal_moves().to_vec()).unwrap(),
            };
            game.play(mv).unwrap();
        }
        game.outcome().is_some_and(|outcome| outcome.winner() == Some(us))
    };
    (0..games).filter(|&number| is_won(number)).count()
}

#[test]
fn the_lowest_level_beats_random_moves_and_loses_to_a_higher_one() {
    assert!(wins(1, None, 12) >= 10);
    assert!(wins(8, Some(1), 12) >= 10);
}

/// Where the shortlist grows, a blurred glance can undo what reading gains.
#[test]
fn each_low_level_beats_the_one_below() {
    for level in 2..=7 {
        assert!(wins(level, Some(level - 1), 40) > 20, "level {level}");
    }
}

#[test]
fn a_beginner_varies_and_still_mates_and_analysis_ignores_the_level() {
    let mut gui = Gui::new();
    let answer = gui.answer("setoption name SkillLevel value 1");
    assert_eq!(answer, ["info string SkillLevel 1 is called 15 kyu"]);
    let mut moves = std::collections::HashSet::new();
    for seed in 1..20 {
        gui.set("BookSeed", &seed.to_string());
        moves.insert(gui.search("startpos", "byoyomi 60000").best);
        assert_eq!(gui.search("sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "depth 3").best, "G*5b");
    }
    assert!(moves.len() > 4, "{moves:?}");
    gui.send("position startpos\ngo infinite depth 9");
    gui.read_to("info depth 9");
}

#[test]
fn a_level_takes_the_minimum_thinking_time_where_the_clock_allows() {
    let mut gui = Gui::new();
    gui.set("SkillLevel", "5");
    gui.set("MinimumThinkingTime", "300");
    let started = std::time::Instant::now();
    gui.search("startpos", "btime 600000 wtime 600000");
    assert!(started.elapsed() >= Duration::from_millis(300));

    // A short clock, a stop and a forced move each cut the wait short.
    gui.set("MinimumThinkingTime", "100000");
    gui.search("startpos", "byoyomi 100");
    gui.search("startpos", "byoyomi 600000\nstop");
    gui.search("sfen 8k/9/7G1/9/9/9/9/9/K8 w - 1", "byoyomi 600000");
    assert!(started.elapsed() < Duration::from_secs(100));
}

#[test]
fn a_level_that_overlooks_the_defence_claims_no_loss() {
    let (mut gui, mut overlooked) = (Gui::new(), 0);
    gui.set("EvalFile", "<material>");
    gui.set("SkillLevel", "1");
    for seed in 1..20 {
        gui.set("BookSeed", &seed.to_string());
        let outcome = gui.search("sfen 4k4/9/7b1/9/9/9/4p4/7R1/4K4 b GSNLg 1", "depth 3");
        assert_ne!(outcome.last().score, "mate -2");
        overlooked += usize::from(outcome.last().score == "mate -2 lowerbound");
    }
    assert!(overlooked > 0);
}

#[test]
fn a_level_resigns_a_plain_mate_unless_it_is_told_to_play_on() {
    let mut gui = Gui::new();
    for (level, resigns, best) in
        [("5", "true", "resign"), ("5", "false", "1a2a"), ("23", "true", "1a2a")]
    {
        gui.set("SkillLevel", level);
        gui.set("SkillResigns", resigns);
        assert_eq!(gui.search("sfen 8k/9/7G1/9/9/9/9/9/K8 w G 1", "depth 5").best, best);
    }
}
