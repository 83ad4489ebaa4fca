//! The three small layers between the accumulators and the score, in vector operations.

use bytemuck::{Zeroable, must_cast, must_cast_ref};

use super::shape::{Kind, MAX_WIDTH, Shape};
use super::weights::FileLayers;
use crate::engine::eval::kernel::{Bytes, CHUNK, FRACTION_BITS, Kernel, LANES};

/// A first layer with this few outputs is quicker to compute whole than to skip its zeros.
pub const DENSE_OUTPUTS: usize = 8;
/// The second layer is computed this many outputs at a time, and the first has at most so many.
const SLICE: usize = 2 * LANES;
/// The sparse layer marks its groups of four inputs in words of this many bits.
const WORD: usize = 64;
/// It takes this many groups at a time. No kernel has more chains.
const UNROLL: usize = 4;
/// Finding the active groups of a word pays only while they are less than this share.
const SPARSE_SHARE: f32 = 0.7;

/// The weights of `rows`, which have whole stretches, by stretch of inputs and then by output.
fn by_stretch(rows: &[Vec<i16>], stretch: usize) -> Vec<Bytes> {
    let mut weights = Vec::new();
    for start in (0..rows[0].len()).step_by(stretch) {
        for row in rows {
            weights.extend(row[start..][..stretch].iter().map(|&weight| weight as i8));
        }
    }
    weights.as_chunks::<CHUNK>().0.iter().map(|&bytes| must_cast(bytes)).collect()
}

/// `numbers`, and then zeros.
fn padded<T: Copy + Default, const N: usize>(numbers: &[T]) -> [T; N] {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or_default())
}

/// Whether any [`UNROLL`] groups of a word can be summed in 16 bits, half by half, for every output.
fn fits_in_16_bits(rows: &[Vec<i16>], word: usize) -> bool {
    let fits = |row: &[i16], half: usize, sign: i32| {
        let most = |weight: i16| 127 * (sign * i32::from(weight)).max(0);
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
    pub inputs: [Bytes; 2 * MAX_WIDTH / CHUNK],
}

struct Slice {
    biases: [i32; SLICE],
    weights: Vec<Bytes>,
    /// The second half is zeros.
    output_weights: Bytes,
}

pub struct Layers {
    kind: Kind,
    /// The first layer's outputs, with those that pad it: 8, 16 or 32.
    outputs: usize,
    /// The output of the first layer that is added to the score.
    shortcut: Option<usize>,
    first_biases: [i32; SLICE],
    first_weights: Vec<Bytes>,
    fits_in_16_bits: bool,
    /// The first words of groups that are multiplied whole.
    dense_words: usize,
    second: Vec<Slice>,
    output_bias: i32,
}

impl Layers {
    pub fn can_run(shape: Shape) -> bool {
        shape.first <= SLICE && shape.kind.weight_bytes() == 1
    }

    /// The first layer's weights are in the order of [`Scratch`]. `activities` says how often each
    /// of a perspective's groups is not all zeros.
    pub fn new(shape: Shape, layers: FileLayers, activities: &[f32]) -> Self {
        let FileLayers { mut first, mut second, output } = layers;
        let (inputs, outputs) = (first.rows[0].len(), shape.first.next_power_of_two());
        first.rows.resize(outputs, vec![0; inputs]);
        let first_weights = if outputs == DENSE_OUTPUTS {
            by_stretch(&first.rows, CHUNK)
        } else {
            let mut weights = by_stretch(&first.rows, 4);
            weights.resize(weights.len().next_multiple_of(WORD * outputs / LANES), Bytes::zeroed());
            weights
        };
        for row in &mut second.rows {
            let parts = row.chunks(shape.first).map(padded::<_, SLICE>);
            *row = parts.flat_map(|part| part.into_iter().take(outputs)).collect();
        }
        let zeros = vec![0; second.rows[0].len()];
        second.rows.resize(shape.second.next_multiple_of(SLICE), zeros);
        let slice = |start: usize| {
            let output_weights = padded::<_, SLICE>(&output.rows[0][start..]).map(|x| x as i8);
            Slice {
                biases: padded(&second.biases[start..]),
                weights: by_stretch(&second.rows[start..][..SLICE], 4),
                output_weights: must_cast([output_weights, [0; SLICE]]),
            }
        };
        let is_dense = |word: &&[f32]| word.iter().sum::<f32>() > SPARSE_SHARE * word.len() as f32;
        Self {
            kind: shape.kind,
            outputs,
            shortcut: shape.has_shortcut.then_some(shape.first - 1),
            first_biases: padded(&first.biases),
            first_weights,
            fits_in_16_bits: outputs != DENSE_OUTPUTS
                && (0..inputs.div_ceil(4 * WORD)).all(|word| fits_in_16_bits(&first.rows, word)),
            dense_words: activities.chunks(WORD / 2).take_while(is_dense).count(),
            second: (0..shape.second).step_by(SLICE).map(slice).collect(),
            output_bias: output.biases[0],
        }
    }

    /// If the first layer is computed whole, its weights for each turn of both perspectives.
    #[inline(always)]
    pub fn dense_weights(&self) -> Option<&[[[Bytes; DENSE_OUTPUTS]; 2]]> {
        (self.outputs == DENSE_OUTPUTS).then_some(self.first_weights.as_chunks().0.as_chunks().0)
    }

    /// The network's output, from the totals of [`Self::dense_weights`] or else from `scratch`.
    #[inline(always)]
    pub fn output<K: Kernel>(
        &self,
        kernel: K,
        totals: [K::Partial; DENSE_OUTPUTS],
        scratch: &Scratch,
    ) -> i32 {
        match self.outputs {
            DENSE_OUTPUTS => self.finish(kernel, kernel.sum_each(totals)),
            LANES => {
                self.finish::<LANES>(kernel, must_cast(self.by_groups::<_, 1>(kernel, scratch)))
            }
            _ => self.finish::<SLICE>(kernel, must_cast(self.by_groups::<_, 2>(kernel, scratch))),
        }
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
    fn activate<K: Kernel>(&self, kernel: K, sums: [K::Totals; 2]) -> [i8; SLICE] {
        let mut outputs = kernel.activate(sums);
        if self.kind == Kind::Screlu {
            for output in &mut outputs {
                *output = ((*output as u16).pow(2) / 127) as i8;
            }
        }
        outputs
    }

    #[inline(always)]
    fn finish<const N: usize>(&self, kernel: impl Kernel, first: [i32; N]) -> i32 {
        let (mut sums, mut squares) = ([0_i32; SLICE], [0_i32; SLICE]);
        for index in 0..N {
            sums[index] = first[index].wrapping_add(self.first_biases[index]);
        }
        let (clipped, is_sfnn) = (self.activate(kernel, must_cast(sums)), self.kind.is_sfnn());
        if is_sfnn {
            for index in 0..N {
                let bounded = sums[index].clamp(-0x4000, 0x4000);
                squares[index] = (bounded * bounded) >> (FRACTION_BITS + 7);
            }
        }
        let squares = kernel.activate(must_cast(squares));
        let mut output = Zeroable::zeroed();
        for slice in &self.second {
            let (mut totals, mut weights) = (must_cast(slice.biases), slice.weights.as_chunks().0);
            if is_sfnn {
                totals = second_layer::<_, N>(kernel, totals, &squares, weights);
                weights = &weights[N / 4..];
            }
            totals = second_layer::<_, N>(kernel, totals, &clipped, weights);
            let inputs = must_cast([self.activate(kernel, totals), [0; SLICE]]);
            output = kernel.dot(output, &inputs, &slice.output_weights);
        }
        let shortcut = self.shortcut.map_or(0, |output| sums[output]);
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
