//! Each condition against what it claims to do.

use std::f32::consts::TAU;

use speech_conditions::{Imitation, Seeds, Simulation};

const SEEDS: Seeds = Seeds { side: 1, piece: 0 };

/// Two seconds of tones.
fn tones(hertz: &[f32]) -> Vec<f32> {
    let sample = |at: u16| {
        hertz
            .iter()
            .map(|own| (TAU * (own * f32::from(at) / 16_000.0).fract()).sin())
            .sum::<f32>()
    };
    (0..32_000).map(|at| 0.2 * sample(at)).collect()
}

/// The power near one frequency, by a plain Fourier sum over each 20 ms.
fn power(samples: &[f32], hertz: f32) -> f32 {
    let of_frame = |frame: &[f32]| {
        let weighted = |(at, sample): (usize, &f32)| {
            (at as f32, sample * (TAU * at as f32 / 640.0).sin().powi(2))
        };
        let sum = |wave: fn(f32) -> f32| {
            let terms = frame.iter().enumerate().map(weighted);
            terms
                .map(|(at, sample)| sample * wave(TAU * hertz * at / 16_000.0))
                .sum::<f32>()
        };
        sum(f32::sin).powi(2) + sum(f32::cos).powi(2)
    };
    samples.chunks(320).map(of_frame).sum()
}

fn simulate(name: &str, samples: &[f32]) -> Vec<f32> {
    Simulation::named(name).unwrap().apply(samples, SEEDS)
}

#[test]
fn every_condition_is_repeatable_and_keeps_any_length() {
    let speech = tones(&[300.0, 1100.0]);
    for simulation in Simulation::ALL {
        for samples in [&speech[..], &speech[..333], &speech[..1], &[], &[0.0; 4000]] {
            let changed = simulation.apply(samples, SEEDS);
            assert_eq!(changed.len(), samples.len(), "{}", simulation.name());
            assert!(
                changed.iter().all(|sample| sample.abs() < 1.0),
                "{}",
                simulation.name()
            );
            assert!(changed == simulation.apply(samples, SEEDS));
        }
        let other = Seeds { side: 2, ..SEEDS };
        assert!(simulation.apply(&speech, other) != simulation.apply(&speech, SEEDS));
    }
}

/// What twenty sides would draw from a family.
fn each_draw(name: &str, samples: &[f32]) -> Vec<Vec<f32>> {
    let family = Simulation::named(name).unwrap();
    (0..20)
        .map(|side| family.apply(samples, Seeds { side, piece: 0 }))
        .collect()
}

#[test]
fn calls_keep_the_telephone_band_and_lose_what_is_above() {
    for name in ["telephone", "mobile"] {
        for heard in each_draw(name, &tones(&[1000.0, 5500.0])) {
            assert!(
                power(&heard, 1000.0) > 1e4 * power(&heard, 5500.0),
                "{name}"
            );
        }
    }
}

#[test]
fn apps_and_recorders_keep_a_tone() {
    for name in ["messaging-app", "compressed"] {
        for heard in each_draw(name, &tones(&[1000.0])) {
            assert!(
                power(&heard, 1000.0) > 20.0 * power(&heard, 1700.0),
                "{name}"
            );
        }
    }
}

#[test]
fn pitch_moves_up_or_down_by_one_and_a_half_to_four_and_a_half_semitones() {
    let semitones = |heard: Vec<f32>| {
        let at = |steps: &i8| {
            power(
                &heard[8000..12_000],
                1000.0 * (f32::from(*steps) / 120.0).exp2(),
            )
        };
        (-60..60)
            .max_by(|a, b| at(a).total_cmp(&at(b)))
            .map_or(0.0, f32::from)
            / 10.0
    };
    let shifts = Vec::from_iter(
        each_draw("shifted-pitch", &tones(&[1000.0]))
            .into_iter()
            .map(semitones),
    );
    assert!(
        shifts.iter().all(|shift| (1.3..4.7).contains(&shift.abs())),
        "{shifts:?}"
    );
    assert!(shifts.iter().any(|&shift| shift < 0.0) && shifts.iter().any(|&shift| shift > 0.0));
}

#[test]
fn an_imitation_takes_on_the_band_of_its_example() {
    // Noise that comes and goes stands for speech.
    let noise = |at: u16| (43_758.547 * f32::from(at).sin()).fract() / 2.0;
    let mut speech = Vec::from_iter((0..32_000).map(noise));
    for pause in speech.chunks_mut(4000).step_by(2) {
        pause.iter_mut().for_each(|sample| *sample *= 0.01);
    }
    let imitation = Imitation::of(&simulate("telephone", &speech)).unwrap();
    let tilt = |samples: &[f32]| power(samples, 6000.0) / power(samples, 2000.0);
    assert!(tilt(&imitation.apply(&speech, SEEDS)) < 0.01 * tilt(&speech));
    assert!(Imitation::of(&speech[..8000]).is_none());
}
