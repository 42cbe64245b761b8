//! Posterior-weighted sums of the terms: the E step.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::frames::{BLOCK, Frames};
use super::kernel::{Block, Kernel, Layout};
use super::model::DiagGmm;
use crate::error::Result;

/// Frames that one thread sums in single precision. Fixed, so that rounding ignores the thread count.
const TASK: usize = 8 * BLOCK;
/// Tasks whose results are held at once.
const WAVE: usize = 256;

/// The highest power of the frames to sum.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Zeroth,
    First,
    Second,
}

pub(crate) struct Moments {
    pub log_likelihood: f64,
    layout: Layout,
    terms: usize,
    /// Terms × components, column-major.
    sums: Vec<f64>,
}

/// One component's sums, with γ its posterior and y a frame less the kernel's centre.
pub(crate) struct ComponentSums<'a> {
    layout: Layout,
    sums: &'a [f64],
}

impl DiagGmm {
    /// Σₜ ln p(xₜ), in natural logs.
    ///
    /// # Errors
    /// If the frames have another dimension, or missing values that the mixture does not model.
    pub fn log_likelihood(&self, frames: Frames<'_>) -> Result<f64> {
        Ok(Moments::gather(&Kernel::new(self, frames)?, frames, Order::Zeroth).log_likelihood)
    }

    /// Each component's posterior probability, summed over the frames.
    ///
    /// # Errors
    /// As [`Self::log_likelihood`].
    pub fn occupancy(&self, frames: Frames<'_>) -> Result<Vec<f64>> {
        let moments = Moments::gather(&Kernel::new(self, frames)?, frames, Order::Zeroth);
        Ok(moments.components().map(|sums| sums.count()).collect())
    }
}

impl Moments {
    pub fn gather(kernel: &Kernel, frames: Frames<'_>, order: Order) -> Self {
        let layout = kernel.layout;
        let terms = match order {
            Order::Zeroth => 1,
            Order::First => layout.square(0),
            Order::Second => layout.terms(),
        };
        let mut total = Self {
            log_likelihood: 0.0,
            layout,
            terms,
            sums: vec![0.0; terms * kernel.components],
        };
        for wave in frames.values.chunks(WAVE * TASK * layout.dimension) {
            let parts: Vec<_> = wave
                .par_chunks(TASK * layout.dimension)
                .map_init(Block::default, |block, task| {
                    sum_task(kernel, task, terms, block)
                })
                .collect();
            for (log_likelihood, sums) in parts {
                total.log_likelihood += log_likelihood;
                for (sum, part) in total.sums.iter_mut().zip(sums) {
                    *sum += f64::from(part);
                }
            }
        }
        total
    }

    pub fn components(&self) -> impl Iterator<Item = ComponentSums<'_>> {
        self.sums
            .chunks_exact(self.terms)
            .map(|sums| ComponentSums {
                layout: self.layout,
                sums,
            })
    }
}

impl ComponentSums<'_> {
    /// Σ γ.
    pub fn count(&self) -> f64 {
        self.sums[0]
    }

    /// Σ γ over the frames in which value `i` is present.
    pub fn present(&self, i: usize) -> f64 {
        self.sums[self.layout.present(i)]
    }

    /// Σ γ·yᵢ.
    pub fn linear(&self, i: usize) -> f64 {
        self.sums[self.layout.linear(i)]
    }

    /// Σ γ·yᵢ².
    pub fn square(&self, i: usize) -> f64 {
        self.sums[self.layout.square(i)]
    }
}

fn sum_task(kernel: &Kernel, values: &[f32], terms: usize, block: &mut Block) -> (f64, Vec<f32>) {
    let mut log_likelihood = 0.0;
    let mut sums = vec![0.0; terms * kernel.components];
    for values in values.chunks(BLOCK * kernel.layout.dimension) {
        log_likelihood += kernel.evaluate(values, block);
        matmul(
            MatMut::from_column_major_slice_mut(&mut sums, terms, kernel.components),
            Accum::Add,
            MatRef::from_row_major_slice(&block.terms[..terms * block.len], terms, block.len),
            MatRef::from_column_major_slice(&block.posteriors, block.len, kernel.components),
            1.0,
            Par::Seq,
        );
    }
    (log_likelihood, sums)
}
