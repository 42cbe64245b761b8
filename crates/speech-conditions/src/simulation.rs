//! The built-in conditions.

use crate::draws::{Draws, Seeds};
use crate::level::{PEAK, rounded, with_peak};
use crate::{audio_codecs, filter, level, noise, pitch, room, telephone};

type Effect = fn(Vec<f32>, &mut Draws) -> Vec<f32>;

/// A family of recording conditions.
#[derive(Debug, Clone, Copy)]
pub struct Simulation {
    name: &'static str,
    /// What may be done, in order.
    links: &'static [Link],
    is_disguise: bool,
}

/// An effect, and the share of recordings that get it.
#[derive(Debug)]
struct Link(Effect, f64);

impl Simulation {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::new(
            "room",
            &[
                Link(room::reverberant, 1.0),
                Link(noise::faint, 0.6),
                Link(filter::microphone, 0.7),
            ],
        ),
        Self::new(
            "mobile",
            &[
                Link(device, 0.6),
                Link(telephone::mobile, 1.0),
                Link(level::gated, 0.3),
            ],
        ),
        Self::new(
            "noisy-place",
            &[
                Link(room::reverberant, 0.25),
                Link(noise::loud, 0.85),
                Link(filter::microphone, 0.5),
                Link(level::clipped, 0.2),
                Link(level::levelled, 0.2),
            ],
        ),
        Self::new(
            "messaging-app",
            &[
                Link(device, 0.55),
                Link(level::levelled, 0.1),
                Link(audio_codecs::voice_note, 1.0),
            ],
        ),
        Self::new(
            "telephone",
            &[
                Link(device, 0.6),
                Link(level::clipped, 0.1),
                Link(telephone::landline, 1.0),
            ],
        ),
        Self::new(
            "compressed",
            &[Link(device, 0.55), Link(audio_codecs::compressed, 1.0)],
        ),
        Self {
            is_disguise: true,
            ..Self::new(
                "shifted-pitch",
                &[Link(pitch::shifted, 1.0), Link(device, 0.3)],
            )
        },
    ];

    const fn new(name: &'static str, links: &'static [Link]) -> Self {
        Self {
            name,
            links,
            is_disguise: false,
        }
    }

    /// The family that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.name == name)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it changes the voice itself, and not only how that is recorded.
    pub fn is_disguise(&self) -> bool {
        self.is_disguise
    }

    /// One piece of speech in the condition that `seeds` choose from the family.
    pub fn apply(&self, samples: &[f32], seeds: Seeds) -> Vec<f32> {
        let draws = &mut Draws::new(seeds);
        let changed = with_peak(chain(self.links, samples.to_vec(), draws), PEAK);
        // An empty band holds rounding noise in a 16-bit file, and nothing in a resampled one.
        if draws.chance(0.5) {
            rounded(changed)
        } else {
            changed
        }
    }
}

/// Some everyday place and microphone.
fn device(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let links = [
        Link(room::reverberant, 0.5),
        Link(noise::faint, 0.65),
        Link(filter::microphone, 0.9),
    ];
    chain(&links, samples, draws)
}

fn chain(links: &[Link], mut samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    for Link(effect, share) in links {
        if draws.chance(*share) {
            samples = effect(samples, draws);
        }
    }
    samples
}
