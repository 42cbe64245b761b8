//! Sounds that are added to speech.

use std::ops::Range;

use rand::Rng;

use crate::draws::Draws;
use crate::filter::{filtered, uneven};
use crate::level::mix;
use crate::pitch::at_speed;

/// The speakers in a babble.
const VOICES: usize = 5;

/// Steady noise, from a hiss to a rumble, well below the speech.
pub(crate) fn faint(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    steady(samples, draws, 10.0..32.0)
}

/// The same as loud as traffic or a fan makes it, or else a crowd.
pub(crate) fn loud(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    match draws.chance(0.65) {
        true => steady(samples, draws, 3.0..16.0),
        false => babble(samples, draws),
    }
}

/// Other voices, which are the speech itself, backwards and at other speeds.
fn babble(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let backwards: Vec<f32> = samples.iter().rev().copied().collect();
    let mut crowd = vec![0.0; samples.len()];
    for _ in 0..VOICES {
        let change = draws.setting(1.1..1.5);
        let voice = at_speed(
            &backwards,
            if draws.chance(0.5) {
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

/// Adds noise whose amplitude falls as a power of the frequency.
fn steady(samples: Vec<f32>, draws: &mut Draws, below_speech: Range<f32>) -> Vec<f32> {
    let (tilt, corner) = (draws.setting(-0.1..1.3), draws.setting(50.0..400.0));
    let colour = uneven(draws, 2.5);
    let gain = |hertz: f32| colour(hertz) * (hertz / corner).hypot(1.0).powf(-tilt);
    let noise = filtered(&draws.white_noise(samples.len()), gain);
    mix(samples, &noise, draws.setting(below_speech))
}
