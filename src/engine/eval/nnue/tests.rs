//! Checks the fast evaluation against one that follows the format's definition step by step.

use std::io::Cursor;
use std::sync::Arc;

use super::features::FeatureSet;
use super::layers::Sizes;
use super::nn_bin::{LEB128_MAGIC, VERSION};
use super::shape::Shape;
use super::stacks::Progress;
use super::{Accumulators, Network, narrow};
use crate::board::cpu::Portable;
use crate::board::{Color, Handicap, Position, Square};
use crate::engine::eval::kernel::AnyKernel;
use crate::engine::eval::piece_index::{self, FIRST_ON_BOARD, NON_KING_INDICES};

const fn shape(
    features: FeatureSet,
    width: usize,
    first: usize,
    second: usize,
    is_sfnn: bool,
) -> Shape {
    Shape { features, sizes: Sizes { width, first, second, is_sfnn } }
}

const KP: Shape = shape(FeatureSet::Kp, 256, 32, 32, false);
/// The smallest SFNN.
const SFNN: Shape = shape(FeatureSet::Kp, 128, 8, 32, true);

type Layer = Vec<(i32, Vec<i8>)>;

/// A network with seeded weights. Rows repeat, so that even the largest are quick to make.
struct Plain {
    shape: Shape,
    has_shortcut: bool,
    /// The bias is row 0.
    rows: Vec<Vec<i16>>,
    progress: Vec<i32>,
    stacks: Vec<[Layer; 3]>,
}

impl Plain {
    fn new(shape: Shape, has_shortcut: bool, stacks: usize) -> Self {
        let Sizes { width, first, second, is_sfnn } = shape.sizes;
        let mut random = fastrand::Rng::with_seed(1);
        let row = |_| (0..width).map(|_| random.i16(-28..32)).collect();
        let rows = (0..2003).map(row).collect();
        let mut layer = |inputs: usize, outputs, spread: i8| -> Layer {
            let weights = |random: &mut fastrand::Rng| {
                // The extremes would show any saturation.
                let weight = |input| match random.u8(..) {
                    _ if input >= inputs => 0,
                    0 => -128,
                    1 => 127,
                    _ => random.i8(-spread..=spread),
                };
                (0..inputs.next_multiple_of(32)).map(weight).collect()
            };
            (0..outputs).map(|_| (random.i32(0..4000), weights(&mut random))).collect()
        };
        let (inputs, hidden) = if is_sfnn {
            (width, 2 * (first - usize::from(has_shortcut)))
        } else {
            (2 * width, first)
        };
        let stack = |_| [layer(inputs, first, 3), layer(hidden, second, 30), layer(second, 1, 100)];
        Self {
            shape,
            has_shortcut,
            rows,
            progress: vec![],
            stacks: (0..stacks).map(stack).collect(),
        }
    }

    fn row(&self, index: usize) -> &[i16] {
        &self.rows[index % self.rows.len()]
    }

    fn file(&self) -> Vec<u8> {
        let (first_hash, layers_hash) = (self.shape.transformer_hash(), self.shape.layers_hash());
        let header =
            [VERSION, first_hash ^ layers_hash, 4, u32::from_le_bytes(*b"test"), first_hash];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        let is_sfnn = self.shape.sizes.is_sfnn;
        let row_bytes = |row: &Vec<i16>| {
            let mut bytes = Vec::new();
            for &weight in row {
                match is_sfnn {
                    true => _ = leb128::write::signed(&mut bytes, weight.into()).unwrap(),
                    false => bytes.extend(weight.to_le_bytes()),
                }
            }
            bytes
        };
        let rows: Vec<Vec<u8>> = self.rows.iter().map(row_bytes).collect();
        for part in [0..1, 1..1 + self.shape.features.count()] {
            let part = part.map(|row| &rows[row % rows.len()][..]).collect::<Vec<_>>().concat();
            if is_sfnn {
                bytes.extend([&LEB128_MAGIC[..], &(part.len() as u32).to_le_bytes()].concat());
            }
            bytes.extend(part);
        }
        if !self.progress.is_empty() {
            bytes.extend(
                [0x6f50_524f].iter().chain(&self.progress).flat_map(|number| number.to_le_bytes()),
            );
        }
        for stack in &self.stacks {
            bytes.extend(layers_hash.to_le_bytes());
            for layer in stack {
                bytes.extend(layer.iter().flat_map(|(bias, _)| bias.to_le_bytes()));
                bytes.extend(
                    layer.iter().flat_map(|(_, weights)| weights).map(|&weight| weight as u8),
                );
            }
        }
        bytes
    }

    /// The feature of one piece, by YaneuraOu's definition of each set.
    fn feature(&self, perspective: Color, position: &Position, index: usize) -> Option<usize> {
        use FeatureSet::*;
        let (features, king) =
            (self.shape.features, piece_index::king_square(perspective, position));
        let (king, seen) = match features {
            HalfKpVm | HalfKaHm1 | HalfKaHm2 if king >= 45 => {
                (king % 9 + 9 * (8 - king / 9), piece_index::mirrored(index))
            }
            _ => (king, index),
        };
        let attackers = |side| {
            let square = index.checked_sub(FIRST_ON_BOARD)? % 81;
            let square = Square::all().nth(if perspective == Color::Black {
                square
            } else {
                80 - square
            })?;
            Some(
                position
                    .placement
                    .attackers(Portable, square, side, position.placement.occupied())
                    .len()
                    .min(2),
            )
        };
        Some(match features {
            Kp => seen,
            HalfKa1 | HalfKaHm1 => king * 1710 + seen,
            HalfKa2 | HalfKaHm2 => king * 1629 + if seen >= 1629 { seen - 81 } else { seen },
            _ if seen >= NON_KING_INDICES => return None,
            HalfKp | HalfKpVm => king * 1548 + seen,
            HalfKpe9 => {
                let plane =
                    3 * attackers(perspective).unwrap_or(0) + attackers(!perspective).unwrap_or(0);
                (plane * 81 + king) * 1548 + seen
            }
        })
    }

    fn inputs(&self, perspective: Color, position: &Position) -> Vec<i32> {
        let indices = piece_index::all(perspective, position);
        let rows = indices.iter().filter_map(|&index| self.feature(perspective, position, index));
        let rows: Vec<_> = rows.map(|row| self.row(row + 1)).chain([self.row(0)]).collect();
        let clipped =
            |lane: usize| rows.iter().map(|row| i32::from(row[lane])).sum::<i32>().clamp(0, 127);
        match self.shape.sizes {
            Sizes { width, is_sfnn: false, .. } => (0..width).map(clipped).collect(),
            Sizes { width, .. } => (0..width / 2)
                .map(|lane| (clipped(lane) * clipped(lane + width / 2)) >> 7)
                .collect(),
        }
    }

    fn output(&self, position: &Position) -> i32 {
        let sides = [position.turn(), !position.turn()];
        let third =
            |side| position.king(side).map_or(2, |king: Square| (king.relative_rank(side) - 1) / 3);
        let [first, second, last] =
            &self.stacks[usize::from(3 * third(sides[0]) + third(sides[1])) % self.stacks.len()];
        let apply = |layer: &Layer, inputs: Vec<i32>| -> Vec<i32> {
            let product = |weights: &[i8]| {
                inputs.iter().zip(weights).map(|(x, &weight)| x * i32::from(weight)).sum::<i32>()
            };
            layer.iter().map(|(bias, weights)| bias + product(weights)).collect()
        };
        let clip = |sum: &i32| (sum >> 6).clamp(0, 127);
        let mut sums = apply(first, sides.map(|side| self.inputs(side, position)).concat());
        let shortcut = sums.pop_if(|_| self.has_shortcut).unwrap_or(0);
        let squares = sums.iter().map(|&sum| (i64::from(sum).pow(2) >> 19).min(127) as i32);
        let hidden = squares.filter(|_| self.shape.sizes.is_sfnn).chain(sums.iter().map(clip));
        shortcut + apply(last, apply(second, hidden.collect()).iter().map(clip).collect())[0]
    }
}

fn read(bytes: Vec<u8>, architecture: &str) -> Result<Network, String> {
    Network::read(Cursor::new(bytes), architecture).map_err(|error| format!("{error:#}"))
}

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

#[test]
fn every_kernel_follows_a_search_exactly() {
    use FeatureSet::*;
    let roots = [
        Handicap::SixPieces.position(),
        Position::start(),
        "4k4/9/9/9/9/9/9/9/9 b RB2G9Prb2g4s 1".parse().unwrap(),
        "9/9/9/3k5/9/5K3/9/9/9 b GPgp 1".parse().unwrap(),
    ];
    for (shape, has_shortcut, stacks, name) in [
        (KP, false, 1, "K-P 256x2-32-32"),
        (shape(Kp, 768, 16, 64, false), false, 1, "K-P 768x2-16-64"),
        (shape(Kp, 1024, 8, 96, false), false, 1, "K-P 1024x2-8-96"),
        (shape(HalfKp, 128, 32, 32, false), false, 1, "HalfKP 128x2-32-32"),
        (shape(HalfKpVm, 128, 32, 32, false), false, 1, "HalfKP_vm 128x2-32-32"),
        (shape(HalfKpe9, 128, 8, 32, false), false, 1, "HalfKPE9 128x2-8-32"),
        (shape(HalfKa1, 128, 16, 32, false), false, 1, "HalfKA1 128x2-16-32"),
        (shape(HalfKaHm1, 128, 16, 32, false), false, 1, "HalfKA_hm1 128x2-16-32"),
        (shape(HalfKa2, 128, 8, 64, true), true, 9, "SFNN HalfKA2 128-7-64 k3k3"),
        (shape(HalfKaHm2, 128, 16, 32, true), true, 9, "SFNN HalfKA_hm2 128-15-32 k3k3"),
        (shape(Kp, 512, 32, 32, true), false, 1, "SFNN K-P 512-32-32"),
    ] {
        let plain = Plain::new(shape, has_shortcut, stacks);
        let mut network = Arc::new(read(plain.file(), "").unwrap());
        assert!(
            network.description().starts_with(&format!("{name},")),
            "{}",
            network.description()
        );
        assert_eq!(network.warning, None);
        for kernel in AnyKernel::available() {
            Arc::get_mut(&mut network).unwrap().kernel = kernel;
            let mut accumulators = Accumulators::new(network.clone());
            for root in roots {
                check_walk(&plain, &mut accumulators, root, &network.description());
            }
        }
    }
}

#[test]
fn sorted_neurons_and_narrow_rows_change_no_evaluation() {
    let mut plain = Plain::new(KP, false, 1);
    // Half of the neurons are seldom active, so that there is a dense word and a sparse one.
    plain.rows[0].iter_mut().step_by(2).for_each(|bias| *bias = -300);
    for (number, row) in plain.rows.iter_mut().enumerate().skip(1) {
        // One column fits in bytes only once it is centred, and a tenth of the rows never do.
        row[7] += 110;
        if number % 10 == 0 {
            row[number % 3] = if number % 20 == 0 { 140 } else { -140 };
        }
    }
    plain.rows[0][7] = -110 * 40;
    let mut network = Arc::new(read(plain.file(), "").unwrap());
    let narrow = network.transformer.narrow.as_ref().unwrap();
    let fitting = narrow.chunks(network.transformer.bias.len()).filter(|row| narrow::fits(row));
    assert_eq!(fitting.count(), 1710 - 171);
    for kernel in AnyKernel::available() {
        Arc::get_mut(&mut network).unwrap().kernel = kernel;
        let label = network.description();
        check_walk(&plain, &mut Accumulators::new(network.clone()), Position::start(), &label);
    }
}

/// Up to 32, eight weights times 127 fit in 16 bits, and a kernel may sum them so.
#[test]
fn small_weights_are_summed_exactly_on_both_sides_of_their_limit() {
    let with_each_kernel = |plain: &Plain, check: &dyn Fn(&mut Accumulators)| {
        for kernel in AnyKernel::available() {
            let mut network = read(plain.file(), "").unwrap();
            network.kernel = kernel;
            check(&mut Accumulators::new(Arc::new(network)));
        }
    };
    let (mut plain, start) = (Plain::new(KP, false, 1), Position::start());
    for weight in plain.stacks[0][0].iter_mut().flat_map(|(_, weights)| weights) {
        *weight = (*weight).clamp(-32, 32);
    }
    with_each_kernel(&plain, &|accumulators| check_walk(&plain, accumulators, start, "small"));

    plain.rows[0].fill(2000);
    for weight in [32, 33, -32, -33] {
        plain.stacks[0][0][0].1.fill(weight);
        with_each_kernel(&plain, &|accumulators| {
            accumulators.reset(&start);
            assert_eq!(accumulators.output(&start), plain.output(&start), "{weight}");
        });
    }
}

#[test]
fn shapes_have_the_hashes_of_real_files() {
    let header = |shape: Shape| shape.transformer_hash() ^ shape.layers_hash();
    assert_eq!(header(KP), 0x5c64_64a9);
    assert_eq!(header(Shape { features: FeatureSet::HalfKp, ..KP }), 0x3e5a_a6ee);
}

#[test]
fn each_scheme_picks_its_stack() {
    // White moves, with its king on the third file and eighth rank as it sees them, and holds a
    // bishop and a pawn. Black's is on the ninth file and fourth rank, and it holds a rook and a gold.
    let position = "9/2k6/9/K8/9/9/9/9/9 w RGbp 1".parse().unwrap();
    for (name, stacks, bucket) in [
        ("k3k3", 9, 2 * 3 + 1),
        ("k9k9", 81, 7 * 9 + 3),
        ("k9k9z", 81, 3 * 9 + 1),
        ("k13k13z", 169, 7 * 13 + 3),
        ("k21k21", 441, 5 * 21 + 1),
        ("k29k29", 841, 13 * 29 + 1),
        ("hand4", 4, 2),
        ("hand16", 16, 3 * 4),
        ("hand64", 64, 5 * 8 + 2),
        ("hand64z", 64, 2 * 8 + 2),
        ("hand256", 256, 5 * 16 + 10),
        ("hand1024", 1024, 9 * 32 + 20),
        // Each of the 76 weights is 0.02, which makes a chance of 82%.
        ("hand4_k3k3_progress8", 288, (2 * 9 + 7) * 8 + 6),
    ] {
        let mut plain = Plain::new(SFNN, true, stacks);
        if name.contains("progress") {
            plain.progress = vec![1311; Progress::NUMBERS];
        }
        let network = read(plain.file(), &name.to_uppercase()).unwrap();
        let stacks = &network.stacks;
        assert_eq!((stacks.scheme.to_string(), stacks.bucket(&position)), (name.into(), bucket));
    }
}

#[test]
fn the_option_settles_what_a_file_cannot_tell() {
    let file = Plain::new(SFNN, true, 81).file();
    let name = |architecture| read(file.clone(), architecture).map(|network| network.description());
    assert!(name("").unwrap_err().ends_with("set EvalArchitecture to one of k9k9, k9k9z"));
    assert!(name("k3k3").unwrap_err().contains("does not fit its 81 layer stacks"));
    assert!(name("k9k9").unwrap().starts_with("SFNN K-P 128-7-32 k9k9,"));
    assert!(name("SFNN_kp_128_8_32_k9k9z").unwrap().starts_with("SFNN K-P 128-8-32 k9k9z,"));
}

#[test]
fn a_wrong_hash_is_a_warning() {
    for shape in [KP, SFNN] {
        let mut bytes = Plain::new(shape, false, 1).file();
        bytes[16..20].fill(0);
        assert!(
            read(bytes, "").unwrap().warning.unwrap().starts_with("its hashes are [00000000, ")
        );
    }
}

#[test]
fn a_damaged_file_is_refused_with_what_was_found() {
    let (good, sfnn) = (Plain::new(KP, false, 1).file(), Plain::new(SFNN, true, 9).file());
    let changed = |bytes: &[u8], at: usize, bits: u8| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= bits;
        bytes
    };
    let mut too_wide = sfnn.clone();
    too_wide.splice(37..42, [131, 0, 0, 0, 0x80, 0x80, 0x80, 1]);
    for (bytes, cause) in [
        (vec![], "its 0 bytes end within the header"),
        (good[..14].to_vec(), "its 14 bytes end within the header"),
        (good[..5000].to_vec(), "cut short: a K-P 256x2 network has over 876052 bytes, not 5000"),
        (good[..good.len() - 1].to_vec(), "cut short: a K-P 256x2-32-32 network has 893756 bytes"),
        ([&good[..], b"\n"].concat(), "network ends after 893756"),
        (b"PK\x03\x04".to_vec(), "zip archive"),
        (changed(&good, 0, 0x40), "starts with 0x7af32f56"),
        (changed(&good, 11, 0x40), "description claims"),
        (changed(&good[..5000], 19, 0x40), "describes itself as \"test\""),
        (sfnn[..180].to_vec(), "its 180 bytes end before the weights"),
        (sfnn[..5000].to_vec(), "its weights end at byte 219070, and it has 5000"),
        (sfnn[..sfnn.len() - 1].to_vec(), "are no whole set of layer stacks"),
        (changed(&sfnn, 50, 0x80), "its 127 biases and 218880 weights"),
        (changed(&sfnn, 169, 1), "the weights at byte 169 are not marked"),
        (too_wide, "the weight before byte 45 does not fit in 16 bits"),
    ] {
        let error = read(bytes, "").err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
