//! What keeps a corpus from flattering itself: sessions, repeated material and names.

use std::fmt::Write;

use crate::corpus::{SIDES, SPEAKERS, corpus};
use crate::scratch::{Scratch, assert_close};

const SYSTEM: &str = "x = { stream = 'heard', alpha = 0.5 }";

/// Each side's speaker and number.
fn sides() -> impl Iterator<Item = (usize, usize)> {
    (0..SPEAKERS).flat_map(|speaker| (0..SIDES).map(move |side| (speaker, side)))
}

/// Writes the transcripts of the chosen sides as a Kaldi data directory.
fn write_kaldi(scratch: &Scratch, folder: &str, is_chosen: impl Fn(usize, usize) -> bool) {
    let [mut speakers, mut text] = [const { String::new() }; 2];
    for (speaker, side) in sides().filter(|&(speaker, side)| is_chosen(speaker, side)) {
        let name = format!("s{speaker}-{side}");
        let words = scratch.read(&format!("text/{name}.txt")).replace('\n', " ");
        writeln!(speakers, "{name} s{speaker}").unwrap();
        writeln!(text, "{name} {words}").unwrap();
    }
    scratch.write(&format!("{folder}/utt2spk"), speakers);
    scratch.write(&format!("{folder}/text"), text);
}

#[test]
fn sessions_come_only_from_what_the_user_states() {
    let scratch = corpus(SYSTEM);
    write_kaldi(&scratch, "kaldi", |speaker, _| speaker > 0);
    for (speaker, side) in sides().filter(|&(speaker, _)| speaker > 0) {
        let text = scratch.read(&format!("text/s{speaker}-{side}.txt"));
        scratch.write(&format!("data/s{speaker}/{side}.txt"), text);
    }
    let is_put_in_words = |config: &str| {
        scratch.shell("rm -rf store");
        scratch.run(&format!("train {config} --out store"));
        scratch.json("compare store --known text/s0-0.txt --questioned text/s0-1.txt")["verbal"]
            .is_string()
    };
    for data in ["data", "kaldi"] {
        let (_, advice) = scratch.run_logged(&format!("init {data} --out plain-{data}"));
        assert!(advice.contains("--session-per-file"), "{advice}");
        assert!(!is_put_in_words(&format!("plain-{data}/experiment.toml")));
        scratch.run(&format!("init {data} --session-per-file --out own-{data}"));
        assert!(is_put_in_words(&format!("own-{data}/experiment.toml")));
    }
    scratch.write(
        "kaldi.toml",
        "corpus.manifest = 'kaldi'\nstreams.t.text = 'kaldi/text'\nsystems.x.stream = 't'",
    );
    assert!(!is_put_in_words("kaldi.toml"));
    assert!(is_put_in_words(
        "kaldi.toml --set corpus.sessions=recording"
    ));
}

#[test]
fn init_joins_kaldi_directories_and_uses_their_trials() {
    let scratch = corpus(SYSTEM);
    write_kaldi(&scratch, "train", |speaker, _| speaker >= 2);
    write_kaldi(&scratch, "enrol", |speaker, side| speaker < 2 && side < 3);
    write_kaldi(&scratch, "test", |speaker, side| speaker < 2 && side == 3);
    scratch.write(
        "test/trials",
        "s0 s0-3 target\ns0 s1-3 nontarget\ns1 s0-3 nontarget\ns1 s1-3 target\n",
    );
    let said = scratch.run("init train enrol test --out made");
    assert!(said.contains("96 sides of 24 speakers"), "{said}");
    scratch.run("run made/experiment.toml --out out");
    let result = scratch.result("out", "text", 3);
    assert!(result["targets"] == 2 && result["nontargets"] == 2);
    assert!(
        scratch
            .run("init train train --out twice")
            .contains("88 sides")
    );
}

#[test]
fn material_under_two_speakers_is_an_error() {
    for (stream, ending) in [("heard", "ctm"), ("text", "txt"), ("lattice", "slf")] {
        let scratch = corpus(&format!("x = {{ stream = '{stream}', alpha = 0.5 }}"));
        // The two speakers are in different folds.
        let copy = scratch.read(&format!("{stream}/s0-0.{ending}"));
        scratch.write(&format!("{stream}/s1-2.{ending}"), copy);
        for command in [
            "check e.toml",
            "run e.toml --out out",
            "train e.toml --out store",
        ] {
            scratch.fails(command, &["same material", "s0-0", "s1-2"]);
        }
    }
}

#[test]
fn names_that_look_alike_are_merged_or_refused() {
    let scratch = corpus(SYSTEM);
    scratch.run("run e.toml --out clean");
    let manifest = scratch.read("manifest.tsv");
    let respelled =
        manifest
            .replace("\ts0\tf\t", "\tJos\u{e9}\tF.\t")
            .replacen("Jos\u{e9}", "Jose\u{301}", 1);
    scratch.write("manifest.tsv", respelled);
    scratch.run("run e.toml --out merged");
    let [clean, merged] =
        ["clean", "merged"].map(|folder| scratch.scores(&format!("{folder}/scores/x.1.tsv")));
    assert_close(&merged, &clean, 1e-9, "another spelling");

    scratch.write("manifest.tsv", manifest.replacen("\ts0\t", "\tS0\t", 1));
    scratch.fails("check e.toml", &["manifest.tsv:3", "letter case"]);
}

/// Forty levels that each name the last twice would never end if each were fitted on its own.
#[test]
fn nested_fusions_are_sums_of_the_systems_at_the_bottom() {
    let mut systems = String::from(
        "a = { stream = 'heard', alpha = 0.5 }\nb = { stream = 'text', alpha = 0.5 }\n\
         f0 = { fuse = ['a', 'b'] }\ng0 = { fuse = ['a', 'b'] }\n",
    );
    for level in 1..=40 {
        let below = format!("fuse = ['f{0}', 'g{0}']", level - 1);
        writeln!(systems, "f{level} = {{ {below}, weights = [0.25, 0.75] }}").unwrap();
        writeln!(systems, "g{level} = {{ {below}, weights = [0.5, 0.5] }}").unwrap();
    }
    let scratch = corpus(&systems);
    let scores = ["f1", "f40"].map(|system| {
        scratch.run(&format!(
            "train e.toml --system {system} --exclude-fold 1 --out {system}"
        ));
        let case = "--known heard=heard/s0-0.ctm text=text/s0-0.txt \
                    --questioned heard=heard/s0-1.ctm text=text/s0-1.txt";
        scratch.json(&format!("compare {system} {case}"))["score"]
            .as_f64()
            .unwrap()
    });
    assert!((scores[0] - scores[1]).abs() < 1e-6, "{scores:?}");
}
