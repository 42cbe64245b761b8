//! What a store holds, and that the stores of earlier releases open.
//!
//! The fixtures were written by the first release, and are never written again.

use serde_json::Value;

use crate::scratch::{Scratch, number, repository};

fn version_1() -> Scratch {
    let scratch = Scratch::new();
    let fixture = repository().join("crates/phonoprint/tests/store-v1");
    scratch.shell(&format!("cp -R '{}/.' .", fixture.display()));
    scratch
}

#[track_caller]
fn assert_same_verdict(found: &Value, expected: &str, within: f64) {
    let expected: Value = serde_json::from_str(expected).unwrap();
    for key in ["score", "llr"] {
        let difference = number(&found[key]) - number(&expected[key]);
        assert!(difference.abs() < within, "{found} against {expected}");
    }
    for key in ["group", "enrol_sides", "llr_bounds", "notes"] {
        assert_eq!(found[key], expected[key]);
    }
}

fn files(side: &str) -> String {
    format!(
        "lattice={side}.slf heard={side}.ctm aligned={side}.aligned.ctm text={side}.txt \
         vector={side}.ark"
    )
}

#[test]
fn a_version_1_store_opens_whole() {
    let scratch = version_1();
    let found = scratch.json(&format!("verify store alice {}", files("test")));
    // Sums round differently on another processor.
    assert_same_verdict(&found, &scratch.read("verdict.json"), 1e-4);
    for (side, cause) in [
        ("enrolled", "already enrolled"),
        ("background", "background"),
    ] {
        for (known, new) in files(side).split(' ').zip(files("test").split(' ')) {
            let mixed = files("test").replace(new, known);
            scratch.fails(&format!("verify store alice {mixed}"), &[cause]);
        }
    }
    assert!(scratch.read("store/store.json").contains("\"version\": 1"));
}

#[test]
fn a_version_1_store_takes_new_sides_and_keeps_the_old() {
    let scratch = version_1();
    let before = scratch.json(&format!("verify store alice {}", files("test")));
    scratch.run(&format!("enrol store bob {}", files("test")));
    assert!(scratch.read("store/store.json").contains("\"version\": 2"));
    assert_eq!(
        scratch.json(&format!("verify store alice {}", files("test"))),
        before
    );
    scratch.run("remove store bob");
    assert_eq!(
        scratch.json(&format!("enrol store alice {}", files("test")))["sides"],
        3
    );
    scratch.fails(
        &format!("verify store alice {}", files("enrolled")),
        &["already enrolled"],
    );
}

#[cfg(unix)]
#[test]
fn a_version_1_store_of_acoustic_systems_gives_its_scores() {
    let scratch = version_1();
    let phonoprint = "cd acoustic; export PATH=$PWD:$PATH; phonoprint";
    let found = scratch.shell(&format!("{phonoprint} verify store alice test.wav --json"));
    let expected = scratch.read("acoustic/verdict.json");
    assert_same_verdict(&serde_json::from_str(&found).unwrap(), &expected, 1e-4);
    for (file, cause) in [
        ("enrolled", "already enrolled"),
        ("background", "background"),
    ] {
        let refusal = scratch.shell(&format!(
            "{phonoprint} verify store alice {file}.wav 2>&1 || :"
        ));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// Stands in for a recogniser. It draws phones from its inventory, seeded by the audio's checksum.
#[cfg(unix)]
const RECOGNISER: &str = r#"#!/bin/sh
awk -v seed="$(cksum < "$1" | cut -c 1-6)" 'BEGIN { srand(seed) } {
    for (at = 0; at < 60; at++) print "u 1", at / 100, 0.01, $(1 + int(rand() * NF))
}' "$(dirname "$0")/inventory"
"#;

#[cfg(unix)]
#[test]
fn a_store_names_no_path_of_its_machine_and_carries_its_recogniser() {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tsession\tfold\n");
    for index in 0..48 {
        let (speaker, pitch) = (index / 3, 0.01 * (index + 1) as f32);
        manifest += &format!("{index}\ts{speaker}\t{index}\t{}\n", 1 + speaker % 2);
        let tone: Vec<f32> = (0..16_000)
            .map(|at| (at as f32 * pitch).sin() / 2.0)
            .collect();
        scratch.write(
            &format!("corpus/{index}.wav"),
            phonoprint_audio::float_wav(&tone, 16_000),
        );
    }
    scratch.write("corpus/manifest.tsv", manifest);
    scratch.write("corpus/tools/phones.sh", RECOGNISER);
    scratch.write("corpus/tools/inventory", "a e i k m s\n");
    scratch.shell("chmod +x corpus/tools/phones.sh");
    let root = scratch.path("corpus").canonicalize().unwrap();
    let root = root.to_str().unwrap();
    scratch.write(
        "corpus/e.toml",
        format!(
            "streams.s = {{ audio = '{root}/{{side}}.wav', format = 'ctm', command = \
             ['{root}/tools/phones.sh', '{{audio}}'] }}
             systems.x = {{ stream = 's', alpha = 0.5, orders = 1 }}"
        ),
    );
    scratch.run("run corpus/e.toml --out out");
    let train = "train corpus/e.toml --exclude-fold 1 --out store";
    scratch.fails(train, &["copied into the store", "depends_on"]);
    scratch.run(&format!(
        "{train} --set streams.s.depends_on=tools/inventory"
    ));
    scratch.run(&format!("enrol store s0 {root}/0.wav"));
    scratch.shell(&format!("! grep -r '{root}' store"));

    scratch.shell("mv corpus/1.wav .; rm -r corpus cache; mv store moved");
    let verdict = scratch.json("verify moved s0 1.wav");
    let expected = scratch.scores("out/scores/x.1.tsv")[&("0".into(), "1".into())];
    assert!((number(&verdict["score"]) - expected).abs() < 1e-6);
    assert!(
        !verdict["notes"].to_string().contains("recogniser"),
        "{verdict}"
    );
}
