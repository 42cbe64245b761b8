//! Reading models of every type, and scoring with them.

use phone_loop::{Counter, Error, NULL_WORD, PathWeights, TokenRules, mdef_phones};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::tiny::{PHONES, Tiny, Tying, WeightFile};

const TYINGS: [Tying; 3] = [Tying::SemiContinuous, Tying::ByPhone, Tying::Continuous];
const WEIGHT_FILES: [WeightFile; 3] =
    [WeightFile::Counts, WeightFile::Bytes, WeightFile::HalfBytes];

/// Noise that swells and fades, at 8 kHz.
fn noise(samples: usize) -> Vec<f32> {
    let mut random = StdRng::seed_from_u64(2);
    let sample = |at| random.random_range(-0.1..0.1) * (1.2 + (at as f32 / 500.0).sin());
    (0..samples).map(sample).collect()
}

fn plain() -> Tiny {
    Tiny::new(Tying::Continuous, WeightFile::Counts, false)
}

#[test]
fn every_type_of_model_scores_as_the_formula_does() {
    for (tying, weights) in TYINGS
        .iter()
        .flat_map(|&tying| WEIGHT_FILES.map(|file| (tying, file)))
    {
        for is_big_endian in [false, true] {
            let tiny = Tiny::new(tying, weights, is_big_endian);
            assert_eq!(mdef_phones(&tiny.files["mdef"]).unwrap(), PHONES);
            let model = tiny.read().unwrap();
            let phones = model.phone_loop().phones();
            assert!(
                phones
                    .iter()
                    .map(|phone| &phone.label)
                    .eq(["a", "ʃ", "SIL"])
            );
            assert_eq!(phones[1].transitions, [[0.75, 0.25, 0.0], [0.0, 0.5, 0.5]]);
            let features = model.features(&noise(6_000)).unwrap();
            let frames = features.values.chunks(features.dimension);
            let expected = frames
                .flat_map(|frame| [0, 1, 4, 5, 2, 3].map(|id| tiny.log_likelihood(id, frame)));
            let found = model.score(&features).unwrap();
            assert_eq!((model.sample_rate(), found.frames()), (8_000, 74));
            for (found, expected) in found.values().zip(expected) {
                assert!((found - expected).abs() < 0.003, "{tying:?}, {weights:?}");
            }
        }
    }
}

#[test]
fn a_feature_transform_is_applied_before_the_streams_are_dealt() {
    let mut tiny = plain();
    let before = tiny.read().unwrap().features(&noise(900)).unwrap();
    let reversed_and_doubled = (0..36).map(|cell| if cell / 6 + cell % 6 == 5 { 2.0 } else { 0.0 });
    let transform = tiny.array(&[1, 6, 6], &Vec::from_iter(reversed_and_doubled));
    tiny.files.insert("feature_transform", transform);
    let after = tiny.read().unwrap().features(&noise(900)).unwrap();
    let expected = before.values.chunks(6).flat_map(|frame| frame.iter().rev());
    assert_eq!(
        after.values,
        Vec::from_iter(expected.map(|value| 2.0 * value))
    );
}

#[test]
fn the_thread_count_changes_no_byte() {
    let model = plain().read().unwrap();
    let counts = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let likelihoods = pool
            .unwrap()
            .install(|| model.likelihoods(&noise(200_000)))
            .unwrap();
        let mut counter =
            Counter::new(model.phone_loop().clone(), 3, &TokenRules::default()).unwrap();
        counter.add(&likelihoods, PathWeights::scaled(0.1)).unwrap();
        (likelihoods, counter.finish().unwrap().to_bytes())
    };
    assert!(counts(1) == counts(3));
}

#[test]
fn digital_silence_is_a_pause_and_impossible_audio_is_refused() {
    let model = plain().read().unwrap();
    let silence = model.likelihoods(&[0.0; 8_000]).unwrap();
    assert!(
        silence
            .best_path()
            .unwrap()
            .iter()
            .map(|phone| &phone.label)
            .eq([NULL_WORD])
    );
    assert!(model.likelihoods(&[f32::NAN; 800]).is_err());
    let long = model.likelihoods(&vec![0.0; 8_000 * 400]);
    assert!(matches!(long, Err(Error::TooLong { .. })));
    for samples in [0, 1, 100] {
        let short = model.likelihoods(&noise(samples)).unwrap();
        assert!(matches!(short.best_path(), Err(Error::TooShort { .. })));
    }
}

#[test]
fn the_digest_follows_the_meaning_of_the_front_end() {
    let digest = |more: &str| {
        let mut tiny = plain();
        tiny.files
            .get_mut("feat.params")
            .unwrap()
            .extend(more.bytes());
        tiny.read().unwrap().digest().to_owned()
    };
    assert_eq!(
        digest(""),
        digest("# a note\n-cmninit 40,3 -alpha 0.970 -remove_noise NO")
    );
    assert_ne!(digest(""), digest("-remove_noise yes"));
}

#[test]
fn a_fault_names_its_file_and_cause() {
    let fault = |name: &'static str, change: &dyn Fn(&mut Vec<u8>)| {
        let mut tiny = plain();
        change(tiny.files.get_mut(name).unwrap());
        let message = tiny.read().err().unwrap().to_string();
        assert!(message.starts_with(name), "{message}");
        message
    };
    assert!(fault("means", &|bytes| bytes[90] ^= 1).contains("checksum"));
    assert!(fault("mdef", &|bytes| bytes.truncate(70)).contains("n_base"));
    for (setting, said) in [
        ("-warp_params 1.1", "not supported"),
        ("-feat 1s_4c", "not supported"),
        ("-svspec 0-2/3-5", "streams of [3, 3]"),
        ("-upperf 5000", "from 0 to 4000"),
        ("-nfilt 200", "no width"),
        ("varnorm yes", "-name value"),
    ] {
        let message = fault("feat.params", &|bytes| bytes.extend(setting.bytes()));
        assert!(message.contains(said), "{message}");
    }
    let mut tiny = plain();
    tiny.files.remove("variances");
    assert!(
        tiny.read()
            .err()
            .unwrap()
            .to_string()
            .contains("variances: is missing")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_changed_byte_gives_an_error_or_a_model_whose_posteriors_sum_to_one(
        kind in 0..18_usize, file in 0..6_usize, at: usize, byte: u8,
    ) {
        let mut tiny = Tiny::new(TYINGS[kind % 3], WEIGHT_FILES[kind / 3 % 3], kind >= 9);
        let bytes = tiny.files.values_mut().nth(file).unwrap();
        let at = at % bytes.len();
        bytes[at] = byte;
        let likelihoods = tiny.read().and_then(|model| model.likelihoods(&noise(800)));
        if let Ok(likelihoods) = likelihoods
            && let Ok(posteriors) = likelihoods.state_posteriors(PathWeights::scaled(0.1))
        {
            prop_assert!((posteriors.iter().sum::<f32>() - likelihoods.frames() as f32).abs() < 1e-3);
        }
    }
}
