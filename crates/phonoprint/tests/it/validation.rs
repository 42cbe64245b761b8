//! A store's own error rates, and the interval and the bounds of its ratios.

use serde_json::Value;

use crate::corpus::corpus;
use crate::scratch::{Scratch, number};

const CASE: &str = "--known heard/s0-0.ctm --questioned heard/s0-1.ctm";

fn trained() -> Scratch {
    let scratch = corpus("x = { stream = 'heard', model = 'svm', orders = 1 }");
    scratch.run("train e.toml --exclude-fold 1 --out store");
    scratch
}

#[test]
fn validation_has_each_size_and_length_and_counts_its_trials() {
    let scratch = trained();
    let validation = scratch.json("validate store --report page.html");
    let rows = validation["results"].as_array().unwrap();
    let whole = |row: &&Value| row["length"] == "whole";
    let sizes = Vec::from_iter(
        rows.iter()
            .filter(whole)
            .map(|row| number(&row["known_sides"][0])),
    );
    assert_eq!(sizes, [1.0, 2.0, 3.0]);
    for length in ["half", "quarter"] {
        assert!(rows.iter().any(|row| row["length"] == length));
    }
    for row in rows {
        assert!(
            number(&row["min_cllr"]) <= number(&row["cllr"]) + 1e-9
                && number(&row["speakers"]) <= 12.0
        );
    }
    // Twelve speakers of four sides have no more pairs of their own sides than this.
    assert!(number(&rows[0]["targets"]) <= 12.0 * 4.0 * 3.0);
    assert!(scratch.read("page.html").contains("Tippett plot"));
    assert!(scratch.run("validate store").contains("both original"));
    scratch.fails("validate store --report manifest.tsv", &[".html"]);
}

#[test]
fn speakers_who_do_not_differ_validate_as_useless() {
    let scratch = corpus("x = { stream = 'heard' }");
    for side in 0..96 {
        let name = format!("s{}-{}", side / 4, side % 4);
        crate::corpus::write_side(&scratch, &name, 0, 1000 + side);
    }
    scratch.run("train e.toml --exclude-fold 1 --out store");
    let case = scratch.json(&format!("compare store {CASE} --report case.html"));
    assert!(
        (0.95..1.1).contains(&number(&case["validation"]["cllr"])),
        "{}",
        case["validation"]
    );
    assert!(number(&case["llr"]).abs() < 2_f64.ln());
    assert!(
        scratch
            .read("case.html")
            .contains("Do not rely on this ratio")
    );
}

#[test]
fn every_command_gives_one_interval_and_more_threads_the_same_store() {
    let scratch = trained();
    scratch.run("enrol store s0 heard/s0-0.ctm");
    let case = scratch.json(&format!("compare store {CASE}"));
    let [low, high] = [0, 1].map(|end| number(&case["llr_interval"][end]));
    assert!(low < number(&case["llr"]) && number(&case["llr"]) < high);
    for command in ["verify", "explain"] {
        let answer = scratch.json(&format!("{command} store s0 heard/s0-1.ctm"));
        assert!((number(&answer["llr_interval"][1]) - high).abs() < 1e-6);
    }
    scratch.run("train e.toml --exclude-fold 1 --out again --threads 3");
    for file in ["population.bin", "validation.bin"] {
        let read = |store: &str| std::fs::read(scratch.path(store).join(file)).unwrap();
        assert!(read("store") == read("again"), "{file}");
    }
}

#[test]
fn a_damaged_or_foreign_validation_is_refused_and_stops_no_verdict() {
    let scratch = trained();
    scratch.run("train e.toml --exclude-fold 2 --out other");
    let path = scratch.path("store/validation.bin");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[500] ^= 1;
    for content in [
        bytes,
        std::fs::read(scratch.path("other/validation.bin")).unwrap(),
        Vec::new(),
    ] {
        std::fs::write(&path, content).unwrap();
        scratch.fails("validate store", &["validation.bin", "damaged"]);
        scratch.fails(
            &format!("compare store {CASE} --report case.html"),
            &["damaged"],
        );
        scratch.run(&format!("compare store {CASE}"));
    }
    assert!(!scratch.path("case.html").exists());
}

#[test]
fn identify_says_what_background_it_would_need() {
    let scratch = trained();
    for speaker in (0..24).step_by(2) {
        scratch.run(&format!("enrol store s{speaker} heard/s{speaker}-0.ctm"));
    }
    let notes = |prior: f64| {
        scratch.json(&format!("identify store heard/s0-1.ctm --p-target {prior}"))["notes"]
            .to_string()
    };
    // A prior of 0.2 among twelve takes a ratio of 0.8 × 12 / 0.2.
    for words in [
        "No one can be named among 12",
        "a ratio of 48",
        "speakers or more",
    ] {
        assert!(notes(0.2).contains(words), "{}", notes(0.2));
    }
    assert!(!notes(0.999).contains("No one"));
}
