//! The noise suppression that `-remove_noise yes` asks for, with Sphinx's constants.
//!
//! It is the asymmetric filtering and temporal masking of Kim and Stern, "Power-normalized cepstral
//! coefficients (PNCC) for robust speech recognition" (2012).

/// The share of the smoothed power that is carried over from the last frame.
const POWER_MEMORY: f32 = 0.7;
/// The same for a lower envelope, which rises slowly and falls quickly.
const RISING_MEMORY: f32 = 0.995;
const FALLING_MEMORY: f32 = 0.5;
/// A peak fades by this factor each frame, and what it masks is set to a share of it.
const PEAK_MEMORY: f32 = 0.85;
const MASKED_SHARE: f32 = 0.2;
/// Gains lie between this and its inverse.
const HIGHEST_GAIN: f32 = 20.0;
/// A filter's gain is averaged with this many on either side.
const NEIGHBOURS: usize = 4;
/// Estimates stay above this, so that digital silence cannot make them slow denormal numbers.
const LEAST_POWER: f32 = 1e-20;

/// The state of one utterance.
#[derive(Default)]
pub(super) struct NoiseRemover {
    bands: Vec<Band>,
    gains: Vec<f32>,
}

struct Band {
    power: f32,
    noise: f32,
    /// The lower envelope of what is left without the noise.
    floor: f32,
    peak: f32,
}

impl NoiseRemover {
    /// Changes the next frame's filter energies.
    pub fn apply(&mut self, energies: &mut [f32]) {
        if self.bands.is_empty() {
            self.bands.extend(energies.iter().map(|&power| Band {
                power,
                noise: power / HIGHEST_GAIN,
                floor: power / HIGHEST_GAIN,
                peak: 0.0,
            }));
        }
        self.gains.clear();
        let bands = self.bands.iter_mut().zip(&*energies);
        self.gains
            .extend(bands.map(|(band, &energy)| band.gain(energy)));
        for (index, energy) in energies.iter_mut().enumerate() {
            let end = self.gains.len().min(index + NEIGHBOURS + 1);
            let near = &self.gains[index.saturating_sub(NEIGHBOURS)..end];
            *energy *= near.iter().sum::<f32>() / near.len() as f32;
        }
    }
}

impl Band {
    fn gain(&mut self, energy: f32) -> f32 {
        self.power = blend(self.power, energy, POWER_MEMORY).max(LEAST_POWER);
        self.noise = lower_envelope(self.noise, self.power);
        let signal = (self.power - self.noise).max(1.0);
        self.floor = lower_envelope(self.floor, signal);
        let faded = self.peak * PEAK_MEMORY;
        self.peak = faded.max(signal);
        let heard = if signal < PEAK_MEMORY * faded {
            MASKED_SHARE * faded
        } else {
            signal
        };
        (heard.max(self.floor) / self.power).clamp(HIGHEST_GAIN.recip(), HIGHEST_GAIN)
    }
}

fn lower_envelope(envelope: f32, value: f32) -> f32 {
    let memory = if value >= envelope {
        RISING_MEMORY
    } else {
        FALLING_MEMORY
    };
    blend(envelope, value, memory)
}

fn blend(old: f32, new: f32, memory: f32) -> f32 {
    memory * old + (1.0 - memory) * new
}
