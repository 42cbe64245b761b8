//! A clip as blocks of mono samples at a chosen rate.

use std::collections::VecDeque;

use crate::resample::Resampler;
use crate::selection::Selection;
use crate::{Clip, Error, Problem, SAMPLE_RATES};

/// The blocks of a clip in order of time; see [`Clip::stream`]. It stops after an error.
pub struct Stream {
    /// `None` once the clip has ended or failed.
    selection: Option<Selection>,
    resampler: Option<Resampler>,
    rate: u32,
    ready: VecDeque<Block>,
    span_offset: f64,
    /// Samples of the current span given out so far.
    position: u64,
}

/// Consecutive samples, never none. How many come at once depends on the file's format.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The time of the first sample, in seconds from the start of the recording.
    pub offset: f64,
    /// Whether a span, or the whole recording, starts here. Otherwise the samples continue the
    /// previous block's.
    pub starts_span: bool,
    /// The samples.
    pub samples: Vec<f32>,
}

impl Stream {
    pub(crate) fn open(clip: &Clip, rate: u32) -> Result<Self, Error> {
        if !SAMPLE_RATES.contains(&rate) {
            let fault = format!("cannot be resampled to {rate} Hz; the range is {SAMPLE_RATES:?}");
            return Err(Problem::BadRequest(fault).at(clip.file.path()));
        }
        let selection = Selection::open(clip)?;
        Ok(Self {
            resampler: (selection.rate() != rate).then(|| Resampler::new(selection.rate(), rate)),
            selection: Some(selection),
            rate,
            ready: VecDeque::new(),
            span_offset: 0.0,
            position: 0,
        })
    }

    fn accept(&mut self, block: Block) {
        if block.starts_span {
            self.finish_span();
            (self.span_offset, self.position) = (block.offset, 0);
        }
        let samples = match &mut self.resampler {
            Some(resampler) => resampler.push(&block.samples),
            None => block.samples,
        };
        self.emit(samples);
    }

    fn finish_span(&mut self) {
        if let Some(tail) = self.resampler.as_mut().map(Resampler::finish) {
            self.emit(tail);
        }
    }

    fn emit(&mut self, samples: Vec<f32>) {
        if samples.is_empty() {
            return;
        }
        let offset = self.span_offset + self.position as f64 / f64::from(self.rate);
        let starts_span = self.position == 0;
        self.position += samples.len() as u64;
        self.ready.push_back(Block {
            offset,
            starts_span,
            samples,
        });
    }
}

impl Iterator for Stream {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.selection.as_mut()?.next_block() {
                Ok(Some(block)) => self.accept(block),
                Ok(None) => {
                    self.selection = None;
                    self.finish_span();
                }
                Err(error) => {
                    self.selection = None;
                    return Some(Err(error));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
