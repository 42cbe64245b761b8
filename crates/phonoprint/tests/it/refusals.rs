//! A refusal gives amounts that a user can measure, and names the option that works for the sample.

use crate::corpus::corpus;
use crate::scratch::Scratch;
use crate::typing::lines;

/// A store of words, and the new speaker's `one.txt`, `two.txt` and `interview.txt`.
fn store_of_words() -> Scratch {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tsession\n");
    for (speaker, side) in (0..16).flat_map(|speaker| (0..4).map(move |side| (speaker, side))) {
        manifest += &format!("{speaker}-{side}\t{speaker}\t{speaker}-{side}\n");
        scratch.write(
            &format!("{speaker}-{side}.txt"),
            lines(speaker, side, 50).join("\n"),
        );
    }
    scratch.write("manifest.tsv", manifest);
    scratch.write(
        "e.toml",
        "streams.w = { text = '{side}.txt', tokens = 'words' }\nsystems.x.stream = 'w'",
    );
    scratch.run("train e.toml --out store");
    let turn = |line| format!("OFFICER: and the alibi\nSUSPECT: {line}\n");
    scratch.write(
        "interview.txt",
        String::from_iter(lines(17, 0, 50).into_iter().map(turn)),
    );
    scratch.write("one.txt", lines(17, 1, 50).join("\n"));
    scratch.write("two.txt", lines(17, 2, 50).join("\n"));
    scratch
}

#[test]
fn a_transcript_is_refused_in_words_and_with_the_option_of_its_role() {
    let scratch = store_of_words();
    let known = "compare store --known interview.txt --questioned one.txt";
    scratch.fails(known, &["hint: --known-speaker-label NAME"]);
    scratch.run(&format!("{known} --known-speaker-label SUSPECT"));
    scratch.fails(
        "compare store --known one.txt --questioned interview.txt",
        &["hint: --speaker-label NAME"],
    );
    let several = scratch
        .shell("! phonoprint compare store --known one.txt --questioned two.txt interview.txt");
    assert!(several.contains("hint: --speaker-label NAME"), "{several}");

    scratch.write("short.txt", "well you know");
    scratch.fails(
        "compare store --known one.txt --questioned short.txt",
        &["too little speech: 3 words, where this store needs about"],
    );
}

#[test]
fn phones_are_refused_in_seconds_and_known_segments_name_no_questioned_option() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    let ctm = scratch.read("heard/s0-0.ctm");
    scratch.write(
        "short.ctm",
        Vec::from_iter(ctm.lines().take(3)).join("\n") + "\n",
    );
    scratch.fails(
        "compare store --known short.ctm --questioned heard/s0-1.ctm",
        &["phones, where this store needs about", "s of speech)"],
    );

    let compare = "compare store --known heard/s0-0.ctm --questioned heard/s0-1.ctm --known-segments turns.rttm";
    let turn = |recording: &str, start: u32, speaker: &str| {
        format!("SPEAKER {recording} 1 {start} 5 <NA> <NA> {speaker} <NA> <NA>\n")
    };
    scratch.write("turns.rttm", turn("a", 0, "ann") + &turn("a", 5, "bob"));
    scratch.fails(compare, &["hint: --known-speaker-label NAME"]);
    scratch.write("turns.rttm", turn("a", 0, "ann") + &turn("b", 5, "ann"));
    let message = scratch.shell(&format!("! phonoprint {compare} 2>&1"));
    assert!(
        message.contains("a file of their own") && !message.contains("--recording"),
        "{message}"
    );
}

#[test]
#[ignore = "needs PHONOPRINT_SHARED, Sphinx's US English model and sox"]
fn a_recording_is_refused_in_seconds_and_with_the_option_of_its_role() {
    let scratch = Scratch::new();
    scratch.shell(
        r#"audio="$PHONOPRINT_SHARED/corpora/commonvoice/audio"
           mkdir others; for n in $(seq 30 41); do cp "$audio/en$n-1.ogg" others; done
           cp "$audio/en02-1.ogg" one.ogg; sox one.ogg short.wav trim 1 1.5
           sox -M "$audio/en02-2.ogg" "$audio/en03-1.ogg" stereo.wav
           cp "$audio/en02-2.ogg" two.ogg; sox "$audio/en04-1.ogg" "$audio/en03-1.ogg" talk.wav"#,
    );
    scratch.run("adapt --references others --out store");
    let compare = |known: &str, questioned: &str| {
        format!("compare store --known {known} --questioned {questioned}")
    };
    scratch.fails(
        &compare("stereo.wav", "one.ogg"),
        &["hint: --known-channel CHANNEL"],
    );
    scratch.fails(
        &compare("one.ogg", "stereo.wav"),
        &["hint: --channel CHANNEL"],
    );
    scratch.fails(
        &compare("one.ogg", "stereo.wav --channel 2"),
        &["hint: --known-channel CHANNEL"],
    );
    scratch.fails(
        &compare("short.wav", "one.ogg"),
        &["seconds, where this store needs about"],
    );
    scratch.fails(
        &compare("talk.wav", "one.ogg"),
        &["hint: --known-segments FILE --known-speaker-label NAME"],
    );
    scratch.fails(
        &compare("one.ogg", "talk.wav"),
        &["hint: --segments FILE --speaker-label NAME"],
    );
    let linked = scratch.run("link store one.ogg two.ogg talk.wav");
    assert!(
        linked.contains("note: talk.wav holds") && linked.contains("a file of its own"),
        "{linked}"
    );
}
