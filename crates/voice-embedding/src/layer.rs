//! One layer of the network: a convolution over time.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

/// yₜ = bias + Σₖ xₜ₊ₖ·dilation · Wₖ, for each frame t that has all its inputs.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    /// The number of frames that it reads.
    pub taps: usize,
    /// The distance from each of those frames to the next.
    pub dilation: usize,
    /// The values in an input frame.
    pub inputs: usize,
    /// Taps by inputs by outputs, the outputs innermost.
    pub weights: Vec<f32>,
    /// One value for each output.
    pub bias: Vec<f32>,
}

impl Layer {
    pub(crate) fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// How many fewer frames come out than go in.
    pub(crate) fn context(&self) -> usize {
        (self.taps - 1) * self.dilation
    }

    pub(crate) fn is_whole(&self) -> bool {
        !self.weights.is_empty() && self.weights.len() == self.taps * self.inputs * self.outputs()
    }

    /// Replaces `out` by the layer's output for some `frames`.
    pub(crate) fn apply(&self, frames: &[f32], out: &mut Vec<f32>) {
        out.clear();
        for _ in self.context()..frames.len() / self.inputs {
            out.extend_from_slice(&self.bias);
        }
        self.add_products(frames, out);
    }

    /// Adds the products with the weights to `out`, without the bias.
    pub(crate) fn add_products(&self, frames: &[f32], out: &mut [f32]) {
        let (inputs, outputs) = (self.inputs, self.outputs());
        let count = out.len() / outputs;
        for (tap, weights) in self.weights.chunks_exact(inputs * outputs).enumerate() {
            let read = &frames[tap * self.dilation * inputs..][..count * inputs];
            matmul(
                MatMut::from_column_major_slice_mut(out, outputs, count),
                Accum::Add,
                MatRef::from_column_major_slice(weights, outputs, inputs),
                MatRef::from_column_major_slice(read, inputs, count),
                1.0,
                Par::Seq,
            );
        }
    }
}

pub(crate) fn rectify(values: &mut [f32]) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || values.iter_mut().for_each(|value| *value = value.max(0.0)),
    );
}
