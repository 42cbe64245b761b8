//! Reports and explanations, read back as a user's tools would read them.

mod explanation;
mod plots;
mod report;

use eval_metrics::{Costs, probit};
use phonoprint_report::{File, Groups, Provenance, Report, ScoredTrials};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// Markup, a formula, a path, a terminal escape, a line break and a change of direction.
const AWKWARD: &str = "<script>=1+1\"&../\x1b[2J\n\u{202e}";

/// Adds a result with 12 speakers in two groups, and normal scores `separation` apart.
fn add(report: &mut Report, system: &str, enrol_sides: usize, separation: f64) {
    let mut rng = StdRng::seed_from_u64(0);
    let pairs = (0..12 * 12 * 8).map(|index| (index % 12, index / 12 % 12));
    let speakers: Vec<(u32, u32)> = pairs
        .filter(|(model, test)| model % 2 == test % 2)
        .collect();
    let is_target: Vec<_> = speakers.iter().map(|(model, test)| model == test).collect();
    let score = |&target: &bool| probit(rng.random()) + if target { separation } else { 0.0 };
    let scores: Vec<_> = is_target.iter().map(score).collect();
    let of_trial: Vec<_> = speakers.iter().map(|(model, _)| model % 2).collect();
    let trials = ScoredTrials {
        enrol_sides: Some(enrol_sides),
        speakers: Some(&speakers),
        groups: Some(Groups {
            names: &["f".into(), AWKWARD.into()],
            of_trial: &of_trial,
        }),
        ..ScoredTrials::new(system, &scores, &is_target)
    };
    report.add(&trials).unwrap();
}

/// A report of one result without speakers.
fn outside(targets: &[f64], nontargets: &[f64]) -> Report {
    let scores = [targets, nontargets].concat();
    let is_target: Vec<_> = (0..scores.len())
        .map(|index| index < targets.len())
        .collect();
    let mut report = Report::new(Costs::default());
    report
        .add(&ScoredTrials::new("scores", &scores, &is_target))
        .unwrap();
    report
}

fn files(report: &Report) -> Vec<File> {
    report.files(&Provenance::default())
}

fn content<'a>(files: &'a [File], name: &str) -> &'a str {
    &files
        .iter()
        .find(|file| file.name == name)
        .expect(name)
        .content
}

#[track_caller]
fn assert_inert_page(page: &str) {
    assert!(page.contains("&lt;script&gt;=1+1&quot;&amp;"));
    assert!(!page.contains("<script") && !page.contains(['\x1b', '\u{202e}']));
}
