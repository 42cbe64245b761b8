//! `describe`, and the pages as a browser shows them.

use crate::scratch::{Scratch, number, repository, shared};

#[test]
fn a_description_has_the_voices_pitch_and_leaves_out_what_a_call_lacks() {
    let scratch = Scratch::new();
    scratch.shell(
        "sox -n -r 16000 '=<b>.wav' synth 3 sawtooth 130 lowpass 900 tremolo 4 90 vol 0.5
         cp '=<b>.wav' wide.wav; sox wide.wav -r 8000 call.wav sinc 300-3400",
    );
    let described = scratch.json("describe wide.wav call.wav");
    for sample in described["samples"].as_array().unwrap() {
        assert!((number(&sample["f0"]["median"]) - 130.0).abs() < 1.0);
    }
    let table = scratch.run("describe call.wav --csv");
    assert!(
        table
            .lines()
            .any(|row| row.contains("F4,") && row.contains(",,,,")),
        "{table}"
    );

    let table = scratch.run("describe =<b>.wav --csv --report page.html");
    assert!(
        table.lines().skip(1).all(|row| row.starts_with("'=")),
        "{table}"
    );
    assert!(!scratch.read("page.html").contains("<b>.wav"));
    scratch.write("notes.wav", "these are notes");
    scratch.fails("describe wide.wav notes.wav", &["notes.wav"]);
}

/// Runs a script of `xtask/peers`, which fails if a target is missed.
fn peer(scratch: &Scratch, script: &str, arguments: &str) {
    let script = repository().join("xtask/peers").join(script);
    scratch.shell(&format!(
        "$PHONOPRINT_PYTHON '{}' {arguments} >&2",
        script.display()
    ));
}

#[test]
#[ignore = "needs Praat and the reference data"]
fn pitch_and_formants_agree_with_praat_which_opens_the_textgrids() {
    peer(&Scratch::new(), "phonetic_checks.py", "phonoprint praat .");
}

#[test]
#[ignore = "needs Chromium and the reference data"]
fn the_pages_fit_a_wide_screen_a_narrow_one_and_paper() {
    let scratch = Scratch::new();
    let audio = shared().join("corpora/commonvoice/audio");
    scratch.shell(&format!(
        "cp '{}'/en{{02-?,03-?,3?-1,40-1,41-1}}.ogg .
         phonoprint adapt --references en[34]*.ogg --out store
         phonoprint compare store --known en02-1.ogg --questioned en02-2.ogg --report case.html
         phonoprint describe en02-1.ogg en03-1.ogg --report description.html
         phonoprint link store en0*.ogg --report links.html
         phonoprint validate store --report validation.html",
        audio.display()
    ));
    peer(&scratch, "check_pages.py", "*.html");
}
