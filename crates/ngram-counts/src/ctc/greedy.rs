//! The 1-best string of CTC posteriors.

use std::ops::Range;

use super::CtcOptions;
use crate::{Error, Token};

/// Takes each frame's best label, merges repeats and drops blanks, over chunks of any size.
///
/// CTC models mark a token in a frame or two and fill the rest of it with blanks. So a token lasts
/// until the next begins, unless the blanks between them pass [`CtcGreedy::PAUSE_SECONDS`]: those
/// are left as a gap, which is a pause.
#[derive(Debug, Clone)]
pub struct CtcGreedy {
    labels: Vec<String>,
    options: CtcOptions,
    /// Each token's label and frames.
    runs: Vec<(usize, Range<usize>)>,
    frames: usize,
}

impl CtcGreedy {
    /// The longest run of blanks that is part of the token before it.
    pub const PAUSE_SECONDS: f64 = 0.2;

    /// A decoder for a model with these labels, in column order.
    pub fn new(labels: &[impl AsRef<str>], options: &CtcOptions) -> Result<Self, Error> {
        options.validate(labels.len())?;
        let labels = labels
            .iter()
            .map(|label| label.as_ref().to_owned())
            .collect();
        Ok(Self {
            labels,
            options: *options,
            runs: Vec::new(),
            frames: 0,
        })
    }

    /// Adds the next frames, one after another, each with a score for every label.
    pub fn push(&mut self, frames: &[f32]) -> Result<(), Error> {
        for scores in frames.chunks(self.labels.len()) {
            let best = self.options.best(scores, self.labels.len(), self.frames)?;
            match self.runs.last_mut() {
                Some((label, run)) if *label == best && run.end == self.frames => run.end += 1,
                _ if best == self.options.blank => {}
                _ => self.runs.push((best, self.frames..self.frames + 1)),
            }
            self.frames += 1;
        }
        Ok(())
    }

    /// The tokens, with times from the first frame.
    pub fn finish(self) -> Vec<Token<'static>> {
        let seconds = |frames: usize| frames as f64 * self.options.frame_shift;
        let next_starts = self
            .runs
            .iter()
            .skip(1)
            .map(|(_, run)| run.start)
            .chain([self.frames]);
        let tokens = self
            .runs
            .iter()
            .zip(next_starts)
            .map(|((label, run), next)| {
                let end = if seconds(next - run.end) > Self::PAUSE_SECONDS + 1e-9 {
                    run.end
                } else {
                    next
                };
                Token::timed(
                    self.labels[*label].clone(),
                    seconds(run.start),
                    seconds(end),
                )
            });
        tokens.collect()
    }
}
