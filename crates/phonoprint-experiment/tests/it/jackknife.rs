//! Folds, and the trials that the jackknife makes in them.

use std::collections::BTreeSet;

use phonoprint_experiment::{Experiment, Shard};
use phonoprint_extract::Workspace;

use crate::{Folder, background, fails, has_note, run, trials};

#[test]
fn speakers_are_dealt_by_group_and_name_whatever_the_manifests_order() {
    // In order they are b and d of `f`, then a, c and e of `m`.
    let folder = Folder::of_sides("group", &["e1 m", "d1 f", "c1 m", "b1 f", "a1 m", "a2 m"]);
    let two = folder.config("");
    assert_eq!(background(&two, Some("1")).unwrap(), "d1 c1");
    assert_eq!(background(&two, Some("2")).unwrap(), "e1 b1 a1 a2");
    assert_eq!(background(&two, None).unwrap(), "e1 d1 c1 b1 a1 a2");
    let three = folder.config("folds = 3");
    assert_eq!(background(&three, Some("3")).unwrap(), "e1 d1 c1 b1");
}

#[test]
fn a_fold_column_replaces_the_dealing() {
    let folder = Folder::of_sides("fold", &["a1 dev", "b1 dev", "c1 test"]);
    let config = folder.config("");
    assert_eq!(background(&config, Some("dev")).unwrap(), "c1");
    fails(background(&config, Some("1")), &[r#"["dev", "test"]"#]);
}

#[test]
fn a_model_takes_the_next_sides_and_wraps_round() {
    let sides = ["a1 1", "a2 1", "a3 1", "b1 1", "b2 1", "c1 2", "d1 2"];
    let folder = Folder::of_sides("fold", &sides);
    let outcome = run(&folder.config("enrol_sides = [2]")).unwrap();
    // With two sides, b has none left to test and starts no model.
    let expected = "a1=a3 a1/b1 a1/b2 a2=a1 a2/b1 a2/b2 a3=a2 a3/b1 a3/b2";
    assert_eq!(trials(&outcome), expected);
    assert!(has_note(outcome.notes(), "marks no sessions"));
}

#[test]
fn no_trial_is_within_a_session() {
    let sides = [
        "a1 1 mon", "a2 1 mon", "a3 1 tue", "b1 1 tue", "c1 2 wed", "d1 2 thu",
    ];
    let folder = Folder::of_sides("fold session", &sides);
    let outcome = run(&folder.config("")).unwrap();
    assert_eq!(trials(&outcome), "a1=a3 a1/b1 a2=a3 a2/b1 a3=a1 a3=a2");
    assert!(!has_note(outcome.notes(), "marks no sessions"));
}

#[test]
fn no_trial_crosses_a_group_and_each_group_is_measured() {
    let sides = [
        "a1 1 f", "a2 1 f", "b1 1 f", "c1 1 m", "c2 1 m", "d1 1 m", "d2 1 m", "e1 2 f", "f1 2 m",
    ];
    let folder = Folder::of_sides("fold group", &sides);
    let outcome = run(&folder.config("")).unwrap();
    assert!(trials(&outcome).starts_with("a1=a2 a1/b1 a2=a1 a2/b1 c1=c2 c1/d1 c1/d2 "));
    let groups = outcome.results().flat_map(|result| &result.groups);
    let counts = groups.map(|own| (own.group.as_str(), own.targets, own.nontargets));
    assert_eq!(Vec::from_iter(counts), [("f", 2, 2), ("m", 4, 8)]);
}

#[test]
fn a_protocol_without_both_classes_or_a_background_is_refused() {
    let folder = Folder::of_sides("fold", &["a1 1", "a2 1", "b1 2", "b2 2"]);
    fails(run(&folder.config("")), &["no non-target trials"]);
    let too_many = folder.config("enrol_sides = [2]");
    fails(run(&too_many), &["at 2 enrolment sides", "no target"]);
    let folder = Folder::of_sides("fold", &["a1 1", "a2 1", "b1 1"]);
    fails(run(&folder.config("")), &["no background sides"]);
}

/// Twelve speakers with three sides each.
fn twelve_speakers() -> Folder {
    let sides = ('a'..='l').flat_map(|speaker| (1..=3).map(move |side| format!("{speaker}{side}")));
    let sides = Vec::from_iter(sides);
    Folder::of_sides("", &Vec::from_iter(sides.iter().map(String::as_str)))
}

#[test]
fn sampling_keeps_every_target_and_the_scores_of_the_rest() {
    let folder = twelve_speakers();
    let [all, sampled] = [0, 200].map(|most| {
        let config = folder.config(&format!("max_nontargets = {most}"));
        let outcome = run(&config).unwrap();
        let experiment = Experiment::new(&config).unwrap();
        let checked = experiment.check(&Workspace::default()).unwrap();
        assert_eq!(checked.trials, outcome.scores().count());
        outcome
    });
    // Each of the 36 models meets 2 sides of its speaker and 15 of the others in its fold.
    let [whole, part] = [&all, &sampled].map(|outcome| outcome.results().next().unwrap());
    assert_eq!((whole.targets, whole.nontargets), (72, 540));
    assert_eq!(part.targets, 72);
    assert!((120..=270).contains(&part.nontargets));
    assert!(has_note(sampled.notes(), "one in 3 of the 540"));
    let [all, sampled] = [&all, &sampled].map(|outcome| {
        let scores = outcome.scores().map(Result::unwrap);
        BTreeSet::from_iter(scores.map(|own| format!("{} {} {}", own.model, own.side, own.score)))
    });
    assert!(sampled.is_subset(&all));
}

#[test]
fn shards_share_out_every_side() {
    let folder = twelve_speakers();
    let config = folder.config("");
    let experiment = Experiment::new(&config).unwrap();
    let sides = |number| {
        let shard = format!("{number}/5").parse().unwrap();
        experiment.extract_shard(shard, &Workspace::default())
    };
    assert_eq!([1, 2, 3, 4, 5].map(|n| sides(n).unwrap()), [7, 7, 7, 7, 8]);
    for wrong in ["0/5", "6/5", "5", "1/x"] {
        assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
    }
}
