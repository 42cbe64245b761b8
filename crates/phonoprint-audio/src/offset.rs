//! Taking off a constant offset, which a faulty input adds to every sample, before any gain is applied.
//!
//! Ordinary recordings have small offsets too. Those are left, so that their scores stay as they were.

use std::collections::VecDeque;

use crate::selection::{Block, Selection};
use crate::{Error, quiet};

/// The offset is measured on this much of the start of a clip.
const MEASURED_SECONDS: usize = 30;

/// The clip is judged by the means of windows of 0.1 s, of which it must have a second's worth.
const WINDOWS_A_SECOND: usize = 10;

/// An offset is a fault beyond this share of full scale. The largest in 2,577 recordings of
/// LibriSpeech, Common Voice and speechocean762 is 0.013.
const LARGEST_ORDINARY: f64 = 0.018;

/// It is also a fault beyond this share of the sound's root mean square. The largest there is 0.14.
const LARGEST_ORDINARY_SHARE: f64 = 0.5;

/// The means of at least `STEADY_SHARE` of the windows must be this near the median, as a share of it.
/// That tells an offset from rumble and from clipping, whose means come and go.
const STEADY_WITHIN: f64 = 0.25;
const STEADY_SHARE: f64 = 0.8;

/// A selection's blocks, without their offset if it is a fault, and raised if they are very quiet.
pub(crate) struct Centred {
    selection: Selection,
    /// What was read to measure the offset, and has not been given out.
    ahead: VecDeque<Result<Option<Block>, Error>>,
    offset: Option<f32>,
    gain: Option<f32>,
}

impl Centred {
    /// `gain_of_whole` reads all of the clip, so it is only asked if the start is very quiet.
    pub(crate) fn new(
        mut selection: Selection,
        gain_of_whole: impl FnOnce() -> Option<f32>,
    ) -> Self {
        let rate = selection.rate() as usize;
        let wanted = MEASURED_SECONDS * rate;
        let (mut ahead, mut start) = (VecDeque::new(), Vec::new());
        while start.len() < wanted {
            ahead.push_back(selection.next_block());
            match ahead.back() {
                Some(Ok(Some(block))) => start.extend_from_slice(&block.samples),
                _ => break,
            }
        }
        start.truncate(wanted);
        Self {
            selection,
            ahead,
            offset: faulty_offset(&start, rate),
            gain: quiet::is_quiet(&start, rate).then(gain_of_whole).flatten(),
        }
    }

    pub(crate) fn rate(&self) -> u32 {
        self.selection.rate()
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>, Error> {
        let held = self.ahead.pop_front();
        let mut block = held.unwrap_or_else(|| self.selection.next_block())?;
        if let (Some(block), Some(offset)) = (&mut block, self.offset) {
            for sample in &mut block.samples {
                *sample -= offset;
            }
        }
        if let (Some(block), Some(gain)) = (&mut block, self.gain) {
            for sample in &mut block.samples {
                // Only a click goes past full scale.
                *sample = (*sample * gain).clamp(-1.0, 1.0);
            }
        }
        Ok(block)
    }
}

fn faulty_offset(samples: &[f32], rate: usize) -> Option<f32> {
    let offset = steady_mean(samples, rate / WINDOWS_A_SECOND)?;
    let sound = mean_of(samples, |sample| (sample - offset).powi(2)).sqrt();
    let limit = LARGEST_ORDINARY.min(LARGEST_ORDINARY_SHARE * sound);
    (offset.abs() > limit).then_some(offset as f32)
}

/// The mean that most windows share, if they share one. Silence that was added later is left out.
fn steady_mean(samples: &[f32], window: usize) -> Option<f64> {
    let windows = samples.chunks_exact(window);
    let sounding = windows.filter(|window| window.iter().any(|&sample| sample != 0.0));
    let mut means = Vec::from_iter(sounding.map(|window| mean_of(window, |sample| sample)));
    let count = means.len();
    if count < WINDOWS_A_SECOND {
        return None;
    }
    means.sort_by(f64::total_cmp);
    let median = means[count / 2];
    means.retain(|mean| (mean - median).abs() <= STEADY_WITHIN * median.abs());
    (means.len() as f64 >= STEADY_SHARE * count as f64)
        .then(|| means.iter().sum::<f64>() / means.len() as f64)
}

/// The mean of a `term` of each sample. Several sums run side by side, since each addition waits for the last.
fn mean_of(samples: &[f32], term: impl Fn(f64) -> f64) -> f64 {
    let mut sums = [0.0; 8];
    let (whole, rest) = samples.as_chunks::<8>();
    for some in whole {
        sums.iter_mut()
            .zip(some)
            .for_each(|(sum, &sample)| *sum += term(sample.into()));
    }
    let rest = rest.iter().map(|&sample| term(sample.into()));
    sums.into_iter().chain(rest).sum::<f64>() / samples.len() as f64
}
