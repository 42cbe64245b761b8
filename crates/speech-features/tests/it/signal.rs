//! The measures of a recording's condition.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use speech_features::{SignalAspect, SignalMeter};

/// Four seconds of noise that swells three times a second.
fn swells() -> Vec<f32> {
    let mut rng = StdRng::seed_from_u64(1);
    let level = |at: usize| 0.01 + 0.2 * (at as f32 / 1700.0).sin().powi(2);
    (0..64_000)
        .map(|at| level(at) * (rng.random::<f32>() - 0.5))
        .collect()
}

fn measure(samples: &[f32]) -> Option<Vec<f32>> {
    let mut meter = SignalMeter::default();
    meter.add(samples).unwrap();
    meter.finish()
}

#[test]
fn every_measure_has_an_aspect_and_none_depends_on_the_gain() {
    let louder: Vec<f32> = swells().iter().map(|sample| 4.0 * sample).collect();
    let (quiet, loud) = (measure(&swells()).unwrap(), measure(&louder).unwrap());
    assert_eq!(quiet.len(), SignalAspect::of_each().count());
    for (index, (quiet, loud)) in quiet.iter().zip(loud).enumerate() {
        assert!(
            (quiet - loud).abs() < 0.02,
            "measure {index}: {quiet} and {loud}"
        );
    }
    assert_eq!(measure(&swells()[..8000]), None);
    assert_eq!(measure(&[0.0; 64_000]), None);
}

#[test]
fn each_band_falls_as_far_as_the_level_does() {
    // The level runs from 0.01 to 0.21, which is 26 dB, and chance adds a few.
    let all = SignalAspect::of_each().zip(measure(&swells()).unwrap());
    for (_, fall) in all
        .filter(|(aspect, _)| *aspect == SignalAspect::Noise)
        .skip(2)
    {
        assert!((23.0..32.0).contains(&fall), "{fall}");
    }
}

#[test]
fn of_more_than_half_an_hour_every_other_piece_is_measured() {
    let piece = |number: usize| {
        let hum = |at: usize| (number % 7) as f32 / 100.0 * (at as f32 / 5.0).sin();
        let samples = swells().repeat(15).into_iter().enumerate();
        Vec::from_iter(samples.map(|(at, sample)| sample + hum(at)))
    };
    let of_pieces = |numbers: &mut dyn Iterator<Item = usize>| {
        let mut meter = SignalMeter::default();
        numbers.for_each(|number| meter.add(&piece(number)).unwrap());
        meter.finish().unwrap()
    };
    // Each piece lasts a minute.
    assert_eq!(of_pieces(&mut (0..35)), of_pieces(&mut (0..35).step_by(2)));
    assert_ne!(of_pieces(&mut (0..3)), of_pieces(&mut (0..3).step_by(2)));
}
