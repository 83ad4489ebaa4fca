//! Checks the fast evaluation against one that follows the format's definition step by step.

use std::io::Cursor;
use std::sync::Arc;

use super::features::{self, Features};
use super::nn_bin::VERSION;
use super::shape::Shape;
use super::*;
use crate::board::{Color, Handicap, Position};

const KP: Shape = Shape { features: Features::Kp, width: 256, first: 32, second: 32 };

/// A network with seeded weights. Rows repeat, so that even the largest are quick to make.
struct Plain {
    shape: Shape,
    /// The bias is row 0.
    rows: Vec<Vec<i16>>,
    layers: Vec<Vec<(i32, Vec<i8>)>>,
}

impl Plain {
    fn new(shape: Shape) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let row = |_| (0..shape.width).map(|_| random.i16(-30..30)).collect();
        let rows = (0..2003).map(row).collect();
        let mut layer = |inputs: usize, outputs, spread: i8| {
            let weights = |random: &mut fastrand::Rng| {
                // The extremes would show any saturation.
                let weight = |_| {
                    if random.u8(..) < 2 {
                        [-128, 127][random.usize(..2)]
                    } else {
                        random.i8(-spread..=spread)
                    }
                };
                (0..inputs.next_multiple_of(32)).map(weight).collect()
            };
            (0..outputs).map(|_| (random.i32(0..4000), weights(&mut random))).collect()
        };
        let Shape { width, first, second, .. } = shape;
        let layers =
            vec![layer(2 * width, first, 3), layer(first, second, 30), layer(second, 1, 100)];
        Self { shape, rows, layers }
    }

    fn row(&self, index: usize) -> &[i16] {
        &self.rows[index % self.rows.len()]
    }

    fn file(&self) -> Vec<u8> {
        let (rows_hash, layers_hash) = (self.shape.rows_hash(), self.shape.layers_hash());
        let header = [VERSION, rows_hash ^ layers_hash, 4, u32::from_le_bytes(*b"test"), rows_hash];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        let row_bytes =
            |row: &Vec<i16>| row.iter().flat_map(|weight| weight.to_le_bytes()).collect();
        let rows: Vec<Vec<u8>> = self.rows.iter().map(row_bytes).collect();
        rows.iter().cycle().take(1 + self.shape.features.count()).for_each(|row| bytes.extend(row));
        bytes.extend(layers_hash.to_le_bytes());
        for layer in &self.layers {
            bytes.extend(layer.iter().flat_map(|(bias, _)| bias.to_le_bytes()));
            bytes.extend(layer.iter().flat_map(|(_, weights)| weights).map(|&weight| weight as u8));
        }
        bytes
    }

    fn inputs(&self, view: Color, position: &Position) -> Vec<i32> {
        let places = features::all(view, position);
        let bucket = self.shape.features.bucket(view, position);
        let rows = places.iter().filter_map(|&place| self.shape.features.row(bucket, place));
        let rows: Vec<_> = rows.map(|row| self.row(row + 1)).chain([self.row(0)]).collect();
        let sum = |lane: usize| rows.iter().map(|row| i32::from(row[lane])).sum::<i32>();
        (0..self.shape.width).map(|lane| sum(lane).clamp(0, 127)).collect()
    }

    fn output(&self, position: &Position) -> i32 {
        let views = [position.turn(), !position.turn()];
        let (mut inputs, mut sums) =
            (views.map(|view| self.inputs(view, position)).concat(), vec![]);
        for layer in &self.layers {
            let sum = |(bias, weights): &(i32, Vec<i8>)| {
                bias + inputs
                    .iter()
                    .zip(weights)
                    .map(|(x, &weight)| x * i32::from(weight))
                    .sum::<i32>()
            };
            sums = layer.iter().map(sum).collect();
            inputs = sums.iter().map(|sum| (sum >> 6).clamp(0, 127)).collect();
        }
        sums[0]
    }
}

/// Wanders up and down random lines, and asks for a score only now and then, as a search does.
fn check_walk(plain: &Plain, sums: &mut Accumulators, root: Position, label: &str) {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut line, mut outputs) = (vec![root], std::collections::HashSet::new());
    sums.reset(&root);
    for _ in 0..300 {
        let position = line[line.len() - 1];
        if random.u8(..3) == 0 {
            let output = sums.output(&position);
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
                sums.push(&position, mv);
                line.push(position.after(mv));
            }
            _ => {
                sums.pop();
                line.pop();
            }
        }
    }
    assert!(outputs.len() > 30, "{label}: the network is saturated, so it tests nothing");
}

#[test]
fn every_kernel_follows_a_search_exactly() {
    let roots = [
        Handicap::SixPieces.position(),
        Position::start(),
        "4k4/9/9/9/9/9/9/9/9 b RB2G9Prb2g4s 1".parse().unwrap(),
    ];
    for shape in [
        KP,
        Shape { features: Features::HalfKp, ..KP },
        Shape { width: 512, first: 16, ..KP },
        Shape { width: 1024, first: 8, second: 64, ..KP },
    ] {
        let plain = Plain::new(shape);
        let mut network = Arc::new(nn_bin::read(Cursor::new(plain.file())).unwrap());
        assert_eq!(network.name, shape.to_string());
        for kernel in AnyKernel::available() {
            Arc::get_mut(&mut network).unwrap().kernel = kernel;
            let mut sums = Accumulators::new(network.clone());
            for root in roots {
                check_walk(&plain, &mut sums, root, &network.description());
            }
        }
    }
}

#[test]
fn shapes_have_the_hashes_of_real_files_and_no_two_share_them() {
    let header = |shape: Shape| shape.rows_hash() ^ shape.layers_hash();
    assert_eq!(header(KP), 0x5c64_64a9);
    assert_eq!(header(Shape { features: Features::HalfKp, ..KP }), 0x3e5a_a6ee);
    let hashes = Shape::all().map(|shape| (shape.rows_hash(), shape.layers_hash()));
    assert_eq!(hashes.collect::<std::collections::HashSet<_>>().len(), Shape::all().count());
}

#[test]
fn a_damaged_file_is_refused_with_what_was_found() {
    let good = Plain::new(KP).file();
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 0x40;
        bytes
    };
    for (bytes, cause) in [
        (vec![], "its 0 bytes end within the header"),
        (good[..14].to_vec(), "its 14 bytes end within the header"),
        (good[..5000].to_vec(), "cut short: a K-P 256x2 network has over 876052 bytes, not 5000"),
        (good[..good.len() - 1].to_vec(), "cut short: a K-P 256x2-32-32 network has 893756 bytes"),
        ([&good[..], b"\n"].concat(), "network ends after 893756"),
        (b"PK\x03\x04".to_vec(), "zip archive"),
        (changed(0), "starts with 0x7af32f56"),
        (changed(11), "description claims"),
        (changed(19), "describes itself as \"test\""),
        (changed(876_052), "describes itself as \"test\""),
    ] {
        let error = format!("{:#}", nn_bin::read(Cursor::new(bytes)).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}
