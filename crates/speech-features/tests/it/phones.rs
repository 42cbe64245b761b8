use speech_features::PhoneClass::*;
use speech_features::{
    Error, FrameSettings, FramesBuilder, PhoneClass, PhoneSet, SyllablesBuilder,
};

use crate::signals::{noise, phones};

fn classify(labels: &str) -> Vec<Option<PhoneClass>> {
    PhoneSet::default().classify(&labels.split(' ').collect::<Vec<_>>())
}

#[test]
fn all_cmu_phones_are_known_and_fifteen_are_vowels() {
    let cmu = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH";
    let vowels: Vec<bool> = classify(cmu)
        .into_iter()
        .map(|class| class.unwrap().is_vowel())
        .collect();
    assert_eq!(vowels, [&[true; 15][..], &[false; 24]].concat());
    assert_eq!(classify(&cmu.to_lowercase()), classify(cmu));
}

#[test]
fn marks_do_not_change_a_class() {
    assert_eq!(
        classify("IY1 ah0_B l_E NG d T zh SH"),
        PhoneClass::ALL.map(Some)
    );
    assert_eq!(classify("ˈiː aɪ ɹ n̩ ɡ tʰ d͡ʒ tʃ"), PhoneClass::ALL.map(Some));
    assert_eq!(
        classify("<sil> SIL [NOISE] +SPN+ !NULL h# the 12"),
        [None; 8]
    );
}

#[test]
fn y_follows_the_alphabet_around_it() {
    assert_eq!(classify("y uw")[0], Some(Approximant));
    assert_eq!(classify("y ʁ")[0], Some(HighVowel));
}

#[test]
fn an_unknown_alphabet_is_an_error_until_its_classes_are_given() {
    let (samples, phones) = (
        noise(1.0, 0.1),
        phones(&[("u17x", 0.0, 0.2), ("u4x", 0.2, 0.4), ("_", 0.4, 1.0)]),
    );
    let finish = |set: &PhoneSet| {
        let mut frames = FramesBuilder::new(&FrameSettings::default())
            .unwrap()
            .with_phone_set(set);
        frames.add_with_phones(&samples, &phones).unwrap();
        let mut syllables = SyllablesBuilder::new(set);
        syllables.add(&samples, &phones).unwrap();
        (frames.finish().err(), syllables.finish().err())
    };
    let errors = finish(&PhoneSet::default());
    assert!(matches!(
        errors,
        (
            Some(Error::UnknownPhones { .. }),
            Some(Error::NoVowels { .. })
        )
    ));
    let classes = [("u17x".into(), Nasal), ("u4x".into(), LowVowel)].into();
    assert_eq!(
        finish(&PhoneSet {
            classes,
            pauses: vec!["_".into()]
        }),
        (None, None)
    );
}

#[test]
fn numbered_units_are_not_taken_for_vowels_with_stress() {
    assert_eq!(classify("u17 a42 p10"), [None; 3]);
}
