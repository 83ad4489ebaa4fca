//! Checks the fast evaluation against the plain one.

use std::sync::Arc;

use super::plain::{KP, Plain, SFNN, shape};
use crate::board::{Handicap, Position};
use crate::engine::eval::kernel::AnyKernel;
use crate::engine::eval::yaneuraou::features::FeatureSet::*;
use crate::engine::eval::yaneuraou::shape::Kind::*;
use crate::engine::eval::yaneuraou::shape::Shape;
use crate::engine::eval::yaneuraou::transformer::Rows;
use crate::engine::eval::yaneuraou::{Accumulators, Network};

/// Wanders up and down random lines, and asks for a score only now and then, as a search does.
fn check_walk(plain: &Plain, accumulators: &mut Accumulators, root: Position, label: &str) {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut line, mut outputs) = (vec![root], std::collections::HashSet::new());
    accumulators.reset(&root);
    for _ in 0..300 {
        let position = line[line.len() - 1];
        if random.u8(..3) == 0 {
            let output = accumulators.output(&position);
            assert_eq!(output, plain.output(&position), "{label}: {position}");
            outputs.insert(output);
        }
        let mut moves = position.legal_moves().to_vec();
        let is_capture = |mv: &crate::board::Move| position.piece_on(mv.to()).is_some();
        if random.bool() && moves.iter().any(is_capture) {
            moves.retain(is_capture);
        }
        match random.choice(moves) {
            Some(mv) if line.len() == 1 || random.u8(..4) != 0 => {
                accumulators.push(&position, mv, &position.after(mv));
                line.push(position.after(mv));
            }
            _ => {
                accumulators.pop();
                line.pop();
            }
        }
    }
    assert!(outputs.len() > 30, "{label}: the network is saturated, so it tests nothing");
}

fn with_each_kernel(network: Network, check: impl Fn(&mut Accumulators, &str)) {
    let mut network = Arc::new(network);
    for kernel in AnyKernel::available() {
        Arc::get_mut(&mut network).unwrap().kernel = kernel;
        check(&mut Accumulators::new(network.clone()), &network.description());
    }
}

fn check(plain: &Plain, network: Network) {
    let roots = [
        Handicap::SixPieces.position(),
        Position::start(),
        "4k4/9/9/9/9/9/9/9/9 b RB2G9Prb2g4s 1".parse().unwrap(),
        "9/9/9/3k5/9/5K3/9/9/9 b GPgp 1".parse().unwrap(),
    ];
    with_each_kernel(network, |accumulators, label| {
        roots.into_iter().for_each(|root| check_walk(plain, accumulators, root, label));
    });
}

/// Checks that a file loads with no setting as `name`, and runs exactly.
fn check_named(shape: Shape, stacks: usize, name: &str) {
    let plain = Plain::new(shape, stacks);
    let plain = if name.contains("progress") { plain.with_progress_bin() } else { plain };
    let network = plain.load("").unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(network.description(), format!("{name}, {}", network.kernel));
    assert_eq!(network.warning, None);
    check(&plain, network);
}

#[test]
fn every_kernel_follows_a_search_exactly() {
    let nn16 = |fraction_bits| Sfnn16 { fraction_bits };
    for (kind, features, sizes, stacks, name) in [
        (Classic, Kp, [768, 16, 64], 1, "K-P 768x2-16-64"),
        (Classic, Kp, [1024, 8, 96], 1, "K-P 1024x2-8-96"),
        (Classic, Ka2, [64, 24, 16], 1, "K-A2 64x2-24-16"),
        (Classic, HalfKp, [128, 32, 32], 1, "HalfKP 128x2-32-32"),
        (Classic, HalfKpVm, [32, 64, 128], 1, "HalfKP_vm 32x2-64-128"),
        (Classic, HalfKpe9, [32, 8, 32], 1, "HalfKPE9 32x2-8-32"),
        (Classic, HalfKa1, [32, 16, 32], 1, "HalfKA1 32x2-16-32"),
        (Classic, HalfKaHm1, [96, 16, 32], 1, "HalfKA_hm1 96x2-16-32"),
        (Screlu, Kp, [256, 8, 64], 1, "K-P 256x2-8-64 SCReLU"),
        (Screlu, Kp, [256, 32, 32], 1, "K-P 256x2-32-32 SCReLU"),
        (Screlu, Kp, [128, 40, 32], 1, "K-P 128x2-40-32 SCReLU"),
        (Pairwise, Kp, [256, 16, 32], 1, "K-P 256x2-16-32 pairwise"),
        (Sfnn, HalfKa2, [64, 7, 64], 9, "SFNN HalfKA2 64-7-64 k3k3"),
        (Sfnn, HalfKaHm2, [128, 15, 32], 9, "SFNN HalfKA_hm2 128-15-32 k3k3"),
        (Sfnn, Kp, [512, 32, 32], 1, "SFNN K-P 512-32-32"),
        (Sfnn, Ka2, [160, 23, 16], 4, "SFNN K-A2 160-23-16 progress4"),
        (Sfnn, Kp, [128, 127, 256], 1, "SFNN K-P 128-127-256"),
        (Classic, Kp, [2048, 16, 32], 1, "K-P 2048x2-16-32"),
        (Sfnn, HalfKaHm2, [2048, 7, 32], 1, "SFNN HalfKA_hm2 2048-7-32"),
        (Sfnn, Kp, [8192, 7, 64], 1, "SFNN K-P 8192-7-64"),
        (nn16(12), Kp, [1024, 7, 64], 9, "SFNN K-P 1024-7-64 nn16 k3k3"),
        (nn16(14), Ka2, [128, 16, 32], 3, "SFNN K-A2 128-16-32 nn16 progress3"),
    ] {
        check_named(shape(kind, features, sizes), stacks, name);
    }
}

#[test]
fn the_shapes_of_published_networks_run_exactly() {
    for (kind, features, sizes, stacks, name) in [
        (Sfnn, Ka2, [2048, 8, 64], 8, "SFNN K-A2 2048-8-64 progress8"),
        (Sfnn, Ka2, [4096, 8, 64], 8, "SFNN K-A2 4096-8-64 progress8"),
        (Classic, Kp, [256, 32, 32], 1, "K-P 256x2-32-32"),
        (Classic, HalfKp, [256, 32, 32], 1, "HalfKP 256x2-32-32"),
        (Classic, HalfKp, [768, 16, 64], 1, "HalfKP 768x2-16-64"),
        (Sfnn, HalfKa2, [1024, 7, 64], 9, "SFNN HalfKA2 1024-7-64 k3k3"),
    ] {
        check_named(shape(kind, features, sizes), stacks, name);
    }
}

#[test]
fn nagisas_shape_runs_on_eight_of_its_nine_stacks() {
    let mut plain = Plain::new(shape(Sfnn, HalfKaHm2, [1024, 15, 64]), 9).with_progress_bin();
    let network = plain.load("progress8kpabs").unwrap();
    plain.stacks.pop();
    check(&plain, network);
}

#[test]
fn tataras_stacks_run_as_an_sfnn_with_a_shortcut() {
    let mut plain = Plain::new(SFNN, 6).with_progress_bin();
    plain.version = (0x7af3_2f21, Some(6));
    check(&plain, plain.load("").unwrap());
    let mut plain = Plain::new(SFNN, 9);
    plain.version = (0x7af3_2f20, None);
    check(&plain, plain.load("kingrank9").unwrap());
}

#[test]
fn an_output_reads_only_the_common_inputs_and_its_shard() {
    let mut plain = Plain::new(shape(Sfnn, Kp, [256, 7, 32]), 1);
    let network = plain.load("SFNN_kp_256_7_32_c128_s64x2").unwrap();
    for (output, (_, weights)) in plain.stacks[0][0].iter_mut().enumerate() {
        weights[if output < 4 { 192..256 } else { 128..192 }].fill(0);
    }
    check(&plain, network);
}

#[test]
fn sorted_inputs_and_weights_beyond_a_byte_change_no_evaluation() {
    let (narrow, wide) = (Shape { width: 32, ..KP }, Shape { width: 2048, ..SFNN });
    let cases = [KP, SFNN, wide].into_iter().flat_map(|shape| [(shape, 500), (shape, 20)]);
    // In the last, too few rows have outliers to be given slots for them.
    for (shape, spacing) in cases.chain([(narrow, 2000)]) {
        let mut plain = Plain::new(shape, 1);
        // Half of the inputs are seldom active, so that there is a dense word and a sparse one.
        plain.rows[0].iter_mut().step_by(2).for_each(|bias| *bias = -300);
        // The largest make the sums wrap, and an SFNN's wrap at half the size.
        let outliers = [128, -129, 127, -128, 300, i16::MIN, 20_000].into_iter().cycle();
        let weights = plain.rows[1..].iter_mut().flatten().step_by(spacing + 1);
        weights.zip(outliers).for_each(|(weight, outlier)| *weight = outlier);
        let network = plain.load("").unwrap();
        assert_eq!(matches!(network.transformer.rows, Rows::Bytes(_)), spacing >= 500);
        check(&plain, network);
    }
}

/// Up to 32, eight weights times 127 fit in 16 bits, and a kernel may sum them so.
#[test]
fn small_weights_are_summed_exactly_on_both_sides_of_their_limit() {
    let (mut plain, start) = (Plain::new(KP, 1), Position::start());
    for weight in plain.stacks[0][0].iter_mut().flat_map(|(_, weights)| weights) {
        *weight = (*weight).clamp(-32, 32);
    }
    check(&plain, plain.load("").unwrap());

    plain.rows[0].fill(2000);
    for weight in [32, 33, -32, -33] {
        plain.stacks[0][0][0].1.fill(weight);
        with_each_kernel(plain.load("").unwrap(), |accumulators, label| {
            accumulators.reset(&start);
            assert_eq!(accumulators.output(&start), plain.output(&start), "{label}: {weight}");
        });
    }
}
