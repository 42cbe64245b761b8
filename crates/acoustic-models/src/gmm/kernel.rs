//! Component posteriors of a block of frames, by one matrix product.
//!
//! With y = x − c for the mixture's mean c, ln wₖ·pₖ(x) is linear in the *terms* (1, y, y²). Where values
//! may be missing the terms are (1, y, m, y²), with mᵢ = 1 if value i is present, and mᵢ = yᵢ = 0 if not.
//! Centring keeps the squares small enough for single precision.

use std::f64::consts::TAU;

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::frames::Frames;
use super::model::DiagGmm;
use super::softmax::softmax_across_columns;
use crate::error::{Result, check_size};

/// Where each kind of term lies among all the terms.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub dimension: usize,
    pub masked: bool,
}

impl Layout {
    pub fn linear(self, i: usize) -> usize {
        1 + i
    }

    /// The term that is 1 when value `i` is present: the constant, if it always is.
    pub fn present(self, i: usize) -> usize {
        if self.masked {
            1 + self.dimension + i
        } else {
            0
        }
    }

    pub fn square(self, i: usize) -> usize {
        1 + self.dimension * (1 + usize::from(self.masked)) + i
    }

    pub fn terms(self) -> usize {
        self.square(self.dimension)
    }
}

/// A mixture's log densities as coefficients of the terms.
pub(crate) struct Kernel {
    pub layout: Layout,
    pub components: usize,
    pub centre: Vec<f32>,
    /// Terms × components, column-major.
    coefficients: Vec<f32>,
}

/// Buffers for one block of frames. Matrices are column-major, with a row per frame.
#[derive(Default)]
pub(crate) struct Block {
    pub len: usize,
    pub terms: Vec<f32>,
    pub posteriors: Vec<f32>,
}

impl Kernel {
    /// Prepares `gmm`, after checking that it can evaluate `frames`.
    pub fn new(gmm: &DiagGmm, frames: Frames<'_>) -> Result<Self> {
        let layout = Layout {
            dimension: gmm.dimension(),
            masked: gmm.presence.is_some(),
        };
        check_size("values per frame", frames.dimension, layout.dimension)?;
        if !layout.masked {
            frames.require_complete()?;
        }
        let centre = gmm.centre();
        let mut coefficients = Vec::with_capacity(layout.terms() * gmm.components());
        for (k, &weight) in gmm.weights.iter().enumerate() {
            let mut column = vec![0.0; layout.terms()];
            column[0] = f64::from(weight).ln();
            for (i, &centre) in centre.iter().enumerate() {
                let at = k * layout.dimension + i;
                let mean = f64::from(gmm.means[at]) - f64::from(centre);
                let variance = f64::from(gmm.variances[at]);
                column[layout.linear(i)] = mean / variance;
                column[layout.square(i)] = -0.5 / variance;
                column[layout.present(i)] -= 0.5 * ((TAU * variance).ln() + mean * mean / variance);
                if let Some(presence) = &gmm.presence {
                    let q = f64::from(presence[at]);
                    column[0] += (1.0 - q).ln();
                    column[layout.present(i)] += (q / (1.0 - q)).ln();
                }
            }
            coefficients.extend(column.iter().map(|&value| value as f32));
        }
        Ok(Self {
            layout,
            components: gmm.components(),
            centre,
            coefficients,
        })
    }

    /// Fills `block` from 1 to [`BLOCK`](super::frames::BLOCK) frames and returns their total log-likelihood.
    pub fn evaluate(&self, values: &[f32], block: &mut Block) -> f64 {
        let terms = self.layout.terms();
        block.len = values.len() / self.layout.dimension;
        self.expand(values, block);
        block.posteriors.resize(block.len * self.components, 0.0);
        matmul(
            MatMut::from_column_major_slice_mut(&mut block.posteriors, block.len, self.components),
            Accum::Replace,
            MatRef::from_column_major_slice(&block.terms, block.len, terms),
            MatRef::from_column_major_slice(&self.coefficients, terms, self.components),
            1.0,
            Par::Seq,
        );
        softmax_across_columns(&mut block.posteriors, block.len)
    }

    fn expand(&self, values: &[f32], block: &mut Block) {
        let (layout, len) = (self.layout, block.len);
        block.terms.resize(len * layout.terms(), 0.0);
        let (lower, squares) = block.terms.split_at_mut(len * layout.square(0));
        let (constant, lower) = lower.split_at_mut(len);
        let (linear, present) = lower.split_at_mut(len * layout.dimension);
        constant.fill(1.0);
        for (i, (column, centre)) in linear.chunks_exact_mut(len).zip(&self.centre).enumerate() {
            for (y, frame) in column.iter_mut().zip(values.chunks_exact(layout.dimension)) {
                *y = frame[i] - centre;
            }
        }
        for (m, y) in present.iter_mut().zip(linear.iter_mut()) {
            (*m, *y) = if y.is_nan() { (0.0, 0.0) } else { (1.0, *y) };
        }
        for (square, y) in squares.iter_mut().zip(linear) {
            *square = *y * *y;
        }
    }
}
