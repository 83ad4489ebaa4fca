//! The accumulators along a line of the search.
//!
//! They hold the rows of the pieces and the pairs, and are updated as a move is made: the work fills
//! the wait for the transposition table's entry. The threats are added for each evaluation. The sums
//! are in 16 bits, which is 128 times the range that SCReLU sees.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::inputs::{Inputs, MAX_CHANGES};
use super::network::Network;
use super::threats::ThreatList;
use crate::board::{Move, Position};
use crate::engine::eval::kernel::{Block, Kernel, with_kernel};

/// One more than the most moves that may be pushed.
const PLIES: usize = 256;

pub struct Accumulators {
    network: Arc<Network>,
    /// For each ply, Black's accumulator and White's.
    stack: Vec<Block>,
    /// The blocks of one ply, and the first of the present one.
    stride: usize,
    top: usize,
    /// Where the rows start that a move takes away, and those that it adds: Black's and White's.
    changes: Box<[[[usize; 2]; MAX_CHANGES]; 2]>,
    threats: Box<[ThreatList; 2]>,
    /// With the threats: the accumulator of the side to move, and the other.
    sums: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>) -> Self {
        let stride = 2 * network.bias.len();
        let [stack, sums] = [PLIES * stride, stride].map(|len| vec![Block::zeroed(); len]);
        let (changes, threats) = (Box::new([[[0; 2]; _]; 2]), Box::new([ThreatList::EMPTY; 2]));
        Self { network, stack, stride, top: 0, changes, threats, sums }
    }

    pub fn reset(&mut self, root: &Position) {
        let (network, blocks, zero) = (&*self.network, self.stride / 2, Block::zeroed());
        let sums = &mut self.stack[..self.stride];
        sums.chunks_mut(blocks).for_each(|sum| sum.copy_from_slice(&network.bias));
        with_kernel!(network.kernel, |kernel| network.architecture.inputs.each_row(
            root,
            #[inline(always)]
            |rows| {
                for (sum, row) in sums.chunks_mut(blocks).zip(rows) {
                    for (sum, weights) in sum.iter_mut().zip(&network.rows[row * blocks..]) {
                        *sum = kernel.exchange(*sum, &zero, weights);
                    }
                }
            }
        ));
        self.top = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move, after: &Position) {
        with_kernel!(self.network.kernel, |kernel| match self.blocks_at_once(kernel) {
            4 => self.update::<4>(kernel, (before, mv), after),
            _ => self.update::<1>(kernel, (before, mv), after),
        })
    }

    /// A row is walked in stretches of as many blocks as fit in the registers.
    #[inline(always)]
    fn blocks_at_once<K: Kernel>(&self, _: K) -> usize {
        if !K::IS_NARROW && self.stride.is_multiple_of(8) { 4 } else { 1 }
    }

    #[inline(always)]
    fn update<const N: usize>(
        &mut self,
        kernel: impl Kernel,
        played: (&Position, Move),
        after: &Position,
    ) {
        let (network, stride, changes) = (&*self.network, self.stride, &mut *self.changes);
        let (old, new) = self.stack[self.top..][..2 * stride].split_at_mut(stride);
        self.top += stride;
        let (old, new) = (old.as_chunks::<N>().0, new.as_chunks_mut::<N>().0);
        let (weights, stretches) = (network.rows.as_chunks::<N>().0, old.len() / 2);
        let inputs = network.architecture.inputs;
        if stretches == 1 {
            let mut sums = [old[0], old[1]];
            inputs.each_change(
                played,
                after,
                #[inline(always)]
                |is_added, [black, white]| {
                    change(kernel, &mut sums[0], is_added, &weights[black]);
                    change(kernel, &mut sums[1], is_added, &weights[white]);
                },
            );
            [new[0], new[1]] = sums;
            return;
        }

        // Finding the rows takes longer than reading a list of them for each stretch.
        let mut counts = [0; 2];
        inputs.each_change(
            played,
            after,
            #[inline(always)]
            |is_added, rows| {
                let count = &mut counts[usize::from(is_added)];
                changes[usize::from(is_added)][*count] = rows.map(|row| row * stretches);
                *count += 1;
            },
        );
        for side in 0..2 {
            for stretch in 0..stretches {
                let mut sums = old[side * stretches + stretch];
                for rows in &changes[0][..counts[0]] {
                    change(kernel, &mut sums, false, &weights[rows[side] + stretch]);
                }
                for rows in &changes[1][..counts[1]] {
                    change(kernel, &mut sums, true, &weights[rows[side] + stretch]);
                }
                new[side * stretches + stretch] = sums;
            }
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= self.stride;
    }

    /// The network's score for `position`, which the pushed moves led to.
    #[inline(always)]
    pub fn output(&mut self, position: &Position) -> i32 {
        with_kernel!(self.network.kernel, |kernel| {
            self.network.architecture.inputs.find_threats(position, &mut self.threats);
            match self.blocks_at_once(kernel) {
                4 => self.add_threats::<4>(kernel, position),
                _ => self.add_threats::<1>(kernel, position),
            }
            self.network.heads[self.network.architecture.bucket(position)].score(kernel, &self.sums)
        })
    }

    #[inline(always)]
    fn add_threats<const N: usize>(&mut self, kernel: impl Kernel, position: &Position) {
        let old = self.stack[self.top..][..self.stride].as_chunks::<N>().0;
        let (new, stretches) = (self.sums.as_chunks_mut::<N>().0, old.len() / 2);
        let weights = &self.network.rows.as_chunks::<N>().0[Inputs::FIRST_THREAT * stretches..];
        for side in 0..2 {
            let color = position.turn().index() ^ side;
            for stretch in 0..stretches {
                let mut sums = old[color * stretches + stretch];
                for &threat in self.threats[color].iter() {
                    let row = &weights[usize::from(threat) * stretches + stretch];
                    for index in 0..N {
                        sums[index] = kernel.add(sums[index], &row[index]);
                    }
                }
                new[side * stretches + stretch] = sums;
            }
        }
    }
}

#[inline(always)]
fn change<const N: usize>(
    kernel: impl Kernel,
    sums: &mut [Block; N],
    is_added: bool,
    row: &[Block; N],
) {
    let zero = Block::zeroed();
    for index in 0..N {
        let (removed, added) = if is_added { (&zero, &row[index]) } else { (&row[index], &zero) };
        sums[index] = kernel.exchange(sums[index], removed, added);
    }
}
