//! What a store refuses to run, to judge and to keep.

use crate::corpus::corpus;
use crate::scratch::Scratch;
use crate::store::store;

/// Stands in for a recogniser. It draws phones from its inventory, seeded by the audio's checksum.
const RECOGNISER: &str = r#"#!/bin/sh
touch "$TMPDIR/has-run"
awk -v seed="$(cksum < "$1" | cut -c 1-6)" 'BEGIN { srand(seed) } {
    for (at = 0; at < 60; at++) print "u 1", at / 100, 0.01, $(1 + int(rand() * NF))
}' "$(dirname "$0")/inventory"
"#;

pub fn write_tone(scratch: &Scratch, name: &str, pitch: f32, seconds: usize) {
    let sample = |at: usize| (at as f32 * pitch).sin() / 2.0;
    let tone: Vec<f32> = (0..16_000 * seconds).map(sample).collect();
    scratch.write(name, phonoprint_audio::float_wav(&tone, 16_000));
}

/// In `corpus/`, the recordings `0.wav` to `47.wav`, three for each speaker, with a manifest and a
/// recogniser in `tools/`.
pub fn tones() -> Scratch {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tsession\tfold\n");
    for index in 0..48 {
        let (speaker, pitch) = (index / 3, 0.01 * (index + 1) as f32);
        manifest += &format!("{index}\ts{speaker}\t{index}\t{}\n", 1 + speaker % 2);
        write_tone(&scratch, &format!("corpus/{index}.wav"), pitch, 1);
    }
    scratch.write("corpus/manifest.tsv", manifest);
    scratch.write("corpus/tools/phones.sh", RECOGNISER);
    scratch.write("corpus/tools/inventory", "a e i k m s\n");
    scratch.shell("chmod +x corpus/tools/phones.sh");
    scratch
}

/// The option that allows the command of the store in `folder`.
pub fn allowing(scratch: &Scratch, folder: &str) -> String {
    let store = phonoprint::Store::open(scratch.path(folder)).unwrap();
    format!("--allow-command {}", store.commands().unwrap()[0].token)
}

/// A store of the [`tones`] whose recogniser is `program`.
fn train_on_tones(scratch: &Scratch, program: &str) {
    scratch.write(
        "corpus/e.toml",
        format!(
            "streams.s = {{ audio = '{{side}}.wav', format = 'ctm', depends_on = 'tools/inventory', \
             command = ['{program}', '{{audio}}'] }}
             systems.x = {{ stream = 's', alpha = 0.5, orders = 1 }}"
        ),
    );
    scratch.run("train corpus/e.toml --exclude-fold 1 --out store");
}

#[test]
fn a_store_runs_only_the_very_command_that_was_allowed() {
    let scratch = tones();
    train_on_tones(&scratch, "tools/phones.sh");
    std::fs::remove_file(scratch.path("has-run")).unwrap();
    let case = "compare store --known corpus/0.wav --questioned corpus/1.wav";
    let allowed = allowing(&scratch, "store");
    let token = allowed.split(' ').nth(1).unwrap();
    for command in [
        case,
        "enrol store s0 corpus/0.wav",
        &format!("{case} --allow-command yes"),
    ] {
        scratch.fails(command, &["phones.sh", token, "--allow-command"]);
    }
    assert!(!scratch.path("has-run").exists());
    scratch.run(&format!("{case} {allowed}"));
    std::fs::remove_file(scratch.path("has-run")).unwrap();

    scratch.shell("echo '# changed' >> $(find store -name phones.sh)");
    scratch.fails(&format!("{case} {allowed}"), &["has not been allowed"]);
    assert!(!scratch.path("has-run").exists());
}

#[test]
fn another_recogniser_gives_no_ratio() {
    let scratch = tones();
    scratch.shell("cp -R corpus/tools installed");
    train_on_tones(
        &scratch,
        scratch.path("installed/phones.sh").to_str().unwrap(),
    );
    let allowed = allowing(&scratch, "store");
    let case = format!("compare store --known corpus/0.wav --questioned corpus/1.wav {allowed}");
    scratch.run(&case);
    scratch.shell("echo '# another version' >> installed/phones.sh");
    scratch.fails(
        &case,
        &["refused", "not the one that the store was trained"],
    );
}

#[test]
fn given_transcripts_make_no_store() {
    let scratch = tones();
    (0..48).for_each(|side| scratch.write(&format!("corpus/{side}.txt"), "hello\n"));
    scratch.write(
        "corpus/e.toml",
        "streams.s = { audio = '{side}.wav', tokenizer = 'pocketsphinx', task = 'align', transcript = '{side}.txt' }
         systems.x.stream = 's'",
    );
    scratch.fails("train corpus/e.toml --out store", &["without `transcript`"]);
}

#[test]
fn the_end_of_a_long_enrolled_recording_is_known() {
    let scratch = tones();
    train_on_tones(&scratch, "tools/phones.sh");
    let allowed = allowing(&scratch, "store");
    write_tone(&scratch, "long.wav", 0.777, 100);
    scratch.run(&format!("enrol store long long.wav {allowed}"));
    scratch.write("times", "70 95\n");
    let end = format!("long.wav --segments times {allowed}");
    scratch.fails(&format!("verify store long {end}"), &["already enrolled"]);
    scratch.fails(
        &format!("enrol store other {end}"),
        &["\"long\" is already enrolled"],
    );
}

#[test]
fn one_speech_has_one_speaker_and_one_speaker_one_name() {
    let scratch = store();
    scratch.fails(
        "enrol store twin heard/s0-0.ctm",
        &["\"s0\" is already enrolled"],
    );
    scratch.fails("enrol store S0 heard/s0-2.ctm", &["letter case"]);
    assert_eq!(scratch.json("list store").as_array().unwrap().len(), 1);
}

#[test]
fn a_group_without_a_calibration_gives_no_ratio() {
    let scratch = corpus("x = { stream = 'heard' }");
    let manifest = scratch
        .read("manifest.tsv")
        .replace("\ts1\tf\t", "\ts1\tchild\t");
    scratch.write("manifest.tsv", manifest);
    scratch.run("train e.toml --exclude-fold 1 --out store");
    scratch.fails(
        "compare store --known heard/s0-0.ctm --questioned heard/s0-1.ctm --group child",
        &["refused", "too few speakers"],
    );
}

#[test]
fn a_damaged_speaker_is_named_and_stops_no_one_else() {
    let scratch = store();
    let file = scratch.shell("ls store/speakers");
    let file = file.trim();
    scratch.run("enrol store s2 heard/s2-0.ctm");
    scratch.write(&format!("store/speakers/{file}"), "damaged");
    let (listed, warning) = scratch.run_logged("list store");
    assert!(listed.contains("s2") && warning.contains(file));
    let found = scratch.json("identify store heard/s2-1.ctm");
    assert!(found["ranking"][0]["speaker"] == "s2" && found["notes"].to_string().contains(file));
    scratch.run("enrol store s4 heard/s4-0.ctm");
    scratch.fails("verify store s0 heard/s0-2.ctm", &[file]);
}

#[test]
fn remove_empties_the_cache_of_the_speaker_even_if_the_store_is_damaged() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    // The file `size` holds only a count of bytes.
    let cached = || scratch.shell("find cache -type f ! -path cache/size | sort");
    let before = cached();
    scratch.run("enrol store s0 heard/s0-0.ctm");
    scratch.run("verify store s0 heard/s0-1.ctm");
    scratch.run("identify store heard/s0-2.ctm");
    assert_ne!(cached(), before);

    scratch.write("store/population.bin", "damaged");
    scratch.write("store/store.json", "damaged");
    scratch.run("remove store s0");
    assert_eq!(cached(), before);
    assert_eq!(scratch.shell("ls store/speakers"), "");
}

#[test]
fn train_finds_a_bad_folder_before_it_reads_a_file() {
    let scratch = corpus("x = { stream = 'heard' }");
    scratch.write("heard/s0-0.ctm", "not a transcript\n");
    scratch.fails(
        "train e.toml --out e.toml/store",
        &["cannot make a store there"],
    );
}
