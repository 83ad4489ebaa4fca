//! A network in floating point, as the trainer changes it and as the search gets it.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::architecture::{Architecture, Role};
use crate::engine::eval::kernel::LANES;

/// A piece of a tensor, aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Part(pub [f32; LANES]);

impl Part {
    /// In halves, as a sum from left to right would wait for each addition.
    #[inline(always)]
    pub fn sum(mut self) -> f32 {
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    pub role: Role,
    pub parts: Vec<Part>,
}

impl Tensor {
    #[inline(always)]
    pub fn numbers(&self) -> &[f32] {
        cast_slice(&self.parts)
    }

    #[inline(always)]
    pub fn numbers_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.parts)
    }

    /// The numbers as integers, where 1.0 is `one`.
    pub fn rounded(&self, one: i32) -> impl Iterator<Item = i16> {
        let limit = self.role.limit();
        self.numbers()
            .iter()
            .map(move |number| (number.clamp(-limit, limit) * one as f32).round() as i16)
    }
}

/// Weights, or anything else that has a number for each weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub architecture: Architecture,
    /// In the order of [`Architecture::tensors`].
    pub tensors: Vec<Tensor>,
}

impl Weights {
    /// Where the tensors of the feature transformer are.
    pub const ROWS: usize = 0;
    pub const BIAS: usize = 1;
    /// Where those of a head are within it. Each hidden layer has its weights, and then its biases.
    pub const OUTPUT: usize = 0;
    pub const OUTPUT_BIAS: usize = 1;
    pub const HIDDEN_OUTPUT: usize = 2;
    pub const LAYERS: usize = 3;

    pub fn zeros(architecture: Architecture) -> Self {
        let zeros = |(role, len)| Tensor { role, parts: vec![Part::zeroed(); len / LANES] };
        Self { architecture, tensors: architecture.tensors().into_iter().map(zeros).collect() }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &f32> {
        self.tensors.iter().flat_map(Tensor::numbers)
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.tensors.iter_mut().flat_map(Tensor::numbers_mut)
    }

    #[inline(always)]
    fn head_range(&self, bucket: usize) -> std::ops::Range<usize> {
        let len =
            Self::LAYERS + 2 * self.architecture.hidden.iter().filter(|&&size| size > 0).count();
        let start = Self::BIAS + 1 + bucket * len;
        start..start + len
    }

    /// All that follows the accumulators in `bucket`.
    #[inline(always)]
    pub fn head(&self, bucket: usize) -> &[Tensor] {
        &self.tensors[self.head_range(bucket)]
    }

    #[inline(always)]
    pub fn head_mut(&mut self, bucket: usize) -> &mut [Tensor] {
        let range = self.head_range(bucket);
        &mut self.tensors[range]
    }
}
