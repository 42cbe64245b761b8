//! Measuring the score files of any system.

use phonoprint_experiment::ScoreFiles;

use crate::{Folder, fails, has_note};

const KEY: &str = "ann a2 target\nann b2 nontarget\nbob b2 target\nbob a2 nontarget\n";
const PERFECT: &str = "ann a2 3.5\nann b2 0.5\nbob b2 2.5\nbob a2 1.5\n";
/// One of the two targets is below one of the two non-targets.
const HALF_WRONG: &str = "bob a2 2.5\nbob b2 1.5\nann b2 0.5\nann a2 3.5\n";

fn keyed(folder: &Folder, names: &[&str]) -> ScoreFiles {
    ScoreFiles {
        paths: names.iter().map(|name| folder.path(name)).collect(),
        key: Some(folder.path("key")),
        ..ScoreFiles::default()
    }
}

#[test]
fn each_file_is_a_system_that_is_named_after_it() {
    let folder = Folder::with(&[("key", KEY), ("x", PERFECT), ("y", HALF_WRONG)]);
    let measured = keyed(&folder, &["x", "y"]).measure().unwrap();
    let results = measured.report.results().map(|own| (&*own.system, own.eer));
    assert_eq!(Vec::from_iter(results), [("x", 0.0), ("y", 0.5)]);
    assert!(has_note(&measured.provenance.notes, "no paired tests"));
    assert!(!has_note(&measured.provenance.notes, "the same trials"));
}

#[test]
fn namesakes_go_by_their_paths_and_given_names_must_be_enough() {
    let folder = Folder::with(&[("key", KEY), ("x/s", PERFECT), ("y/s", PERFECT)]);
    let mut files = keyed(&folder, &["x/s", "y/s"]);
    let report = files.measure().unwrap().report;
    assert!(report.results().next().unwrap().system.ends_with("x/s"));
    files.names.push("one".into());
    fails(files.measure(), &["1 names for 2 score files"]);
}

#[test]
fn other_trials_are_pointed_out() {
    let more = format!("{PERFECT}bob c1 9.5\n");
    let other = KEY
        .replace("bob a2", "bob a3")
        .replace("target", "target 0.5");
    let own = KEY.replace("target", "target 0.5");
    let folder = Folder::with(&[("key", KEY), ("more", &more), ("x", &own), ("y", &other)]);
    let notes = |files: ScoreFiles| files.measure().unwrap().provenance.notes;
    let left_out = notes(keyed(&folder, &["more"]));
    assert!(has_note(&left_out, "1 scores of more are left out"));
    let unkeyed = ScoreFiles {
        key: None,
        ..keyed(&folder, &["x", "y"])
    };
    assert!(has_note(&notes(unkeyed), "not all hold the same trials"));
}

#[test]
fn a_list_of_speakers_must_cover_the_tests_and_agree_with_the_labels() {
    let folder = Folder::with(&[("key", KEY), ("x", PERFECT)]);
    let with_speakers = |list: &str| {
        folder.write("speakers", list);
        let files = ScoreFiles {
            speakers: Some(folder.path("speakers")),
            ..keyed(&folder, &["x"])
        };
        files.measure()
    };
    // A model that is not listed is by the speaker of its targets.
    assert!(with_speakers("a2 A\nb2 B\n").is_ok());
    fails(with_speakers("a2 A\nB2 B\n"), &[r#""b2""#, r#"is "B2""#]);
    fails(
        with_speakers("a2 A\nb2 A\n"),
        &["one speaker", "non-target"],
    );
    fails(with_speakers("a2 A\nb2 B\nann B\n"), &["two speakers"]);
}
