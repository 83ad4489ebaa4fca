//! The three small layers of an `nn.bin` network, between the accumulators and the score.

use std::io::{self, Read};

use bytemuck::{Zeroable, cast_slice_mut, must_cast, must_cast_ref};

use crate::engine::eval::kernel::{Block, Bytes, FRACTION_BITS, Kernel, LANES};

pub const MAX_WIDTH: usize = 3072;
/// A file pads each output's weights to a multiple of this.
const FILE_PADDING: usize = 32;
/// A first layer with this few outputs is quicker to compute whole than to skip its zeros.
const DENSE_OUTPUTS: usize = 8;
/// The second layer is computed this many outputs at a time.
const SLICE: usize = 2 * LANES;
/// The sparse layer marks its groups of four inputs in words of this many bits.
const WORD: usize = 64;
/// It takes this many groups at a time. No kernel has more chains.
const UNROLL: usize = 4;
/// Finding the active groups of a word pays only while they are less than this share.
const SPARSE_SHARE: f32 = 0.7;

/// The sizes of the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// The length of one accumulator.
    pub width: usize,
    /// The outputs of the two hidden layers. The first includes any shortcut.
    pub first: usize,
    pub second: usize,
    /// The accumulators' halves are multiplied, and the second layer gets the first's squares too.
    pub is_sfnn: bool,
}

impl Sizes {
    /// The inputs and the outputs of each layer.
    fn of_layers(self) -> [(usize, usize); 3] {
        let Self { width, first, second, is_sfnn } = self;
        let (inputs, hidden) = if is_sfnn { (width, 2 * first) } else { (2 * width, first) };
        [(inputs, first), (hidden, second), (second, 1)]
    }

    /// Whether the first layer skips groups of inputs that are all zero.
    pub fn skips_zeros(self) -> bool {
        self.first != DENSE_OUTPUTS
    }

    pub fn file_bytes(self) -> u64 {
        let bytes = |(inputs, outputs): (usize, usize)| {
            outputs * (4 + inputs.next_multiple_of(FILE_PADDING))
        };
        self.of_layers().into_iter().map(bytes).sum::<usize>() as u64
    }
}

/// A layer as the file has it: a bias and a row of weights for each output.
struct FileLayer {
    biases: Vec<i32>,
    rows: Vec<Vec<i8>>,
}

impl FileLayer {
    fn read(input: &mut impl Read, (inputs, outputs): (usize, usize)) -> io::Result<Self> {
        let mut biases = vec![0; outputs];
        input.read_exact(cast_slice_mut(&mut biases))?;
        biases.iter_mut().for_each(|bias| *bias = i32::from_le(*bias));
        let mut rows = vec![vec![0; inputs.next_multiple_of(FILE_PADDING)]; outputs];
        for row in &mut rows {
            input.read_exact(cast_slice_mut(row))?;
            row.truncate(inputs);
        }
        Ok(Self { biases, rows })
    }
}

/// The three layers as the file has them.
pub struct FileLayers([FileLayer; 3]);

impl FileLayers {
    pub fn read(input: &mut impl Read, sizes: Sizes) -> io::Result<Self> {
        let [first, second, output] = sizes.of_layers().map(|size| FileLayer::read(input, size));
        Ok(Self([first?, second?, output?]))
    }

    /// For each output of the first layer, its weights for one perspective and then for the other.
    pub fn first_weights(&mut self) -> &mut [Vec<i8>] {
        &mut self.0[0].rows
    }

    /// Whether the second layer of an SFNN has no weights for the first's last output.
    pub fn ignores_last_output(&self) -> bool {
        self.0[1].rows.iter().all(|row| row.ends_with(&[0; 2]))
    }
}

/// `rows` in the order of their use: by group of four inputs, and then by output.
fn by_group(rows: &[Vec<i8>]) -> Vec<Bytes> {
    let group = |group| rows.iter().flat_map(move |row| &row[4 * group..][..4]);
    aligned((0..rows[0].len() / 4).flat_map(group).copied().collect())
}

fn aligned(weights: Vec<i8>) -> Vec<Bytes> {
    weights.as_chunks::<{ size_of::<Bytes>() }>().0.iter().map(|&bytes| must_cast(bytes)).collect()
}

/// Whether any [`UNROLL`] groups of a word can be summed in 16 bits, half by half, for every output.
fn fits_in_16_bits(rows: &[Vec<i8>], word: usize) -> bool {
    let fits = |row: &[i8], half: usize, sign: i32| {
        let most = |weight: i8| 127 * (sign * i32::from(weight)).max(0);
        let mut largest = [0; UNROLL];
        for group in row.chunks(4).skip(word * WORD).take(WORD) {
            let mut pair = most(group[2 * half]) + most(group[2 * half + 1]);
            for kept in &mut largest {
                (*kept, pair) = (pair.max(*kept), pair.min(*kept));
            }
        }
        largest.iter().sum::<i32>() <= i16::MAX.into()
    };
    rows.iter().all(|row| (0..2).all(|half| fits(row, half, 1) && fits(row, half, -1)))
}

/// Room for the first layer's inputs.
#[derive(Zeroable)]
pub struct Scratch {
    /// The perspectives take turns. Those that a network does not have stay zero.
    inputs: [Bytes; 2 * MAX_WIDTH / size_of::<Bytes>()],
}

struct Slice {
    biases: [i32; SLICE],
    weights: Vec<Bytes>,
    /// The second half is zeros.
    output_weights: Bytes,
}

pub struct Layers {
    sizes: Sizes,
    /// The first layer's last output is added to the score, and goes nowhere else.
    has_shortcut: bool,
    first_biases: [i32; 2 * LANES],
    first_weights: Vec<Bytes>,
    fits_in_16_bits: bool,
    /// The first words of groups that are multiplied whole.
    dense_words: usize,
    second: Vec<Slice>,
    output_bias: i32,
}

impl Layers {
    /// `activities` says how often each of a perspective's groups is not all zeros, if that is known.
    pub fn new(
        FileLayers([mut first, mut second, output]): FileLayers,
        sizes: Sizes,
        has_shortcut: bool,
        activities: &[f32],
    ) -> Self {
        for row in &mut first.rows {
            let (ours, theirs) = row.split_at(row.len() / 2);
            let turns = ours.chunks(size_of::<Bytes>()).zip(theirs.chunks(size_of::<Bytes>()));
            *row = turns.flat_map(|(ours, theirs)| [ours, theirs].concat()).collect();
        }
        let is_dense = |word: &&[f32]| word.iter().sum::<f32>() > SPARSE_SHARE * word.len() as f32;
        if has_shortcut {
            // The shortcut gets weights of zero among the squares, and among the clipped outputs.
            for row in &mut second.rows {
                row.truncate(2 * sizes.first - 2);
                row.insert(sizes.first - 1, 0);
                row.push(0);
            }
        }
        let first_weights = if !sizes.skips_zeros() {
            let stretch = |start| first.rows.iter().flat_map(move |row| &row[start..][..64]);
            aligned((0..first.rows[0].len()).step_by(64).flat_map(stretch).copied().collect())
        } else {
            let mut weights = by_group(&first.rows);
            let whole_words = weights.len().next_multiple_of(WORD * sizes.first / LANES);
            weights.resize(whole_words, Bytes::zeroed());
            weights
        };
        let slice = |start: usize| Slice {
            biases: std::array::from_fn(|index| second.biases[start + index]),
            weights: by_group(&second.rows[start..][..SLICE]),
            output_weights: aligned([&output.rows[0][start..][..SLICE], &[0; SLICE]].concat())[0],
        };
        Self {
            sizes,
            has_shortcut,
            first_biases: std::array::from_fn(|index| first.biases[index % sizes.first]),
            first_weights,
            fits_in_16_bits: sizes.skips_zeros()
                && (0..first.rows[0].len().div_ceil(4 * WORD))
                    .all(|word| fits_in_16_bits(&first.rows, word)),
            dense_words: activities.chunks(WORD / 2).take_while(is_dense).count(),
            second: (0..sizes.second).step_by(SLICE).map(slice).collect(),
            output_bias: output.biases[0],
        }
    }

    /// The network's output for the accumulators of the side to move and of the other side.
    #[inline(always)]
    pub fn output(
        &self,
        kernel: impl Kernel,
        accumulators: [&[Block]; 2],
        scratch: &mut Scratch,
    ) -> i32 {
        let (ours, theirs) =
            (accumulators[0].as_chunks::<2>().0, accumulators[1].as_chunks::<2>().0);
        let len = ours.len() >> u8::from(self.sizes.is_sfnn);
        let (inputs, theirs) =
            (&mut scratch.inputs.as_chunks_mut().0[..len], &theirs[..ours.len()]);
        if self.sizes.is_sfnn {
            for (index, inputs) in inputs.iter_mut().enumerate() {
                *inputs = [
                    kernel.multiply_pairs(&ours[index], &ours[len + index]),
                    kernel.multiply_pairs(&theirs[index], &theirs[len + index]),
                ];
            }
        } else {
            for (index, inputs) in inputs.iter_mut().enumerate() {
                *inputs = [kernel.clip(&ours[index]), kernel.clip(&theirs[index])];
            }
        }
        match self.sizes.first {
            DENSE_OUTPUTS => self.finish(kernel, self.dense(kernel, &scratch.inputs[..2 * len])),
            LANES => {
                self.finish::<LANES>(kernel, must_cast(self.by_groups::<_, 1>(kernel, scratch)))
            }
            _ => self.finish::<{ 2 * LANES }>(
                kernel,
                must_cast(self.by_groups::<_, 2>(kernel, scratch)),
            ),
        }
    }

    #[inline(always)]
    fn dense<K: Kernel>(&self, kernel: K, inputs: &[Bytes]) -> [i32; DENSE_OUTPUTS] {
        let mut totals = [K::Totals::zeroed(); DENSE_OUTPUTS];
        let weights = &self.first_weights.as_chunks::<DENSE_OUTPUTS>().0[..inputs.len()];
        for index in 0..inputs.len() {
            for (output, totals) in totals.iter_mut().enumerate() {
                *totals = kernel.dot(*totals, &inputs[index], &weights[index][output]);
            }
        }
        let mut sums = [0_i32; DENSE_OUTPUTS];
        for output in 0..DENSE_OUTPUTS {
            sums[output] = kernel.sum(totals[output]);
        }
        sums
    }

    /// The first layer, a group of four inputs at a time.
    #[inline(always)]
    fn by_groups<K: Kernel, const N: usize>(
        &self,
        kernel: K,
        scratch: &Scratch,
    ) -> [[i32; LANES]; N] {
        let totals = if K::SUMS_16_BITS && self.fits_in_16_bits {
            self.sparse::<K, N, true>(kernel, scratch)
        } else {
            self.sparse::<K, N, false>(kernel, scratch)
        };
        let mut sums = [[0_i32; LANES]; N];
        for totals in &totals[..K::CHAINS] {
            for part in 0..N {
                let totals: [i32; LANES] = must_cast(totals[part]);
                for lane in 0..LANES {
                    sums[part][lane] = sums[part][lane].wrapping_add(totals[lane]);
                }
            }
        }
        sums
    }

    /// Most inputs are zero, so past the dense words only the groups with some other are multiplied.
    #[inline(always)]
    fn sparse<K: Kernel, const N: usize, const IN_16_BITS: bool>(
        &self,
        kernel: K,
        scratch: &Scratch,
    ) -> [[K::Totals; N]; UNROLL] {
        let mut totals = [[Zeroable::zeroed(); N]; UNROLL];
        let weights = self.first_weights.as_chunks::<N>().0.as_chunks::<WORD>().0;
        for (word, weights) in weights.iter().enumerate() {
            let bytes = &scratch.inputs.as_chunks::<{ WORD / LANES }>().0[word];
            let inputs: &[[i8; 4]; WORD] = must_cast_ref(bytes);
            if word < self.dense_words {
                for (round, [a, b, c, d]) in weights.as_chunks().0.iter().enumerate() {
                    let inputs = inputs.as_chunks().0[round];
                    add_groups::<K, N, IN_16_BITS>(kernel, &mut totals, inputs, [a, b, c, d]);
                }
                continue;
            }

            let mut active = 0;
            for (index, bytes) in bytes.iter().enumerate() {
                active |= u64::from(kernel.nonzero(bytes)) << (LANES * index);
            }
            // Groups of zeros fill the last round.
            let missing = active.count_zeros() as usize % UNROLL;
            for added in 0..UNROLL - 1 {
                active |= active.wrapping_add(u64::from(added < missing));
            }
            while active != 0 {
                let mut groups = [0; UNROLL];
                for group in &mut groups {
                    *group = active.trailing_zeros() as usize % WORD;
                    active &= active.wrapping_sub(1);
                }
                let [a, b, c, d] = groups;
                let inputs = [inputs[a], inputs[b], inputs[c], inputs[d]];
                let weights = [&weights[a], &weights[b], &weights[c], &weights[d]];
                add_groups::<K, N, IN_16_BITS>(kernel, &mut totals, inputs, weights);
            }
        }
        totals
    }

    #[inline(always)]
    fn finish<const N: usize>(&self, kernel: impl Kernel, first: [i32; N]) -> i32 {
        let (mut sums, mut squares) = ([0_i32; SLICE], [0_i32; SLICE]);
        for index in 0..N {
            sums[index] = first[index].wrapping_add(self.first_biases[index]);
        }
        let clipped = kernel.activate(must_cast(sums));
        if self.sizes.is_sfnn {
            for index in 0..N {
                let bounded = sums[index].clamp(-0x4000, 0x4000);
                squares[index] = (bounded * bounded) >> (FRACTION_BITS + 7);
            }
        }
        let squares = kernel.activate(must_cast(squares));
        let mut output = Zeroable::zeroed();
        for slice in &self.second {
            let (mut totals, mut weights) = (must_cast(slice.biases), slice.weights.as_chunks().0);
            if self.sizes.is_sfnn {
                totals = second_layer::<_, N>(kernel, totals, &squares, weights);
                weights = &weights[N / 4..];
            }
            let inputs = kernel.activate(second_layer::<_, N>(kernel, totals, &clipped, weights));
            output = kernel.dot(output, &must_cast([inputs, [0; SLICE]]), &slice.output_weights);
        }
        let shortcut = if self.has_shortcut { sums[N - 1] } else { 0 };
        self.output_bias.wrapping_add(shortcut).wrapping_add(kernel.sum(output))
    }
}

#[inline(always)]
fn add_groups<K: Kernel, const N: usize, const IN_16_BITS: bool>(
    kernel: K,
    totals: &mut [[K::Totals; N]; UNROLL],
    inputs: [[i8; 4]; UNROLL],
    [a, b, c, d]: [&[Bytes; N]; UNROLL],
) {
    for part in 0..N {
        let weights = [&a[part], &b[part], &c[part], &d[part]];
        if IN_16_BITS {
            totals[0][part] = kernel.dot_four(totals[0][part], inputs, weights);
            continue;
        }
        for index in 0..UNROLL {
            let totals = &mut totals[index % K::CHAINS][part];
            *totals = kernel.dot_each(*totals, inputs[index], weights[index]);
        }
    }
}

/// Adds the products of the first `N` inputs.
#[inline(always)]
fn second_layer<K: Kernel, const N: usize>(
    kernel: K,
    mut totals: [K::Totals; 2],
    inputs: &[i8; SLICE],
    weights: &[[Bytes; 2]],
) -> [K::Totals; 2] {
    let weights = &weights[..N / 4];
    for (group, &inputs) in inputs.as_chunks().0[..N / 4].iter().enumerate() {
        for part in 0..2 {
            totals[part] = kernel.dot_each(totals[part], inputs, &weights[group][part]);
        }
    }
    totals
}
