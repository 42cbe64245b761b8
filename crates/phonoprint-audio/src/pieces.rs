//! Cutting long audio at pauses.

use crate::Error;
use crate::offset::Centred;
use crate::quiet::energy;
use crate::resample::Resampler;
use crate::selection::Block;

/// The lowest limit on a piece's length that can be asked for, in seconds.
pub const MIN_PIECE_LIMIT: f64 = 2.0;

/// A pause is sought as this many frames of 10 ms, longer than the closure of any stop consonant.
const PAUSE_FRAMES: usize = 30;

/// Unbroken audio, short enough to hold in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// The time of the first sample, in seconds from the start of the recording.
    pub offset: f64,
    /// Samples a second.
    pub rate: u32,
    /// The samples.
    pub samples: Vec<f32>,
}

impl Piece {
    /// The length in seconds.
    pub fn duration(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }
}

/// The pieces of a clip in order of time; see [`Clip::pieces`](crate::Clip::pieces). An error ends
/// them.
///
/// Every sample is in exactly one piece, and no piece crosses from one span into another. Audio
/// over the limit is cut in the middle of its quietest 0.3 s between 40% and 95% of the limit.
pub struct Pieces {
    /// `None` once the clip has ended or failed.
    selection: Option<Centred>,
    resampler: Option<Resampler>,
    rate: u32,
    limit: usize,
    held: Vec<f32>,
    span_offset: f64,
    /// Samples of the current span given out so far.
    position: u64,
    /// The start of the next span, read while the current one was still held.
    upcoming: Option<Block>,
}

impl Pieces {
    pub(crate) fn new(selection: Centred, rate: u32, max_seconds: f64) -> Self {
        Self {
            resampler: (selection.rate() != rate).then(|| Resampler::new(selection.rate(), rate)),
            selection: Some(selection),
            rate,
            limit: (max_seconds * f64::from(rate)) as usize,
            held: Vec::new(),
            span_offset: 0.0,
            position: 0,
            upcoming: None,
        }
    }

    fn hold(&mut self, samples: &[f32]) {
        match &mut self.resampler {
            Some(resampler) => self.held.extend(resampler.push(samples)),
            None => self.held.extend(samples),
        }
    }

    fn take_piece(&mut self, length: usize) -> Piece {
        let rest = self.held.split_off(length);
        let offset = self.span_offset + self.position as f64 / f64::from(self.rate);
        self.position += length as u64;
        Piece {
            offset,
            rate: self.rate,
            samples: std::mem::replace(&mut self.held, rest),
        }
    }
}

impl Iterator for Pieces {
    type Item = Result<Piece, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.held.len() <= self.limit {
            let span_has_ended = self.upcoming.is_some() || self.selection.is_none();
            if span_has_ended && !self.held.is_empty() {
                return Some(Ok(self.take_piece(self.held.len())));
            }
            if let Some(block) = self.upcoming.take() {
                (self.span_offset, self.position) = (block.offset, 0);
                self.hold(&block.samples);
                continue;
            }
            match self.selection.as_mut()?.next_block() {
                Ok(Some(block)) if !block.starts_span => self.hold(&block.samples),
                Ok(next_span) => {
                    if let Some(resampler) = &mut self.resampler {
                        self.held.extend(resampler.finish());
                    }
                    self.selection.take_if(|_| next_span.is_none());
                    self.upcoming = next_span;
                }
                Err(error) => {
                    (self.selection, self.held) = (None, Vec::new());
                    return Some(Err(error));
                }
            }
        }
        let cut = quietest_point(&self.held[..self.limit], self.rate as usize / 100);
        Some(Ok(self.take_piece(cut)))
    }
}

/// The middle of the quietest run of frames, the latest if several tie.
fn quietest_point(samples: &[f32], frame: usize) -> usize {
    let frames = samples.len() / frame;
    let (first, last) = (frames * 2 / 5, frames * 19 / 20);
    let searched = &samples[first * frame..last * frame];
    let energies: Vec<f32> = searched.chunks(frame).map(energy).collect();
    let (start, _) = energies
        .windows(PAUSE_FRAMES)
        .map(|window| window.iter().sum::<f32>())
        .enumerate()
        .rev()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("the lowest limit holds several windows");
    (first + start + PAUSE_FRAMES / 2) * frame
}
