//! Frame-by-frame likelihood ratios over each frame's best components.

use pulp::{Arch, Simd, WithSimd};

use super::adapt::AdaptedMeans;
use super::frames::{BLOCK, Frames};
use super::kernel::{Block, Kernel};
use super::model::DiagGmm;
use super::softmax::softmax_across_columns;
use crate::error::{Result, check_size, require};

/// Test frames with the components that explain each best, found once and used for every model.
#[derive(Debug, Clone)]
pub struct Shortlist {
    dimension: usize,
    /// Size of the mixture's table of means.
    means: usize,
    top: usize,
    frames: Vec<f32>,
    /// `top` per frame, best first.
    choices: Vec<Choice>,
}

/// One of a frame's best components.
#[derive(Debug, Clone, Copy)]
struct Choice {
    component: u32,
    /// The log of its posterior among those listed.
    log_posterior: f32,
}

impl DiagGmm {
    /// Finds each frame's `top` most probable components, or all if there are fewer.
    ///
    /// # Errors
    /// If `top` is 0, or the frames have another dimension or missing values.
    pub fn shortlist(&self, frames: Frames<'_>, top: usize) -> Result<Shortlist> {
        require(top > 0, "top", 0.0, "at least 1")?;
        frames.require_complete()?;
        let kernel = Kernel::new(self, frames)?;
        let top = top.min(self.components());
        let mut choices = Vec::with_capacity(frames.len() * top);
        let mut block = Block::default();
        // The best components so far, each with its posterior, best first.
        let mut best: Vec<(u32, f32)> = Vec::with_capacity(top + 1);
        for values in frames.values.chunks(BLOCK * frames.dimension) {
            kernel.evaluate(values, &mut block);
            for t in 0..block.len {
                best.clear();
                for (k, &posterior) in (0..).zip(block.posteriors[t..].iter().step_by(block.len)) {
                    if best.len() < top || posterior > best[top - 1].1 {
                        let rank = best.partition_point(|&(_, other)| other >= posterior);
                        best.insert(rank, (k, posterior));
                        best.truncate(top);
                    }
                }
                let listed: f32 = best.iter().map(|&(_, posterior)| posterior).sum();
                choices.extend(best.iter().map(|&(component, posterior)| Choice {
                    component,
                    log_posterior: (posterior / listed).ln(),
                }));
            }
        }
        Ok(Shortlist {
            dimension: self.dimension(),
            means: self.means.len(),
            top,
            frames: frames.values.to_vec(),
            choices,
        })
    }

    /// The mean over the test frames of ln p(x | adapted) − ln p(x | this mixture), both summed over the
    /// frame's listed components. No frames give 0.
    ///
    /// # Errors
    /// If either argument comes from a mixture of another size.
    pub fn log_likelihood_ratio(&self, adapted: &AdaptedMeans, test: &Shortlist) -> Result<f64> {
        let dimension = self.dimension();
        check_size("adapted means", adapted.offsets.len(), self.means.len())?;
        check_size("means behind the shortlist", test.means, self.means.len())?;
        check_size("values per frame", test.dimension, dimension)?;
        let total = Arch::new().dispatch(Ratio {
            gmm: self,
            offsets: &adapted.offsets,
            test,
        });
        Ok(total / (test.frames.len() / dimension).max(1) as f64)
    }
}

/// The sum of the frames' log-likelihood ratios.
struct Ratio<'a> {
    gmm: &'a DiagGmm,
    offsets: &'a [f32],
    test: &'a Shortlist,
}

impl WithSimd for Ratio<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let Self { gmm, offsets, test } = self;
        let (dimension, top) = (test.dimension, test.top);
        let values_of = |k: usize| k * dimension..(k + 1) * dimension;
        // Moving a mean by d·σ adds slope·x + intercept to that component's log density.
        let mut slopes = offsets.to_vec();
        for (slope, variance) in slopes.iter_mut().zip(&gmm.variances) {
            *slope /= variance.sqrt();
        }
        let mut intercepts = vec![0.0; gmm.components()];
        for (k, intercept) in intercepts.iter_mut().enumerate() {
            let offsets = &offsets[values_of(k)];
            *intercept = -dot(simd, &slopes[values_of(k)], &gmm.means[values_of(k)])
                - 0.5 * dot(simd, offsets, offsets);
        }
        let mut total = 0.0;
        let mut terms = vec![0.0; BLOCK * top];
        let blocks = test.frames.chunks(BLOCK * dimension);
        for (block, choices) in blocks.zip(test.choices.chunks(BLOCK * top)) {
            let len = choices.len() / top;
            let frames = block.chunks_exact(dimension).zip(choices.chunks_exact(top));
            for (t, (frame, choices)) in frames.enumerate() {
                for (rank, choice) in choices.iter().enumerate() {
                    let k = choice.component as usize;
                    let change = dot(simd, &slopes[values_of(k)], frame) + intercepts[k];
                    terms[rank * len + t] = choice.log_posterior + change;
                }
            }
            total += softmax_across_columns(&mut terms[..len * top], len);
        }
        total
    }
}

/// A dot product whose rounding does not depend on where the slices lie in memory.
#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (S::as_simd_f32s(a), S::as_simd_f32s(b));
    let mut lanes = simd.splat_f32s(0.0);
    for (&a, &b) in a.iter().zip(b) {
        lanes = simd.mul_add_e_f32s(a, b, lanes);
    }
    if !a_rest.is_empty() {
        lanes = simd.mul_add_e_f32s(
            simd.partial_load_f32s(a_rest),
            simd.partial_load_f32s(b_rest),
            lanes,
        );
    }
    simd.reduce_sum_f32s(lanes)
}
