use speech_features::{
    Error, FrameSettings, FramesBuilder, Mfcc, PhoneClass, detect_speech, track_pitch,
};

use crate::signals::{add_voice, assert_near, noise, phones};

fn builder() -> FramesBuilder {
    FramesBuilder::new(&FrameSettings::default()).unwrap()
}

#[test]
fn speech_is_found_at_any_gain_in_noise_and_between_zeros() {
    for (hiss, gain, padding) in [
        (1e-4, 1.0, 0),
        (0.05, 1.0, 0),
        (0.01, 0.02, 0),
        (0.01, 1.0, 32_000),
    ] {
        let mut samples = noise(3.0, hiss);
        add_voice(&mut samples, 1.0, 2.0, |_| 150.0);
        samples.iter_mut().for_each(|x| *x *= gain);
        samples.resize(samples.len() + padding, 0.0);
        let speech = detect_speech(&samples).unwrap();
        assert!(!speech[100..198].contains(&false), "{hiss} {gain}");
        assert!(
            !speech[..90].contains(&true) && !speech[210..].contains(&true),
            "{hiss} {gain}"
        );
    }
}

#[test]
fn silence_steady_noise_and_scraps_hold_no_speech() {
    let mut side = builder();
    for samples in [
        vec![],
        vec![0.1; 399],
        vec![0.0; 16_000],
        vec![0.5; 16_000],
        noise(20.0, 0.3),
    ] {
        side.add(&samples).unwrap();
        assert!(track_pitch(&samples).unwrap().iter().all(Option::is_none));
    }
    let side = side.finish().unwrap();
    assert_eq!((side.speech_seconds(), side.classes), (0.0, None));
}

#[test]
fn a_signal_that_swells_steadily_has_a_constant_delta() {
    // Each frame is the last times e^0.01, so every log energy rises by 0.02 and c₀ by √40 times that.
    let period = noise(0.01, 0.01);
    let samples: Vec<f32> = (0..8000)
        .map(|i| period[i % 160] * (i as f32 / 16_000.0).exp())
        .collect();
    let settings = FrameSettings {
        cepstra: 2,
        filters: 40,
        deltas: 2,
        ..FrameSettings::default()
    };
    let values = Mfcc::new(&settings).unwrap().compute(&samples).unwrap();
    assert_eq!(values.len(), 48 * 6);
    for (&found, expected) in values[20 * 6 + 2..]
        .iter()
        .zip([0.02 * 40_f32.sqrt(), 0.0, 0.0, 0.0])
    {
        assert_near(found, expected, 1e-3);
    }
}

#[test]
fn a_side_is_normalised_and_its_frames_take_their_phones_classes() {
    let mut samples = noise(2.0, 1e-3);
    add_voice(&mut samples, 0.5, 1.5, |time| 100.0 + 50.0 * time);
    let phones = phones(&[
        ("S", 0.0, 0.2),
        ("IY1", 0.6, 0.9),
        ("n", 0.9, 1.1),
        ("??", 1.1, 1.2),
    ]);
    let mut side = builder();
    side.add(&samples).unwrap();
    side.add_with_phones(&samples, &phones).unwrap();
    let side = side.finish().unwrap();
    assert_eq!(
        PhoneClass::ALL.map(|class| side.frames_of(class).count()),
        [30, 0, 0, 20, 0, 0, 0, 0]
    );
    assert_eq!(side.unknown_phones, ["??"]);
    for i in 0..side.dimension {
        let column = side.values[i..].iter().step_by(side.dimension);
        let count = column.len() as f32;
        assert_near(column.clone().sum::<f32>() / count, 0.0, 1e-3);
        assert_near(column.map(|x| x * x).sum::<f32>() / count, 1.0, 1e-3);
    }
}

#[test]
fn bad_samples_times_and_settings_are_refused() {
    assert!(matches!(
        builder().add(&[0.0, f32::NAN]),
        Err(Error::Sample { index: 1, .. })
    ));
    for (start, end) in [(0.5, 0.4), (35.0, 41.0), (f64::NAN, 0.1), (0.1, f64::NAN)] {
        let added = builder().add_with_phones(&noise(1.0, 0.1), &phones(&[("AA", start, end)]));
        assert!(matches!(added, Err(Error::PhoneTimes { .. })));
    }
    let base = FrameSettings::default;
    for settings in [
        FrameSettings {
            cepstra: 0,
            ..base()
        },
        FrameSettings {
            filters: usize::MAX,
            ..base()
        },
        FrameSettings {
            high_hz: 100.0,
            ..base()
        },
        FrameSettings {
            low_hz: f32::NAN,
            ..base()
        },
    ] {
        assert!(
            matches!(Mfcc::new(&settings), Err(Error::Setting { .. })),
            "{settings:?}"
        );
    }
}
