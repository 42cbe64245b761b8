//! The built-in conditions.

use crate::draws::{Draws, Seeds};
use crate::level::{rounded, with_peak};
use crate::{codecs, filter, level, noise, pitch, room, transform_coding};

/// The greatest sample that a condition gives.
pub(crate) const PEAK: f32 = 0.7;

/// A family of recording conditions.
#[derive(Debug, Clone, Copy)]
pub struct Simulation {
    name: &'static str,
    effect: fn(Vec<f32>, &mut Draws) -> Vec<f32>,
}

impl Simulation {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::new("telephone", codecs::telephone),
        Self::new("gsm", codecs::gsm),
        Self::new("noisy-call", noise::noisy_call),
        Self::new("compressed", transform_coding::compressed),
        Self::new("muffled", filter::muffled),
        Self::new("clipped", level::clipped),
        Self::new("rumble", noise::rumble),
        Self::new("hiss", noise::hiss),
        Self::new("babble", noise::babble),
        Self::new("room", room::reverberant),
        Self::new("pitch-up", pitch::raised),
        Self::new("pitch-down", pitch::lowered),
        Self::new("mobile", codecs::mobile),
        Self::new("levelled", level::levelled),
    ];

    const fn new(name: &'static str, effect: fn(Vec<f32>, &mut Draws) -> Vec<f32>) -> Self {
        Self { name, effect }
    }

    /// The family that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.name == name)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One piece of speech in the condition that `seeds` choose from the family.
    pub fn apply(&self, samples: &[f32], seeds: Seeds) -> Vec<f32> {
        let draws = &mut Draws::new(seeds);
        let changed = with_peak((self.effect)(samples.to_vec(), draws), PEAK);
        // An empty band holds rounding noise in a 16-bit file, and nothing in a resampled one.
        if draws.is_heads() {
            rounded(changed)
        } else {
            changed
        }
    }
}
