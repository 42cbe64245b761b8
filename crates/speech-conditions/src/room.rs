//! A microphone at some distance in a room.

use rand::Rng;

use crate::RATE;
use crate::draws::Draws;
use crate::filter::{convolved, filtered};
use crate::level::{factor, root_mean_square};

/// The reverberation time is that in which a sound fades by this much.
const FADE_DECIBELS: f32 = 60.0;

/// Convolves with the direct sound and a tail of noise that fades, as in Polack's model of a room.
pub(crate) fn reverberant(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let length = (draws.setting(0.15..0.9) * RATE) as usize;
    let first_echo = (draws.setting(0.002..0.015) * RATE) as usize;
    let direct_decibels = draws.setting(-8.0..15.0);
    let dull_above = draws.setting(2000.0..12_000.0);
    let mut tail = vec![0.0; length];
    for (time, echo) in tail.iter_mut().enumerate().skip(first_echo) {
        let fade = factor(-FADE_DECIBELS * time as f32 / length as f32);
        *echo = fade * (draws.side.random::<f32>() - 0.5);
    }
    let mut response = filtered(&tail, |hertz| 1.0 / (hertz / dull_above).hypot(1.0));
    response[0] = root_mean_square(&response) * (length as f32).sqrt() * factor(direct_decibels);
    convolved(&samples, &response)
}
