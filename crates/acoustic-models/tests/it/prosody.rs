use acoustic_models::{Error, Measure, Prosody, ProsodySettings};
use rand::{Rng, SeedableRng, rngs::StdRng};
use speech_features::{Contour, SideSyllables, Syllable};

use crate::{assert_separates, reloaded};

/// Sixty syllables around `semitones`, of which a share `voiced` have a pitch.
fn side(semitones: f32, voiced: f64, seed: u64) -> SideSyllables {
    let mut rng = StdRng::seed_from_u64(seed);
    let syllable = |_| {
        let mean = semitones + rng.random_range(-1.0..1.0);
        let pitch = Contour {
            mean,
            min: mean - 1.0,
            max: mean + 1.0,
            slope: 0.0,
            step: 0.1,
            peak_position: 0.5,
        };
        Syllable {
            onset: 0.0,
            nucleus: rng.random_range(0.05..0.3),
            coda: 0.1,
            pause: None,
            voicing: 1.0,
            pitch: rng.random_bool(voiced).then_some(pitch),
            energy: None,
        }
    };
    SideSyllables {
        pieces: vec![(0..60).map(syllable).collect()],
        median_pitch: Some(semitones),
        speech_frames: 1200,
        unknown_phones: Vec::new(),
    }
}

fn fit(settings: &ProsodySettings) -> Prosody {
    let sides = (0..10).map(|n| Ok::<_, Error>(side(n as f32 - 4.0, 0.8, n)));
    reloaded(&Prosody::fit(settings, sides).unwrap())
}

#[test]
fn weights_sum_to_one_per_mixture_and_pick_the_speaker() {
    let settings = ProsodySettings::default();
    let model = fit(&settings);
    let empty = SideSyllables {
        pieces: Vec::new(),
        ..side(0.0, 0.0, 0)
    };
    for side in [side(0.0, 0.8, 50), empty] {
        let vector = model.vector(&side).unwrap();
        assert_eq!(
            vector.len(),
            settings.measures.len() * 3 * settings.components
        );
        assert!(
            vector
                .chunks(settings.components)
                .all(|w| (w.iter().sum::<f32>() - 1.0).abs() < 1e-4)
        );
    }
    assert_separates(|n, take| {
        model
            .vector(&side(2.0 * n as f32 - 3.0, 0.8, 100 + 2 * n + take))
            .unwrap()
    });
}

#[test]
fn missing_pitch_is_not_a_pitch_of_zero() {
    let model = fit(&ProsodySettings {
        measures: vec![Measure::PitchMean],
        ..Default::default()
    });
    let sides = [(0.0, 0.0), (0.0, 1.0), (3.0, 1.0), (-3.0, 1.0)];
    assert_separates(|n, take| {
        model
            .vector(&side(sides[n as usize].0, sides[n as usize].1, take))
            .unwrap()
    });
}

#[test]
fn no_syllables_and_no_measures_are_refused() {
    let fit = |settings| Prosody::fit::<SideSyllables, Error>(&settings, []);
    assert_eq!(
        fit(ProsodySettings::default()),
        Err(Error::SmallBackground("syllables"))
    );
    assert!(matches!(
        fit(ProsodySettings {
            measures: Vec::new(),
            ..Default::default()
        }),
        Err(Error::Setting { .. })
    ));
}
