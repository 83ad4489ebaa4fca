//! The numbers that are worth tuning. Values are in evaluation units, where a pawn is 90.

use crate::engine::tunable::tunables;

/// How many of a node's moves that fail low get a malus.
pub const MAX_FAILED_MOVES: usize = 32;
/// How many losing captures a node keeps for after its quiet moves.
pub const MAX_BAD_CAPTURES: usize = 32;
/// Before each search the butterfly history loses this fraction.
pub const BUTTERFLY_FADE_DIVISOR: i16 = 4;
/// One update moves a correction by at most this fraction of its range.
pub const CORRECTION_STEP_DIVISOR: i32 = 4;

tunables! {
    /// The first iteration with a narrow window.
    aspiration_depth = 4, 2..=8;
    aspiration_window = 25, 8..=60;
    /// The window also has this fraction of the score, as large scores swing more.
    aspiration_score_divisor = 32, 8..=80;
    aspiration_growth_percent = 40, 20..=120;
    /// How much shallower than its iteration a pass may be, after failing high.
    aspiration_max_shortfall = 3, 0..=6;
    /// A MultiPV line that is further behind than the first loses a ply for each of the second.
    lost_line_value = 1500, 500..=4000;
    lost_line_per_ply = 300, 100..=1000;
    /// A first move stays in front for this many iterations after it last led.
    root_recent_iterations = 3, 0..=8;

    /// Above this depth the table cuts off even a node that was expected to end the other way.
    tt_surprise_depth = 5, 0..=12;
    /// The depth that a new result gains against the stored one, and again if it is from a PV.
    tt_fresh_depth = 3, 0..=8;
    tt_pv_depth = 2, 0..=6;
    /// When a slot is chosen, each search that an entry has sat through costs it this much depth.
    tt_depth_per_age = 6, 1..=12;

    razor_margin = 450, 200..=900;
    /// For each depth squared.
    razor_per_depth = 280, 100..=600;

    rfp_max_depth = 14, 6..=20;
    rfp_per_depth = 76, 30..=140;
    /// The value that is returned weighs beta this many times as much as the evaluation.
    rfp_beta_weight = 1, 0..=6;

    /// How far above beta the evaluation must be. Deeper searches ask for less.
    nmp_margin = 265, 0..=600;
    nmp_margin_per_depth = 18, 5..=40;
    nmp_improving = 56, 0..=150;
    nmp_reduction = 6, 3..=9;
    /// Each such lead over beta reduces by another ply.
    nmp_lead_per_ply = 258, 100..=800;
    nmp_max_lead_plies = 4, 1..=8;
    /// So does each such depth.
    nmp_depth_per_ply = 3, 2..=6;

    probcut_depth = 3, 2..=7;
    probcut_reduction = 4, 3..=6;
    probcut_margin = 162, 100..=400;
    probcut_improving = 63, 0..=100;
    /// The lead over beta at which a shallower result in the table is enough.
    tt_probcut_margin = 450, 200..=800;

    /// The moves that a node tries, in sixteenths: the base, and a growth for each depth squared.
    lmp_base = 100, 16..=160;
    lmp_growth = 3, 0..=40;
    lmp_improving_growth = 9, 2..=40;
    lmp_pv = 60, 0..=200;
    /// Once the policy has ranked the quiet moves, more of them cost little.
    lmp_ranked = 37, 0..=96;
    /// In self-play the root tries this many moves, one more for each depth, and the captures.
    root_lmp_base = 6, 1..=20;

    /// The evaluation's shortfall from alpha counts between these, to policy pruning and LMR.
    least_shortfall = -200, -600..=0;
    most_shortfall = 400, 100..=1000;

    futility_max_depth = 12, 5..=16;
    /// What a quiet move might gain.
    futility_margin = 80, 40..=340;
    futility_per_depth = 110, 60..=240;
    /// What the best of them might gain.
    futility_all_margin = -50, -100..=300;
    futility_all_per_depth = 162, 60..=240;
    /// Where a cutoff is expected, a quiet move gives one far more often.
    futility_all_cut_node = 50, 0..=240;
    /// Any of them might gain more for each piece in hand, and each near the enemy's king.
    futility_held = 30, 0..=100;
    futility_most_held = 6, 2..=10;
    futility_attacker = 38, 0..=160;
    /// To this depth, a check might gain only so much more.
    futility_check_max_depth = 3, 0..=6;
    futility_check_margin = 600, 100..=1500;
    /// What a capture might gain beyond its victim.
    futility_capture_margin = 331, 60..=460;
    futility_capture_per_depth = 233, 80..=400;
    /// How much a quiet move may lose by SEE, and for each depth squared.
    see_quiet_margin = 110, 0..=400;
    see_quiet_per_depth = 49, 10..=70;
    /// The same for a capture or a check, and for 1024 of its history.
    see_capture_per_depth = 470, 100..=800;
    see_capture_history = 129, 0..=300;
    /// A quiet move is pruned if its history is below zero by this much.
    history_pruning_per_depth = 1040, 400..=3000;
    /// So is one whose probability by the policy is below 1 by this many eighths of a factor of e.
    policy_pruning_base = 30, 12..=72;
    policy_pruning_per_depth = 6, 2..=14;
    policy_pruning_cut_node = 6, 0..=24;
    /// For 1024 by which the evaluation falls short of alpha.
    policy_pruning_shortfall = 16, 0..=60;
    /// To this depth, so is a drop that loses more than a pawn for nothing.
    bad_drop_max_depth = 2, 0..=6;
    /// This much history counts as a ply of depth in the margins.
    history_per_ply = 991, 400..=2400;

    iir_depth = 6, 2..=9;
    /// A move that was reduced this much gets a ply back if it improves the evaluation.
    hindsight_reduction = 3, 1..=5;
    /// A move that was reduced by the first and loses the second in evaluation loses another ply.
    hindsight_loss_reduction = 2, 1..=4;
    hindsight_loss = 159, 50..=350;
    /// A reduced move is searched again a ply deeper if it leads by more than the first, and a
    /// ply shallower if by less than the second.
    deeper_lead = 49, 20..=160;
    shallower_lead = 10, 0..=40;
    /// Once a move has raised alpha, a node between these depths loses this many plies.
    alpha_raised_min_depth = 3, 3..=8;
    alpha_raised_max_depth = 13, 8..=20;
    alpha_raised_reduction = 2, 0..=2;

    /// From this depth, a first move that is a safe check with a good history is extended.
    check_extension_depth = 3, 1..=8;
    singular_depth = 5, 4..=9;
    /// How much shallower than the node the table's result may be.
    singular_tt_shortfall = 3, 1..=6;
    /// The other moves get this fraction of the depth.
    singular_depth_divisor = 2, 2..=3;
    /// No move is extended further from the root than this many times the iteration.
    extension_plies_per_iteration = 2, 1..=4;
    /// In sixteenths, for each depth.
    singular_margin = 21, 8..=48;
    /// The further leads that earn a second and a third ply. A PV node needs more, and a quiet
    /// move less.
    singular_double_margin = 20, 0..=160;
    singular_triple_margin = 140, 0..=400;
    singular_pv_margin = 262, 50..=450;
    singular_quiet_margin = 138, 0..=300;
    /// The plies that the table's move loses if it is not singular where a cutoff is expected.
    negative_extension = 2, 0..=3;

    /// The reductions are in 1024ths of a ply.
    lmr_base = 1465, 0..=2400;
    /// The part of the base that the margins of pruning leave out.
    lmr_offset = 900, 0..=1600;
    /// These multiply ln(depth) × ln(move number).
    lmr_scale = 719, 400..=900;
    lmr_improving_scale = 492, 300..=800;
    lmr_cut_node = 2547, 500..=4500;
    lmr_no_tt_move = 788, 0..=2000;
    lmr_tt_capture = 1013, 0..=2000;
    /// If the next ply has had more cutoffs than the first, the second is added.
    lmr_usual_cutoffs = 2, 0..=6;
    lmr_many_cutoffs = 1156, 0..=2000;
    lmr_tt_pv = 1846, 0..=3000;
    /// On a former PV, if the table's value is above alpha, and if its search was as deep.
    lmr_tt_value = 855, 0..=2000;
    lmr_tt_depth = 1048, 0..=2000;
    lmr_all_node = 1187, 0..=2000;
    /// Taken off for each move, as shogi's hundred moves would otherwise all be out of reach.
    lmr_per_move = 37, 0..=100;
    lmr_counted_moves = 64, 16..=128;
    /// For each unit of correction, which shows that the evaluation is unsure.
    lmr_correction = 2, 0..=12;
    /// A first move whose reduction would pass this loses a ply.
    lmr_first_move = 5495, 3500..=8000;
    lmr_root = 2761, 1000..=6000;
    lmr_pv = 2327, 0..=3000;
    lmr_check = 388, 0..=2000;
    lmr_evasion = -689, -1500..=1500;
    lmr_capture = 581, 0..=2000;
    lmr_recapture = 1437, 0..=3000;
    lmr_drop = 500, -500..=2000;
    lmr_near_king = 670, 0..=2000;
    /// In sixteenths, for each unit by which the evaluation falls short of alpha.
    lmr_shortfall = 30, 0..=160;
    /// For a factor of e in the policy's probability, beyond what that adds to the history.
    lmr_policy = 97, -200..=800;
    /// For 1024 of history.
    lmr_history = 350, 150..=800;
    lmr_capture_history_divisor = 4, 1..=8;

    /// The order of moves is on the scale of history.
    victim_weight = 6, 2..=10;
    recapture_bonus = 4261, 0..=8000;
    near_king_bonus = 1000, 0..=6000;
    /// In sixteenths of the worth of the piece: a cheap one should interpose, and a strong one check.
    evasion_piece_weight = 90, 0..=200;
    check_piece_weight = 65, 0..=200;
    /// What the king counts as there.
    king_order_worth = 590, 0..=1500;
    /// A capture that loses more than this waits until after the quiet moves.
    bad_capture_loss = 75, 0..=500;
    quiets_before_bad_captures = 8, 0..=40;
    check_bonus = 5707, 1000..=8000;
    /// The history that a factor of e in the policy's probability is worth: to the order, and to
    /// pruning and LMR. The offset is in eighths of such factors.
    policy_order = 1152, 0..=1600;
    policy_history = 960, 0..=1600;
    policy_offset = 21, 0..=64;
    /// The nodes that one use of the policy counts as. It takes as long as 3, and tuning at fixed
    /// nodes should pay for that. Otherwise this stays 0.
    policy_cost = 0, 0..=8;
    drop_penalty = 109, 0..=1200;

    bonus_per_depth = 162, 80..=400;
    malus_per_depth = 501, 80..=900;
    bonus_offset = 70, 0..=80;
    malus_offset = 150, 0..=400;
    /// The 256ths by which the malus shrinks from one quiet move to the next.
    malus_decay = 11, 0..=40;
    tt_move_bonus = 263, 0..=800;
    post_lmr_bonus = 1213, 0..=2400;
    fail_low_capture_bonus = 742, 0..=2000;
    /// The malus for a move that the table refutes, if it was among so many first.
    tt_refuted_malus = 1604, 0..=3000;
    tt_refuted_moves = 3, 1..=6;
    /// A cutoff by the table earns its move the bonus of at most this depth.
    tt_bonus_max_depth = 8, 2..=16;
    max_bonus = 1553, 800..=3000;
    max_malus = 1993, 800..=3000;
    /// The 64ths of a bonus that go to the butterfly history, and to the continuation history of
    /// 1, 2 and 4 plies back.
    butterfly_weight = 28, 10..=64;
    continuation_weight_1 = 19, 6..=48;
    continuation_weight_2 = 10, 4..=40;
    continuation_weight_4 = 10, 0..=32;
    /// Each sign that a fail low was a surprise earns the last move these 64ths of a bonus.
    surprise_weight = 82, 30..=260;
    surprise_per_depth = 48, 10..=100;
    surprise_max_depth = 8, 2..=16;
    surprise_offset = 176, 0..=400;
    /// For 1024 of the move's history.
    surprise_history = 30, 0..=80;
    /// The signs: the move came after this many, or the value is this far below an evaluation.
    surprising_moves = 8, 2..=24;
    surprising_fall = 100, 30..=250;
    /// The butterfly history gets this fraction of the bonus.
    surprise_butterfly_divisor = 2, 1..=6;
    /// What the evaluation gives for having the move.
    tempo = 110, 0..=240;
    max_eval_gain = 190, 60..=360;
    /// In sixteenths.
    eval_gain_weight = 97, 0..=300;

    /// The 1024ths of the correction entries' sum that are added to the evaluation.
    correction_weight = 100, 20..=200;
    /// The entry of the last two moves counts this many times.
    correction_line_weight = 2, 1..=6;
    /// The 1024ths of error × depth that an entry learns.
    correction_rate = 145, 40..=260;

    /// After this many plies, or this many moves at a node, only recaptures are tried.
    qsearch_full_plies = 7, 3..=12;
    qsearch_max_moves = 3, 1..=5;
    /// In this many first plies, a quiet evasion is tried if it is among so many first moves.
    qsearch_evasion_plies = 2, 0..=6;
    qsearch_max_evasions = 3, 1..=6;
    qsearch_futility_margin = 163, 100..=500;
    qsearch_max_loss = 13, 0..=200;
    /// The sixteenths of its lead over beta that a value keeps.
    qsearch_kept_lead = 12, 4..=16;

    /// A smaller search, or one whose value is nearer to 0, asks the mate solver nothing.
    solver_first_nodes = 16_000, 2000..=100_000;
    solver_level_value = 250, 0..=1000;
    /// A question gets this fraction of the nodes so far, and is put again when that has grown.
    solver_effort_divisor = 48, 12..=200;
    solver_effort_growth = 2, 2..=6;
    solver_max_effort = 100_000, 10_000..=400_000;
    /// Questions pause while those that found no mate have taken this fraction of the nodes.
    solver_waste_divisor = 32, 8..=128;
    /// A move that takes the lead meanwhile still gets this much, as most mates are easy to prove.
    solver_paused_effort = 300, 0..=1000;
    /// From this value on, the search for our own mate gets this fraction, and never pauses.
    solver_winning_value = 1300, 500..=3000;
    solver_winning_divisor = 14, 8..=48;
}

pub mod time {
    use std::time::Duration;

    /// Enough for a few plies, so that no move is blind.
    pub const LEAST_TARGET: Duration = Duration::from_micros(500);
    /// However large the delay, a move keeps this fraction of its share.
    pub const LEAST_SHARE_DIVISOR: u32 = 8;
    /// Time is set aside for this many more moves, each with this multiple of the usual delay.
    pub const DRAINING_MOVES: usize = 80;
    pub const LAG_CAUTION: f64 = 1.5;
    pub const FEWEST_MOVES_WITH_BYOYOMI: f64 = 12.0;
    pub const FEWEST_MOVES_WITH_INCREMENT: f64 = 20.0;
    pub const FEWEST_MOVES_IN_SUDDEN_DEATH: f64 = 34.0;
    /// The further moves to plan for at the start, which fade out by `MIDDLE_GAME_PLY`.
    pub const OPENING_MOVES: f64 = 26.0;
    pub const MIDDLE_GAME_PLY: f64 = 80.0;
    pub const INCREMENT_SHARE: f64 = 0.8;
    /// A move takes at most this many targets, and this share of the main time.
    pub const MAX_TARGETS: f64 = 7.0;
    pub const MAX_CLOCK_SHARE: f64 = 0.25;
    /// The target is scaled from the first, just after the best move changed, toward the second.
    pub const UNSTABLE_FACTOR: f64 = 1.5;
    pub const STABLE_FACTOR: f64 = 0.55;
    /// After this many iterations it is halfway there.
    pub const HALF_STABLE_ITERATIONS: f64 = 2.0;
    /// A fall of the score by this much would double the target.
    pub const DOUBLING_DROP: f64 = 300.0;
    pub const MIN_DROP_FACTOR: f64 = 0.85;
    pub const MAX_DROP_FACTOR: f64 = 1.7;
    /// The fall is from an average that weighs its past this many times as much as a new score.
    pub const VALUE_MEMORY: i32 = 2;
    /// The target is scaled by this, less the best move's share of the nodes.
    pub const RIVALRY_FACTOR: f64 = 1.55;
    /// The product of those three factors is raised to this.
    pub const DOUBT_POWER: f64 = 1.35;
    /// A score this far below that of our last move doubles the target.
    pub const DOUBLING_SETBACK: f64 = 350.0;
    pub const MAX_SETBACK_FACTOR: f64 = 2.5;
    /// The only legal move is still searched this deep, for a score and a reply to ponder on.
    pub const FORCED_MOVE_DEPTH: u32 = 6;
    /// A mate ends the search this far beyond twice its length.
    pub const MATE_CHECK_DEPTH: usize = 4;
}
