//! The 1-best string of CTC posteriors.

use std::ops::Range;

use super::CtcOptions;
use crate::Token;
use crate::error::{Error, require};

/// Takes each frame's best label, merges repeats and drops blanks, over chunks of any size.
///
/// CTC models mark a token in a frame or two and fill the rest of it with blanks. So a token lasts
/// until the next begins, unless the blanks between them pass [`CtcGreedy::PAUSE_SECONDS`]: those
/// are left as a gap, which is a pause.
#[derive(Debug, Clone)]
pub struct CtcGreedy {
    labels: Vec<String>,
    options: CtcOptions,
    /// The tokens of the stretches before the present one.
    tokens: Vec<Token<'static>>,
    /// The number of frames in those stretches.
    earlier_frames: usize,
    stretch: Stretch,
}

/// Frames that follow one another, timed from one start.
#[derive(Debug, Clone, Default)]
struct Stretch {
    /// The time of the first frame, in seconds.
    start: f64,
    frames: usize,
    runs: Vec<Run>,
    /// The label of the token that was still going when the stretch before this one ended.
    unfinished: Option<usize>,
}

/// Neighbouring frames with the same best label, which is not the blank.
#[derive(Debug, Clone)]
struct Run {
    label: usize,
    frames: Range<usize>,
}

/// Chunks touch when less than this many frames lie between them. A convolutional model drops a
/// frame or two at the end of each chunk.
const TOUCHING_FRAMES: f64 = 3.0;
/// Keeps rounding from turning blanks of exactly [`CtcGreedy::PAUSE_SECONDS`] into a pause.
const ROUNDING_SECONDS: f64 = 1e-9;

impl CtcGreedy {
    /// The longest run of blanks that is part of the token before it.
    pub const PAUSE_SECONDS: f64 = 0.2;

    /// A decoder for a model with these labels, in column order.
    pub fn new(labels: &[impl AsRef<str>], options: &CtcOptions) -> Result<Self, Error> {
        options.validate(labels.len())?;
        Ok(Self {
            labels: labels.iter().map(|label| label.as_ref().into()).collect(),
            options: *options,
            tokens: Vec::new(),
            earlier_frames: 0,
            stretch: Stretch::default(),
        })
    }

    /// Adds the next frames, one after another, each with a score for every label. They follow the
    /// frames before them without a break, or start at time 0.
    pub fn push(&mut self, frames: &[f32]) -> Result<(), Error> {
        let stretch = &mut self.stretch;
        for scores in frames.chunks(self.labels.len()) {
            let frame = stretch.frames;
            let label =
                self.options
                    .best(scores, self.labels.len(), self.earlier_frames + frame)?;
            match stretch.runs.last_mut() {
                Some(run) if run.label == label && run.frames.end == frame => run.frames.end += 1,
                _ if label == self.options.blank => {}
                _ => stretch.runs.push(Run {
                    label,
                    frames: frame..frame + 1,
                }),
            }
            stretch.frames += 1;
        }
        Ok(())
    }

    /// Adds a chunk whose first frame is at `start` seconds, so that times do not drift when a
    /// recording is decoded in pieces.
    ///
    /// A token that ends one chunk and begins the next is one token, if the chunks are less than
    /// three frames apart. Blanks at the start of a chunk lengthen no token of the chunk before.
    pub fn push_at(&mut self, start: f64, frames: &[f32]) -> Result<(), Error> {
        require(
            start.is_finite(),
            "a chunk must start at a finite number of seconds",
        )?;
        let gap = start - self.time_of(self.stretch.frames);
        let touches = gap.abs() < TOUCHING_FRAMES * self.options.frame_shift;
        let unfinished = match self.stretch.runs.last() {
            Some(run) if touches && run.frames.end == self.stretch.frames => Some(run.label),
            _ => None,
        };
        self.write_tokens();
        self.earlier_frames += self.stretch.frames;
        self.stretch = Stretch {
            start,
            unfinished,
            ..Stretch::default()
        };
        self.push(frames)
    }

    /// The tokens, each with its times.
    pub fn finish(mut self) -> Vec<Token<'static>> {
        self.write_tokens();
        self.tokens
    }

    /// Turns the runs of the present stretch into tokens.
    fn write_tokens(&mut self) {
        let stretch = &self.stretch;
        for (index, run) in stretch.runs.iter().enumerate() {
            let next_start = match stretch.runs.get(index + 1) {
                Some(next) => next.frames.start,
                None => stretch.frames,
            };
            let blanks = (next_start - run.frames.end) as f64 * self.options.frame_shift;
            let is_pause = blanks > Self::PAUSE_SECONDS + ROUNDING_SECONDS;
            let start = self.time_of(run.frames.start);
            let end = self.time_of(if is_pause { run.frames.end } else { next_start });
            if run.frames.start == 0
                && stretch.unfinished == Some(run.label)
                && let Some(last) = self.tokens.last_mut()
                && let Some(span) = &mut last.span
            {
                span.end = end;
            } else {
                let label = self.labels[run.label].clone();
                self.tokens.push(Token::timed(label, start, end));
            }
        }
    }

    /// The time of a frame of the present stretch, in seconds.
    fn time_of(&self, frame: usize) -> f64 {
        self.stretch.start + frame as f64 * self.options.frame_shift
    }
}
