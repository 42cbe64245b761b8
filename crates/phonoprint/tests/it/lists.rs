//! Explicit protocols, and fusion with another system's scores.

use crate::corpus::{STREAMS, corpus};
use crate::scratch::Scratch;

fn listed() -> Scratch {
    let scratch = corpus("x = { stream = 'text', model = 'svm' }");
    scratch.write("l.toml", format!("protocol = {{ trials = 'trials', enrolment = 'enrolment', background = 'background' }}\nsystems.x = {{ stream = 'text', model = 'svm' }}\n{STREAMS}"));
    scratch.write("enrolment", "alice s0-0 s0-1\nbob s4-1 s4-2\n");
    scratch.write(
        "trials",
        "alice s0-2 target\nalice s4-0 nontarget\nbob s4-3 target\nbob s8-0 nontarget\n",
    );
    scratch.write(
        "background",
        (0..96)
            .filter(|side| side / 4 % 2 == 1)
            .map(|side| format!("s{}-{}\n", side / 4, side % 4))
            .collect::<String>(),
    );
    scratch
}

#[test]
fn listed_trials_score_as_in_the_jackknife_with_or_without_a_key() {
    let scratch = listed();
    scratch.run("run e.toml --out jackknife");
    scratch.run("run l.toml --out keyed");
    let (jackknife, keyed) = (
        scratch.scores("jackknife/scores/x.2.tsv"),
        scratch.scores("keyed/scores/x.2.tsv"),
    );
    for ((model, test), score) in &keyed {
        let model = if model == "alice" { "s0-0" } else { "s4-1" };
        assert!((score - jackknife[&(model.into(), test.clone())]).abs() < 1e-6);
    }
    assert_eq!(scratch.result("keyed", "x", 2)["targets"], 2);

    scratch.write(
        "trials",
        scratch
            .read("trials")
            .replace(" nontarget", "")
            .replace(" target", ""),
    );
    assert!(scratch.run("run l.toml --out blind").contains("no key"));
    assert_eq!(scratch.scores("blind/scores/x.2.tsv"), keyed);
    scratch.write("trials", "alice s0-2 target\n");
    assert!(
        scratch
            .run("run l.toml --out one-class")
            .contains("0 non-targets")
    );
}

#[test]
fn overlaps_and_unknown_sides_are_reported_before_any_work() {
    let scratch = listed();
    let trials = scratch.read("trials");
    scratch.write(
        "trials",
        format!("{trials}alice s0-1 target\nbob nobody nontarget\ncarol s0-3 nontarget\n"),
    );
    scratch.fails(
        "run l.toml",
        &[
            "trials:5",
            "own enrolment side",
            "trials:6",
            "\"nobody\"",
            "trials:7",
            "\"carol\"",
        ],
    );
    scratch.write("trials", trials);
    scratch.write("background", "s1-0\ns8-3\n");
    scratch.fails("run l.toml", &["background:2", "also evaluated"]);
    assert!(!scratch.path("cache").exists() && !scratch.path("results").exists());
}

#[test]
fn the_exported_trials_are_all_that_a_fusion_needs() {
    let scratch = corpus(
        "x = { stream = 'text', alpha = 0.5 }\nother = { stream = 'other' }\nfused = { fuse = ['x', 'other'] }",
    );
    let options = "e.toml --set streams.other.scores=other.txt --set protocol.folds=3";
    let without_folds: Vec<String> = scratch
        .read("manifest.tsv")
        .lines()
        .map(|row| row.rsplit_once('\t').unwrap().0.into())
        .collect();
    scratch.write("manifest.tsv", without_folds.join("\n"));
    scratch.run(&format!("export {options} --trials --out lists"));
    assert!(
        scratch
            .read("lists/enrolment.tsv")
            .contains("s0-3+1\ts0-3\ns0-3+1\ts0-0\n")
    );

    // The other system knows the answer, nearly.
    let score = |(index, row): (usize, &str)| {
        let speakers: Vec<_> = row.split('\t').map(|side| side.split('-').next()).collect();
        format!(
            "{row}\t{}\n",
            f64::from(speakers[0] == speakers[1]) + (index % 11) as f64 / 10.0
        )
    };
    let scores: Vec<String> = scratch
        .read("lists/trials.tsv")
        .lines()
        .skip(1)
        .enumerate()
        .map(score)
        .collect();
    scratch.write("other.txt", scores.concat());
    scratch.run(&format!("run {options} --out out"));
    assert!(scratch.eer("out", "fused", 2) < 0.06 && scratch.eer("out", "x", 2) > 0.15);

    let (model, side) = scratch
        .scores("out/scores/other.1.tsv")
        .pop_first()
        .unwrap()
        .0;
    let others = scores
        .iter()
        .filter(|row| !row.starts_with(&format!("{model}\t{side}\t")));
    scratch.write("other.txt", others.cloned().collect::<String>());
    scratch.fails(
        &format!("run {options}"),
        &["other.txt", "no score for model", "export --trials"],
    );
    scratch.fails(
        &format!("train {options} --system fused --out store"),
        &["another system's scores"],
    );
}

#[test]
fn outside_scores_of_the_trials_alone_are_fused_by_cross_validation() {
    let scratch = corpus(
        "x = { stream = 'text', alpha = 0.5 }\nother = { stream = 'other' }\nfused = { fuse = ['x', 'other'] }",
    );
    let speaker = |side: &str| side[1..side.len() - 2].parse::<usize>().unwrap();
    let sides = Vec::from_iter(
        (0..20).flat_map(|speaker| (0..4).map(move |side| format!("s{speaker}-{side}"))),
    );
    // The other system is good, but for the lead that it gives the targets of one speaker.
    let write = |lead_of_s7: f64| {
        let (mut key, mut scores) = (String::new(), String::new());
        for model in sides.iter().step_by(4) {
            for test in sides.iter().filter(|test| !test.ends_with('0')) {
                let is_target = speaker(model) == speaker(test);
                let lead = if speaker(model) == 7 { lead_of_s7 } else { 0.7 };
                let score = lead * f64::from(is_target) + (key.len() * 37 % 101) as f64 / 100.0;
                key += &format!(
                    "{model} {test} {}\n",
                    if is_target { "target" } else { "nontarget" }
                );
                scores += &format!("{model} {test} {score}\n");
            }
        }
        scratch.write("key.txt", key);
        scratch.write("other.txt", scores);
    };
    let run = "run e.toml --set streams.other.scores=other.txt --set protocol={trials='key.txt'}";
    write(0.7);
    assert!(
        scratch
            .run(&format!("{run} --out out"))
            .contains("cross-validated")
    );
    let [x, other, fused] = ["x", "other", "fused"].map(|system| scratch.eer("out", system, 1));
    assert!(fused < x.min(other), "{x} {other} {fused}");

    // A speaker's targets move other speakers' weights, and never those of their own trials.
    write(-3.0);
    scratch.run(&format!("{run} --out changed"));
    let [before, after] =
        ["out", "changed"].map(|folder| scratch.scores(&format!("{folder}/scores/fused.1.tsv")));
    let moved = Vec::from_iter(
        before
            .keys()
            .filter(|trial| before[*trial] != after[*trial]),
    );
    assert!(moved.len() > before.len() / 3);
    assert!(
        moved
            .iter()
            .all(|(model, test)| (speaker(model) == 7) == (speaker(test) == 7))
    );
}
