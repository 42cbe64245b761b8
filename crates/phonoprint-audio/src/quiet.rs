//! Raising a very quiet recording to an ordinary level.
//!
//! Recognisers and measures have floors, under which all speech looks alike to them, so two very quiet
//! strangers would be taken for one speaker. Ordinary levels are left, so that their scores stay as they were.

use crate::Error;
use crate::selection::Selection;

/// A clip is very quiet if no second of it has this root mean square, which is 48 dB under full scale.
const QUIETEST_ORDINARY: f32 = 0.004;

/// Its loudest second is raised to this, which is usual in corpora of read speech.
const ORDINARY: f32 = 0.08;

/// Whether some samples, at `rate` a second, are all very quiet.
pub(crate) fn is_quiet(samples: &[f32], rate: usize) -> bool {
    let mut seconds = samples.chunks(rate);
    seconds.all(|second| deviation(second) < QUIETEST_ORDINARY)
}

/// What a clip's samples are multiplied by, if it is very quiet from start to end.
pub(crate) fn gain(mut clip: Selection) -> Result<Option<f32>, Error> {
    let rate = clip.rate() as usize;
    let (mut held, mut loudest) = (Vec::new(), 0.0_f32);
    while let Some(block) = clip.next_block()? {
        held.extend(block.samples);
        while held.len() >= rate {
            loudest = loudest.max(deviation(&held[..rate]));
            held.drain(..rate);
        }
        if loudest >= QUIETEST_ORDINARY {
            return Ok(None);
        }
    }
    loudest = loudest.max(deviation(&held));
    Ok((loudest > 0.0 && loudest < QUIETEST_ORDINARY).then(|| ORDINARY / loudest))
}

/// The root mean square about the mean, so that a constant offset is not taken for sound.
fn deviation(samples: &[f32]) -> f32 {
    (energy(samples) / samples.len().max(1) as f32).sqrt()
}

/// The sum of squares about the mean.
pub(crate) fn energy(samples: &[f32]) -> f32 {
    let mean = samples.iter().sum::<f32>() / samples.len() as f32;
    samples.iter().map(|sample| (sample - mean).powi(2)).sum()
}
