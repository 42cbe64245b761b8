//! Frame-by-frame likelihood ratios over each frame's best components.

use pulp::{Arch, Simd, WithSimd};

use crate::error::same_size;
use crate::kernel::{BLOCK, Block, Kernel};
use crate::softmax::softmax_across_columns;
use crate::{AdaptedMeans, DiagGmm, Error, Frames};

/// Test frames with the components that explain each best, found once and used for every model.
#[derive(Debug, Clone)]
pub struct Shortlist {
    dimension: usize,
    /// Size of the mixture's table of means.
    means: usize,
    top: usize,
    frames: Vec<f32>,
    /// `top` per frame: a component, and the log of its posterior among those listed.
    choices: Vec<(u32, f32)>,
}

impl DiagGmm {
    /// Finds each frame's `top` most probable components, or all if there are fewer.
    ///
    /// # Errors
    /// If `top` is 0, or the frames have another dimension or missing values.
    pub fn shortlist(&self, frames: Frames<'_>, top: usize) -> Result<Shortlist, Error> {
        Error::require(top > 0, "top", 0.0, "at least 1")?;
        frames.require_complete()?;
        let kernel = Kernel::new(self, frames)?;
        let top = top.min(self.components());
        let mut choices = Vec::with_capacity(frames.len() * top);
        let mut block = Block::default();
        let mut best: Vec<(u32, f32)> = Vec::with_capacity(top + 1);
        for values in frames.values.chunks(BLOCK * frames.dimension) {
            kernel.evaluate(values, &mut block);
            for t in 0..block.len {
                best.clear();
                for (k, &posterior) in (0..).zip(block.posteriors[t..].iter().step_by(block.len)) {
                    if best.len() < top || posterior > best[top - 1].1 {
                        best.insert(
                            best.partition_point(|entry| entry.1 >= posterior),
                            (k, posterior),
                        );
                        best.truncate(top);
                    }
                }
                let listed: f32 = best.iter().map(|entry| entry.1).sum();
                choices.extend(
                    best.iter()
                        .map(|&(k, posterior)| (k, (posterior / listed).ln())),
                );
            }
        }
        let (dimension, means) = (self.dimension(), self.means.len());
        Ok(Shortlist {
            dimension,
            means,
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
    pub fn log_likelihood_ratio(
        &self,
        adapted: &AdaptedMeans,
        test: &Shortlist,
    ) -> Result<f64, Error> {
        let dimension = self.dimension();
        same_size("adapted means", adapted.offsets.len(), self.means.len())?;
        same_size("means behind the shortlist", test.means, self.means.len())?;
        same_size("values per frame", test.dimension, dimension)?;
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
        let own = |k: usize| k * dimension..(k + 1) * dimension;
        // Moving a mean by d·σ adds slope·x + intercept to that component's log density.
        let mut slopes = offsets.to_vec();
        for (slope, variance) in slopes.iter_mut().zip(&gmm.variances) {
            *slope /= variance.sqrt();
        }
        let mut intercepts = vec![0.0; gmm.components()];
        for (k, intercept) in intercepts.iter_mut().enumerate() {
            let offsets = &offsets[own(k)];
            *intercept =
                -dot(simd, &slopes[own(k)], &gmm.means[own(k)]) - 0.5 * dot(simd, offsets, offsets);
        }
        let mut total = 0.0;
        let mut terms = vec![0.0; BLOCK * top];
        for (frames, choices) in test
            .frames
            .chunks(BLOCK * dimension)
            .zip(test.choices.chunks(BLOCK * top))
        {
            let len = choices.len() / top;
            for (t, (frame, choices)) in frames
                .chunks_exact(dimension)
                .zip(choices.chunks_exact(top))
                .enumerate()
            {
                for (rank, &(k, log_posterior)) in choices.iter().enumerate() {
                    let change =
                        dot(simd, &slopes[own(k as usize)], frame) + intercepts[k as usize];
                    terms[rank * len + t] = log_posterior + change;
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
