//! Sounds that are added to speech.

use std::ops::Range;

use rand::Rng;

use crate::codecs;
use crate::draws::Draws;
use crate::filter::{filtered, uneven};
use crate::level::mix;
use crate::pitch::at_speed;

/// The speakers in a babble.
const VOICES: usize = 5;

/// Steady noise with most of its power at low frequencies, as of traffic or a fan.
pub(crate) fn rumble(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    steady(samples, draws, 0.6..1.3, 3.0..20.0)
}

/// Steady noise that is nearly white.
pub(crate) fn hiss(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    steady(samples, draws, -0.1..0.6, 5.0..28.0)
}

/// A call from a noisy place.
pub(crate) fn noisy_call(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let noisy = steady(samples, draws, 0.0..1.2, 7.0..22.0);
    let channels = [codecs::telephone, codecs::gsm, codecs::mobile];
    channels[draws.side.random_range(0..channels.len())](noisy, draws)
}

/// Other voices, which are the speech itself, backwards and at other speeds.
pub(crate) fn babble(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let backwards: Vec<f32> = samples.iter().rev().copied().collect();
    let mut crowd = vec![0.0; samples.len()];
    for _ in 0..VOICES {
        let change = draws.setting(1.1..1.5);
        let voice = at_speed(
            &backwards,
            if draws.is_heads() {
                change
            } else {
                1.0 / change
            },
        );
        let start = draws.piece.random_range(0..=voice.len());
        for (sum, sample) in crowd.iter_mut().zip(voice.iter().cycle().skip(start)) {
            *sum += sample;
        }
    }
    mix(samples, &crowd, draws.setting(6.0..20.0))
}

/// Adds noise whose amplitude falls as a power, its `tilt`, of the frequency.
fn steady(
    samples: Vec<f32>,
    draws: &mut Draws,
    tilt: Range<f32>,
    below_speech: Range<f32>,
) -> Vec<f32> {
    let (tilt, corner) = (draws.setting(tilt), draws.setting(50.0..400.0));
    let colour = uneven(draws, 2.5);
    let gain = |hertz: f32| colour(hertz) * (hertz / corner).hypot(1.0).powf(-tilt);
    let noise = filtered(&draws.white_noise(samples.len()), gain);
    mix(samples, &noise, draws.setting(below_speech))
}
