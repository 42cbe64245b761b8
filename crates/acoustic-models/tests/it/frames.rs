use acoustic_models::{Cepstral, CepstralSettings, Error, Mllr, MllrSettings, Scoring};
use rand::{Rng, SeedableRng, rngs::StdRng};
use speech_features::SideFrames;

use crate::{assert_separates, reloaded};

const DIMENSION: usize = 6;

/// Two classes of sound, which each speaker shifts in their own way.
fn side(speaker: u64, take: u64) -> SideFrames {
    let mut rng = StdRng::seed_from_u64(speaker);
    let habits: [f32; 2 * DIMENSION] =
        std::array::from_fn(|i| (i / DIMENSION * 4) as f32 + rng.random::<f32>());
    let mut rng = StdRng::seed_from_u64(1000 + 10 * speaker + take);
    SideFrames {
        dimension: DIMENSION,
        values: habits
            .repeat(200)
            .iter()
            .map(|x| x + rng.random_range(-1.0..1.0))
            .collect(),
        classes: Some([Some(0), Some(3)].repeat(200)),
        unknown_phones: Vec::new(),
    }
}

fn background() -> impl Iterator<Item = Result<SideFrames, Error>> {
    (10..30).map(|speaker| Ok(side(speaker, 0)))
}

fn silent() -> SideFrames {
    SideFrames {
        values: Vec::new(),
        classes: Some(Vec::new()),
        ..side(0, 0)
    }
}

#[test]
fn both_scorings_and_the_supervector_pick_the_speaker() {
    for scoring in [Scoring::Linear, Scoring::Frames] {
        let settings = CepstralSettings {
            components: 4,
            max_frames: 3000,
            scoring,
            ..Default::default()
        };
        let model = reloaded(&Cepstral::fit(&settings, background()).unwrap());
        let prepared = |speaker, take| model.prepare(&side(speaker, take)).unwrap();
        let speaker = reloaded(&model.enrol(&[prepared(0, 0), prepared(0, 1)]).unwrap());
        let score = |test| model.score(&speaker, &test).unwrap();
        assert!((1..4).all(|other| score(prepared(other, 2)) < score(prepared(0, 2))));
        assert_eq!(score(model.prepare(&silent()).unwrap()), 0.0);
        assert_eq!(model.enrol([]), Err(Error::Empty("enrolment sides")));
        assert_eq!(
            model.vector(&silent()).unwrap(),
            vec![0.0; model.dimension()]
        );
        assert_separates(|speaker, take| model.vector(&side(speaker, take)).unwrap());
    }
}

#[test]
fn mllr_picks_the_speaker_from_the_classes_the_background_has() {
    let model = reloaded(&Mllr::fit(&MllrSettings::default(), background()).unwrap());
    assert_eq!(model.dimension(), 2 * DIMENSION * (DIMENSION + 1));
    assert_eq!(
        model.vector(&silent()).unwrap(),
        vec![0.0; model.dimension()]
    );
    assert_eq!(
        model.vector(&SideFrames {
            classes: None,
            ..side(0, 0)
        }),
        Err(Error::NoClasses)
    );
    assert_separates(|speaker, take| model.vector(&side(speaker, take)).unwrap());
}

#[test]
fn a_small_background_gets_fewer_components_and_a_bad_one_an_error() {
    let fit =
        |sides: Vec<Result<SideFrames, Error>>| Cepstral::fit(&CepstralSettings::default(), sides);
    assert_eq!(
        fit(vec![Ok(side(0, 0))]).unwrap().dimension(),
        20 * DIMENSION
    );
    assert!(matches!(
        fit(vec![Ok(silent())]),
        Err(Error::SmallBackground(_))
    ));
    assert_eq!(
        fit(vec![Ok(side(0, 0)), Err(Error::NoClasses)]),
        Err(Error::NoClasses)
    );
    let narrow = SideFrames {
        dimension: 3,
        ..side(1, 0)
    };
    assert!(matches!(
        fit(vec![Ok(side(0, 0)), Ok(narrow)]),
        Err(Error::Size { .. })
    ));
}
