//! Frame posteriors from a CTC recogniser.
//!
//! An alignment picks one label for each frame, independently. Merging its repeats and dropping
//! its blanks gives a token string.

mod expected;
mod greedy;

pub use expected::CtcCounter;
pub use greedy::CtcGreedy;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, require};

/// How to read a matrix of frames by labels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CtcOptions {
    /// The blank's column. The default is 0.
    pub blank: usize,
    /// A frame's posteriors are softmax(log score / temperature). The default is 1.
    pub temperature: f64,
    /// Posteriors below this are dropped, bar each frame's greatest, and the rest rescaled to sum
    /// to 1. Counts are exact at 0. The default is 0.0001.
    pub floor: f64,
    /// Seconds from one frame to the next. The default is 0.02.
    pub frame_shift: f64,
    /// The scores are probabilities. By default they are logits or natural-log probabilities.
    pub probabilities: bool,
}

impl Default for CtcOptions {
    fn default() -> Self {
        Self {
            blank: 0,
            temperature: 1.0,
            floor: 1e-4,
            frame_shift: 0.02,
            probabilities: false,
        }
    }
}

impl CtcOptions {
    /// Checks the options for a model with this many labels, the blank included.
    pub fn validate(&self, labels: usize) -> Result<()> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        require(
            self.blank < labels,
            &format!(
                "the blank is column {} but there are {labels} labels, counted from 0",
                self.blank
            ),
        )?;
        require(
            positive(self.temperature),
            "the temperature must be above 0",
        )?;
        require(
            (0.0..=1.0).contains(&self.floor),
            "the posterior floor must be from 0 to 1",
        )?;
        require(
            positive(self.frame_shift),
            "the frame shift must be a positive number of seconds, such as 0.02",
        )
    }

    /// The column of the greatest score in frame number `frame`, once the frame is checked.
    fn best(&self, scores: &[f32], labels: usize, frame: usize) -> Result<usize> {
        let fault = |fault| Err(Error::Frame { frame, fault });
        if scores.len() != labels {
            return fault("is cut short; give one score for each label, the blank included");
        }
        if scores
            .iter()
            .any(|&score| score.is_nan() || score == f32::INFINITY)
        {
            return fault("holds NaN or infinity; check the model that made it");
        }
        if self.probabilities && scores.iter().any(|&score| score < 0.0) {
            return fault("holds a negative probability; read the scores as logarithms");
        }
        let mut best = 0;
        for label in 1..labels {
            if scores[label] > scores[best] {
                best = label;
            }
        }
        let impossible = if self.probabilities {
            0.0
        } else {
            f32::NEG_INFINITY
        };
        if scores[best] == impossible {
            return fault("gives every label probability 0; remove the padding frames");
        }
        Ok(best)
    }

    /// Replaces `posteriors` with those of a frame, after the temperature and the floor.
    fn posteriors(&self, scores: &[f32], best: usize, posteriors: &mut Vec<f64>) {
        let log = |score: f32| {
            if self.probabilities {
                f64::from(score).ln()
            } else {
                f64::from(score)
            }
        };
        let highest = log(scores[best]);
        posteriors.clear();
        posteriors.extend(
            scores
                .iter()
                .map(|&score| ((log(score) - highest) / self.temperature).exp()),
        );
        let least = (self.floor * posteriors.iter().sum::<f64>()).min(1.0);
        for share in posteriors.iter_mut() {
            if *share < least {
                *share = 0.0;
            }
        }
        let total: f64 = posteriors.iter().sum();
        for share in posteriors.iter_mut() {
            *share /= total;
        }
    }
}
