use acoustic_models::{DiagGmm, Error, Frames, TrainSettings};

use crate::reference::{clusters, frames, trained};

#[test]
fn unusable_frames_are_refused() {
    assert!(matches!(
        Frames::new(&[1.0; 4], 3),
        Err(Error::Ragged { .. })
    ));
    assert!(matches!(Frames::new(&[], 0), Err(Error::Ragged { .. })));
    assert_eq!(
        Frames::new(&[0.0, f32::INFINITY], 1).unwrap_err(),
        Error::TooLarge { frame: 1 }
    );
    let gmm = trained(&clusters(100, 1), 2);
    assert_eq!(
        gmm.occupancy(frames(&[0.0, f32::NAN, 0.0])),
        Err(Error::Missing { frame: 0 })
    );
    assert!(matches!(
        gmm.statistics(Frames::new(&[0.0; 2], 2).unwrap()),
        Err(Error::Size { .. })
    ));
    let few = DiagGmm::train(frames(&[0.0; 6]), &TrainSettings::default());
    assert_eq!(
        few,
        Err(Error::TooFewFrames {
            frames: 2,
            components: 128
        })
    );
}

#[test]
fn a_damaged_mixture_does_not_load() {
    for text in [
        r#"{"weights": [], "means": [], "variances": []}"#,
        r#"{"weights": [1], "means": [], "variances": []}"#,
        r#"{"weights": [0.5], "means": [0], "variances": [1]}"#,
        r#"{"weights": [1], "means": [0], "variances": [0]}"#,
        r#"{"weights": [1], "means": [0], "variances": [1], "presence": [1]}"#,
    ] {
        assert!(serde_json::from_str::<DiagGmm>(text).is_err(), "{text}");
    }
}
