//! The serialised forms, which saved sides rely on.

use serde_json::{Value, json};
use speech_features::{FrameSettings, PhoneClass, PhoneSet, SideFrames, SideSyllables};

/// Reads a form as positional MessagePack, and checks that it is written back the same.
#[track_caller]
fn pinned<T: serde::Serialize + serde::de::DeserializeOwned>(form: Value) -> T {
    let value: T = rmp_serde::from_slice(&rmp_serde::to_vec(&form).unwrap()).unwrap();
    let written = rmp_serde::to_vec(&value).unwrap();
    assert_eq!(rmp_serde::from_slice::<Value>(&written).unwrap(), form);
    value
}

#[test]
fn literal_sides_are_read() {
    let frames: SideFrames = pinned(json!([2, [1.0, 2.0, 3.0, 4.0], [null, 3], ["?"]]));
    assert_eq!(frames.speech_seconds(), 0.02);
    assert!(frames.frames_of(PhoneClass::Nasal).eq([[3.0, 4.0]]));

    let classes = "high-vowel low-vowel approximant nasal voiced-stop voiceless-stop \
        voiced-fricative voiceless-fricative";
    let classes: Vec<PhoneClass> = pinned(classes.split(' ').collect());
    assert_eq!(classes, PhoneClass::ALL);

    let side: SideSyllables = pinned(json!([
        [[[
            0.0,
            0.25,
            0.125,
            null,
            1.0,
            [2.0, 1.0, 3.0, 8.0, 0.5, 1.0],
            null
        ]]],
        2.0,
        50,
        []
    ]));
    assert_eq!(side.speech_seconds(), 0.5);
    assert_eq!(side.syllables().next().unwrap().pitch.unwrap().slope, 8.0);
}

#[test]
fn settings_keep_their_forms() {
    let frames: FrameSettings = pinned(json!([13, 24, 100.0, 4000.0, 1]));
    assert_eq!(
        (frames.cepstra, frames.filters, frames.low_hz),
        (13, 24, 100.0)
    );
    let phones: PhoneSet = pinned(json!([{"x": "nasal"}, ["gap"]]));
    assert_eq!(phones.classify(&["x"]), [Some(PhoneClass::Nasal)]);
}
