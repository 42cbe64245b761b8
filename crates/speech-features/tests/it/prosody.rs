use speech_features::{PhoneSet, SyllablesBuilder, frame_time, track_pitch};

use crate::signals::{add_voice, assert_near, noise, phones};

#[test]
fn pitch_follows_a_glide_over_the_whole_range() {
    let hz = |time: f64| 80.0 * (time - 0.5).exp2();
    let mut samples = noise(3.8, 0.01);
    add_voice(&mut samples, 0.5, 3.3, hz);
    let pitch = track_pitch(&samples).unwrap();
    for (t, found) in pitch.iter().enumerate().take(325).skip(55) {
        assert_near(found.unwrap() / hz(frame_time(t)) as f32, 1.0, 0.01);
    }
    assert!(pitch[..45].iter().chain(&pitch[335..]).all(Option::is_none));
}

#[test]
fn syllables_have_the_durations_and_pitch_they_were_made_with() {
    let mut samples = noise(2.5, 1e-3);
    add_voice(&mut samples, 0.2, 1.0, |time| 200.0 * (time - 0.4).exp2());
    samples[24_000..28_800].copy_from_slice(&noise(0.3, 0.3));
    let phones = phones(&[
        ("<s>", 0.0, 0.2),
        ("M", 0.2, 0.3),
        ("AA", 0.3, 0.5),
        ("N", 0.5, 0.6),
        ("D", 0.6, 0.65),
        ("R", 0.65, 0.75),
        ("IY", 0.75, 1.0),
        ("<sil>", 1.0, 1.5),
        ("AH", 1.5, 1.8),
        ("UW", 2.1, 2.3), // Decoded from the hiss.
    ]);
    let mut builder = SyllablesBuilder::new(&PhoneSet::default());
    builder.add(&samples, &phones).unwrap();
    let side = builder.finish().unwrap();
    let [first, second, whispered] = &side.pieces[0][..] else {
        panic!("{side:?}")
    };

    assert_eq!(
        (first.onset, first.nucleus, first.coda, first.pause),
        (0.1, 0.2, 0.1, None)
    );
    assert_eq!(
        (second.onset, second.nucleus, second.coda, second.pause),
        (0.15, 0.25, 0.0, Some(0.5))
    );
    let pitch = first.pitch.unwrap();
    assert_near(pitch.mean, 12.0, 0.2);
    assert_near(pitch.slope, 12.0, 0.3);
    assert_near(pitch.max - pitch.min, 4.7, 0.3);
    assert_near(pitch.step, 0.12, 0.01);
    assert_eq!(pitch.peak_position, 1.0);
    assert_eq!(
        (whispered.pitch, whispered.voicing, whispered.pause),
        (None, 0.0, None)
    );
    assert!(
        side.syllables()
            .any(|syllable| syllable.energy.unwrap().max == 0.0)
    );
    assert_eq!(
        side,
        serde_json::from_str(&serde_json::to_string(&side).unwrap()).unwrap()
    );
}
