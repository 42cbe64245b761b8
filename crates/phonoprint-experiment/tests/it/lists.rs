//! Protocols of lists, and scores that another system gives for them.

use phonoprint_experiment::Experiment;

use crate::{Folder, background, fails, has_note, run, trials};

const LIST: &str = "trials = 'trials'";
const ENROLLED: &str = "trials = 'trials'\nenrolment = 'enrolment'";

fn listing(trials: &str) -> Folder {
    let folder = Folder::of_sides("", &["a1", "a2", "a3", "b1", "b2", "c1", "d1", "e1"]);
    folder.write("trials", trials);
    folder
}

#[test]
fn the_background_is_every_speaker_who_is_in_no_trial() {
    let folder = listing("a1 a2 target\na1 b1 nontarget\n");
    assert_eq!(background(&folder.config(LIST), None).unwrap(), "c1 d1 e1");
    let listed = folder.config(&format!("{LIST}\nbackground = 'others'"));
    folder.write("others", "e1\nc1\n");
    assert_eq!(background(&listed, None).unwrap(), "c1 e1");
    folder.write("others", "e1\nb2\n");
    fails(run(&listed), &["others:2:", "also evaluated"]);
}

#[test]
fn models_of_several_sizes_are_measured_apart_and_together() {
    let folder = listing("ann a3 target\nbob a3 nontarget\nann b2 nontarget\nbob b2 target\n");
    folder.write("enrolment", "ann a1 a2\nbob b1\n");
    let outcome = run(&folder.config(ENROLLED)).unwrap();
    assert_eq!(trials(&outcome), "bob/a3 bob=b2 ann=a3 ann/b2");
    let results = outcome.results().map(|own| (own.enrol_sides, own.targets));
    let expected = [(Some(1), 1), (Some(2), 1), (None, 2)];
    assert_eq!(Vec::from_iter(results), expected);
}

#[test]
fn labels_come_from_the_key_and_without_one_there_are_only_scores() {
    let folder = listing("a1 a2\na1 b1\n");
    let outcome = run(&folder.config(LIST)).unwrap();
    assert_eq!(trials(&outcome), "a1?a2 a1?b1");
    assert_eq!(outcome.results().count(), 0);

    let keyed = folder.config(&format!("{LIST}\nkey = 'key'"));
    folder.write("key", "a1 b1 nontarget\na1 a3 target\na1 a2 target\n");
    assert_eq!(trials(&run(&keyed).unwrap()), "a1=a2 a1/b1");
    folder.write("key", "a1 b1 nontarget\na1 a3 target\n");
    fails(run(&keyed), &["trials:1:", "the key has no label"]);
}

#[test]
fn a_key_that_contradicts_the_manifest_is_followed_with_a_caveat() {
    let folder = listing("a1 a2 nontarget\na1 b1 target\nb1 b2 target\n");
    let outcome = run(&folder.config(LIST)).unwrap();
    assert_eq!(trials(&outcome), "a1/a2 a1=b1 b1=b2");
    assert!(has_note(outcome.notes(), r#"For 1 models, such as "a1""#));
}

#[test]
fn every_misfit_of_the_lists_is_reported_at_once() {
    let folder = listing("ann a1 target\nann z9 nontarget\nbob b2 target\n");
    folder.write("enrolment", "ann a1 y8\n");
    let problems = [
        r#"enrolment:1: side "y8" is not in the manifest"#,
        r#"trials:1: model "ann" is tested on its own enrolment side"#,
        r#"trials:2: side "z9" is not in the manifest"#,
        r#"trials:3: model "bob" is not in"#,
    ];
    fails(run(&folder.config(ENROLLED)), &problems);
}

#[test]
fn exported_trials_are_those_that_outside_scores_must_have() {
    let folder = listing("a1 a2 target\na1 b1 nontarget\nb1 b2 target\nb1 a2 nontarget\n");
    let config = folder.config_of(LIST, "scores = 'scores'", "");
    let experiment = Experiment::new(&config).unwrap();
    let exported = experiment.export_trials(None, &folder.path("out"));
    assert_eq!(exported.unwrap(), 4);
    let wanted = "model\tside\na1\ta2\na1\tb1\nb1\ta2\nb1\tb2\n";
    assert_eq!(folder.read("out/trials.tsv"), wanted);

    let three = "b1 b2 1.5\na1 b1 2.5\na1 a2 3.5\n";
    folder.write("scores", three);
    fails(run(&config), &["b1", "a2"]);
    folder.write("scores", &format!("{three}b1 a2 0.5\n"));
    let outcome = run(&config).unwrap();
    let scores = outcome.scores().map(|score| score.unwrap().score);
    assert_eq!(Vec::from_iter(scores), [3.5, 2.5, 1.5, 0.5]);
    // At a threshold of 2, one target of two is missed and one non-target of two accepted.
    assert_eq!(outcome.results().next().unwrap().eer, 0.5);
    outcome.write(folder.path("results")).unwrap();
    let written = folder.read("results/scores/only.1.tsv");
    assert!(written.starts_with("model\tside\tscore\tlabel\na1\ta2\t3.5\ttarget\n"));
}
