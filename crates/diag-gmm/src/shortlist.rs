//! Frame-by-frame likelihood ratios over each frame's best components.

use crate::adapt::dot;
use crate::error::same_size;
use crate::kernel::{BLOCK, Block, Kernel};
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
        // Moving a mean by d·σ adds slope·x + intercept to that component's log density.
        let slopes: Vec<f32> = adapted
            .offsets
            .iter()
            .zip(&self.variances)
            .map(|(d, v)| d / v.sqrt())
            .collect();
        let own = |k: usize| k * dimension..(k + 1) * dimension;
        let intercept = |k| {
            let offsets = &adapted.offsets[own(k)];
            -dot(&slopes[own(k)], &self.means[own(k)]) - 0.5 * dot(offsets, offsets)
        };
        let intercepts: Vec<f32> = (0..self.components()).map(intercept).collect();
        let mut total = 0.0;
        let mut terms = vec![0.0; test.top];
        for (frame, choices) in test
            .frames
            .chunks_exact(dimension)
            .zip(test.choices.chunks_exact(test.top))
        {
            for (term, &(k, log_posterior)) in terms.iter_mut().zip(choices) {
                *term =
                    log_posterior + dot(&slopes[own(k as usize)], frame) + intercepts[k as usize];
            }
            let peak = terms.iter().copied().fold(f32::MIN, f32::max);
            total += f64::from(
                peak + terms
                    .iter()
                    .map(|term| (term - peak).exp())
                    .sum::<f32>()
                    .ln(),
            );
        }
        Ok(total / (test.frames.len() / dimension).max(1) as f64)
    }
}
