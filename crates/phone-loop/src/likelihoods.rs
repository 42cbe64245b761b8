//! How well each state of a loop explains each frame.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::PhoneLoop;
use crate::error::{Error, Result, check_frames, require};
use crate::rows::vectorised;

/// Log-likelihoods are kept in steps of one over this many nats.
const STEPS_PER_NAT: f32 = 256.0;
const COST_BYTES: usize = size_of::<u16>();

/// The log-likelihood of every state at every frame of one utterance, with the loop that they
/// belong to. All results are made from this, so it is the thing to cache.
///
/// A value is held in two bytes, as its distance below the frame's highest, to 1/256 of a nat and
/// up to 256 nats. An hour takes 92 MB with the US English model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Likelihoods {
    phone_loop: Arc<PhoneLoop>,
    /// Each frame's highest log-likelihood.
    peaks: Vec<f32>,
    /// For each frame and state, the steps below that, in little-endian order.
    #[serde(with = "serde_bytes")]
    costs: Vec<u8>,
}

#[derive(Deserialize)]
struct Unchecked {
    phone_loop: Arc<PhoneLoop>,
    peaks: Vec<f32>,
    #[serde(with = "serde_bytes")]
    costs: Vec<u8>,
}

impl Likelihoods {
    /// From natural logs: one frame after another, each with a value for every state of the loop.
    pub fn new(phone_loop: Arc<PhoneLoop>, log_likelihoods: &[f32]) -> Result<Self> {
        let states = phone_loop.state_count();
        require(
            log_likelihoods.len().is_multiple_of(states),
            &format!("each frame needs {states} log-likelihoods, one for each state"),
        )?;
        check_frames(log_likelihoods.len() / states)?;
        let mut peaks = Vec::with_capacity(log_likelihoods.len() / states);
        let mut costs = vec![[0; COST_BYTES]; log_likelihoods.len()];
        let mut is_sound = true;
        vectorised(
            #[inline(always)]
            || {
                for (frame, costs) in log_likelihoods.chunks(states).zip(costs.chunks_mut(states)) {
                    let peak = highest(frame);
                    is_sound &=
                        (frame.iter()).fold(peak.is_finite(), |all, value| all & !value.is_nan());
                    peaks.push(peak);
                    for (cost, value) in costs.iter_mut().zip(frame) {
                        *cost = whole_steps((peak - value) * STEPS_PER_NAT + 0.5).to_le_bytes();
                    }
                }
            },
        );
        require(
            is_sound,
            "each frame needs a finite log-likelihood, and none may be NaN or infinity",
        )?;
        Ok(Self {
            phone_loop,
            peaks,
            costs: costs.into_flattened(),
        })
    }

    /// The loop.
    pub fn phone_loop(&self) -> &Arc<PhoneLoop> {
        &self.phone_loop
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.peaks.len()
    }

    /// The log-likelihoods as they are held: one frame after another, each with every state's.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.peaks.iter().enumerate().flat_map(|(frame, &peak)| {
            let costs = self.costs_at(frame).iter();
            costs.map(move |&cost| f64::from(peak) + below_peak(cost))
        })
    }

    /// Bytes that are equal for equal speech, to hash.
    pub fn as_bytes(&self) -> &[u8] {
        &self.costs
    }

    /// Some of the frames as an utterance of their own. Those past the end are left out.
    #[must_use]
    pub fn slice(&self, frames: Range<usize>) -> Self {
        let end = frames.end.min(self.frames());
        let start = frames.start.min(end);
        let frame_bytes = self.phone_loop.state_count() * COST_BYTES;
        Self {
            phone_loop: self.phone_loop.clone(),
            peaks: self.peaks[start..end].into(),
            costs: self.costs[start * frame_bytes..end * frame_bytes].into(),
        }
    }

    pub(crate) fn peaks(&self) -> &[f32] {
        &self.peaks
    }

    /// Writes a frame's values, less its peak, into one row for each state of a phone.
    #[inline(always)]
    pub(crate) fn fill_rows(&self, frame: usize, rows: &mut [f64]) {
        let (states, width) = (self.phone_loop.states_per_phone(), self.phone_loop.width());
        for (state, row) in rows.chunks_exact_mut(width).enumerate() {
            let costs = self.costs_at(frame)[state..].iter().step_by(states);
            for (value, &cost) in row.iter_mut().zip(costs) {
                *value = below_peak(cost);
            }
        }
    }

    #[inline(always)]
    fn costs_at(&self, frame: usize) -> &[[u8; COST_BYTES]] {
        let states = self.phone_loop.state_count();
        &self.costs.as_chunks().0[frame * states..][..states]
    }
}

/// The whole part of a positive number, up to the most that a cost holds. Unlike a cast, this vectorises.
#[inline(always)]
fn whole_steps(steps: f32) -> u16 {
    // Adding 2²³ leaves an integer in the low bits.
    (steps.min(u16::MAX.into()).trunc() + (1 << 23) as f32).to_bits() as u16
}

/// Several maxima are kept at once, so that they need not wait for each other.
#[inline(always)]
fn highest(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut peaks = [f32::NEG_INFINITY; 8];
    for chunk in chunks {
        for (peak, &value) in peaks.iter_mut().zip(chunk) {
            *peak = if value > *peak { value } else { *peak };
        }
    }
    let left = peaks.iter().chain(rest).copied();
    left.fold(f32::NEG_INFINITY, f32::max)
}

#[inline(always)]
fn below_peak(cost: [u8; COST_BYTES]) -> f64 {
    f64::from(u16::from_le_bytes(cost)) / -f64::from(STEPS_PER_NAT)
}

impl TryFrom<Unchecked> for Likelihoods {
    type Error = Error;

    fn try_from(unchecked: Unchecked) -> Result<Self> {
        let frames = unchecked.peaks.len();
        check_frames(frames)?;
        require(
            unchecked.costs.len() == frames * unchecked.phone_loop.state_count() * COST_BYTES,
            "the saved likelihoods do not fit their loop; compute them again",
        )?;
        Ok(Self {
            phone_loop: unchecked.phone_loop,
            peaks: unchecked.peaks,
            costs: unchecked.costs,
        })
    }
}
