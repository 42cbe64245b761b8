use std::f64::consts::TAU;
use std::path::Path;

use speech_features::{SAMPLE_RATE, Speech, SpeechBuilder};

use crate::peers::{decode, variable};
use crate::signals::noise;

/// Bursts of a sawtooth wave, each with the pitch that `hz` gives for its number and the time within it.
fn bursts(count: usize, sounding: f64, hz: impl Fn(usize, f64) -> f64) -> Vec<f32> {
    let (mut samples, mut phase) = (noise(count as f64 / 2.0, 1e-3), 0.0_f64);
    for (number, burst) in samples.chunks_mut(SAMPLE_RATE / 2).enumerate() {
        for (at, sample) in burst
            .iter_mut()
            .enumerate()
            .take((sounding * SAMPLE_RATE as f64) as usize)
        {
            phase += hz(number, at as f64 / SAMPLE_RATE as f64) / SAMPLE_RATE as f64;
            *sample += 0.4 * (phase.fract() as f32 - 0.5);
        }
    }
    samples
}

/// Twenty syllables of 0.3 s whose pitch glides, in 10 s.
fn syllables() -> Vec<f32> {
    bursts(20, 0.3, |number, time| {
        (120.0 + 5.0 * number as f64) * (1.0 + 0.2 * (TAU * time).sin())
    })
}

fn notes() -> Vec<f32> {
    bursts(20, 0.45, |number, _| {
        220.0 * ((number * 5 % 12) as f64 / 12.0).exp2()
    })
}

fn speech_in(pieces: &[&[f32]]) -> Speech {
    let mut builder = SpeechBuilder::default();
    pieces.iter().for_each(|piece| builder.add(piece).unwrap());
    builder.finish()
}

#[test]
fn syllables_are_kept_with_their_margins_and_the_pauses_are_not() {
    let speech = speech_in(&[&syllables()]);
    assert!(
        (6.0..8.5).contains(&speech.seconds()),
        "{}",
        speech.seconds()
    );
    for syllable in 0..20_usize {
        let is_kept = |frame| {
            speech
                .places
                .iter()
                .any(|place| place.frame == 50 * syllable + frame)
        };
        assert!((0..28).all(is_kept) && !is_kept(39));
    }
}

#[test]
fn the_level_and_an_offset_change_nothing() {
    let plain = speech_in(&[&syllables()]);
    for (gain, offset) in [(1e-4, 0.0), (4.0, 0.0), (1.0, 0.3)] {
        let changed = speech_in(&[&Vec::from_iter(
            syllables().iter().map(|sample| gain * sample + offset),
        )]);
        assert_eq!(changed.places, plain.places);
        let mut both = changed.energies.iter().zip(&plain.energies);
        assert!(both.all(|(a, b)| (a - b).abs() < 0.05), "{gain} {offset}");
    }
}

#[test]
fn silence_steady_noise_and_music_hold_no_speech_and_add_none() {
    let alone = speech_in(&[&syllables()]).seconds();
    for other in [
        vec![],
        vec![0.0; 40 * SAMPLE_RATE],
        noise(1.0, 2e-3),
        noise(40.0, 2e-3),
        notes(),
    ] {
        assert_eq!(speech_in(&[&other]).seconds(), 0.0);
        let among = speech_in(&[&other, &syllables(), &other]);
        // Music takes up to a second of the speech on either side with it.
        assert!(
            (alone - 2.0..alone + 0.2).contains(&among.seconds()),
            "{} of {alone}",
            among.seconds()
        );
    }
}

/// The share of each recording in `folder` that is taken for speech, from the least.
fn shares_of_speech(folder: &Path, step: usize) -> Vec<f64> {
    let mut paths = Vec::from_iter(
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.sort();
    let share = |samples: Vec<f32>| {
        speech_in(&[&samples]).seconds() * SAMPLE_RATE as f64 / samples.len() as f64
    };
    let mut shares = Vec::from_iter(paths.iter().step_by(step).map(|path| share(decode(path))));
    shares.sort_by(f64::total_cmp);
    println!("{}: {shares:.2?}", folder.display());
    shares
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, sox, and Debian's asterisk-moh-opsound-wav"]
fn real_speech_is_kept_and_real_hold_music_is_not() {
    for corpus in ["librispeech", "commonvoice"] {
        let shares = shares_of_speech(
            &variable("PHONOPRINT_SHARED").join(format!("corpora/{corpus}/audio")),
            8,
        );
        assert!(shares[0] > 0.25 && shares[shares.len() / 2] > 0.5);
    }
    let shares = shares_of_speech(Path::new("/usr/share/asterisk/moh"), 1);
    assert!(shares.iter().sum::<f64>() / (shares.len() as f64) < 0.1);
}
