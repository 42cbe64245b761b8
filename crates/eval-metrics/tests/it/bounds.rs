//! The empirical bounds, and the interval of Cllr.

use std::io::Write;
use std::process::{Command, Stdio};

use eval_metrics::{Scores, Trial, cllr_interval, probit};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::assert_close;

/// Normal log ratios of some separation, which are too bold or too timid by some factor.
fn ratios(seed: u64) -> Scores {
    let random = &mut StdRng::seed_from_u64(seed);
    let (apart, boldness): (f64, f64) =
        (random.random_range(0.3..4.0), random.random_range(0.5..2.0));
    let mut class = |sign: f64| {
        let count = random.random_range(10..400);
        let mut llr = || boldness * apart * (probit(random.random()) + sign * apart / 2.0);
        Vec::from_iter((0..count).map(|_| llr()))
    };
    Scores::new(class(1.0), class(-1.0)).unwrap()
}

#[test]
fn bounds_worked_by_hand() {
    // Above ln 2, with the added observations, 3 targets in 5 are hit and 1 non-target in 10 passes.
    // Below 1, 8 non-targets in 10 are rejected, and the added target with them.
    let scores = Scores::new(
        vec![0.1, 5.0, 5.0, 5.0],
        [vec![-9.0; 8], vec![2_f64.ln()]].concat(),
    )
    .unwrap();
    assert_close(scores.elub().upper, (0.6_f64 / 0.1).ln());
    assert_close(scores.elub().lower, (0.2_f64 / 0.8).ln());
    // If the targets are worth one observation, only 3 in 8 are hit above 0.1, where 2 in 10 pass.
    assert_close(scores.elub_of_dependent(1, 9).upper, (0.375_f64 / 0.2).ln());

    let useless = Scores::new(vec![-1.0, 1.0], vec![-1.0, 1.0])
        .unwrap()
        .elub();
    assert_eq!([useless.lower, useless.upper], [0.0; 2]);
}

#[test]
fn bounds_are_where_a_walk_over_thresholds_first_loses() {
    const STEP: f64 = 1e-3;
    for scores in (0..30).map(ratios) {
        let share = |class: &[f64], is_wrong: &dyn Fn(f64) -> bool| {
            (1 + class.iter().filter(|&&llr| is_wrong(llr)).count()) as f64
                / (1 + class.len()) as f64
        };
        let loses = |&threshold: &f64| {
            let miss = share(scores.targets(), &|llr| llr <= threshold);
            let false_alarm = share(scores.nontargets(), &|llr| llr > threshold);
            miss + threshold.exp() * false_alarm > threshold.exp().min(1.0)
        };
        let walk = |sign: f64| {
            (0..)
                .map(|steps| sign * STEP * f64::from(steps))
                .find(loses)
                .unwrap()
        };
        let bounds = scores.elub();
        assert!(
            (bounds.upper - walk(1.0)).abs() <= STEP && (bounds.lower - walk(-1.0)).abs() <= STEP
        );
    }
}

#[test]
#[ignore = "needs PHONOPRINT_PYTHON with lir"]
fn bounds_are_those_of_lir() {
    const SCRIPT: &str = "
import sys, numpy as np
from lir.algorithms.bayeserror import elub
for line in sys.stdin:
    same, different = (np.array(eval(part)) / np.log(10) for part in line.split(';'))
    labels = np.r_[np.ones(len(same), int), np.zeros(len(different), int)]
    print(*np.log(10) * np.array(elub(np.r_[same, different], labels, step_size=0.0005)))";
    let all = Vec::from_iter((0..40).map(ratios));
    let mut command = Command::new(std::env::var_os("PHONOPRINT_PYTHON").unwrap());
    let lir = command
        .args(["-c", SCRIPT])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    for scores in &all {
        writeln!(
            lir.stdin.as_ref().unwrap(),
            "{:?};{:?}",
            scores.targets(),
            scores.nontargets()
        )
        .unwrap();
    }
    let printed = String::from_utf8(lir.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(printed.lines().count(), all.len());
    for (scores, line) in all.iter().zip(printed.lines()) {
        let ours = scores.elub();
        for (ours, theirs) in [ours.lower, ours.upper].into_iter().zip(line.split(' ')) {
            // Its steps are 0.0012 in natural logs.
            assert!(
                (ours - theirs.parse::<f64>().unwrap()).abs() < 0.002,
                "{ours} against {theirs}"
            );
        }
    }
}

#[test]
fn the_interval_of_cllr_is_that_of_dropping_each_speaker_in_turn() {
    const SPEAKERS: u32 = 7;
    let random = &mut StdRng::seed_from_u64(1);
    let trial = |index: u32| {
        let (model_speaker, test_speaker) = (index % SPEAKERS, index / SPEAKERS % SPEAKERS);
        let is_target = model_speaker == test_speaker;
        Trial {
            score: probit(random.random()) + if is_target { 0.5 } else { -0.5 },
            is_target,
            model_speaker,
            test_speaker,
        }
    };
    let trials = Vec::from_iter((0..300).map(trial));
    let without = |speaker: u32| {
        let kept = trials
            .iter()
            .filter(|trial| trial.model_speaker != speaker && trial.test_speaker != speaker);
        Scores::from_labelled(kept.map(|trial| (trial.score, trial.is_target)))
            .unwrap()
            .cllr()
    };
    let costs = Vec::from_iter((0..SPEAKERS).map(without));
    let mean = costs.iter().sum::<f64>() / 7.0;
    let variance = costs.iter().map(|cost| (cost - mean).powi(2)).sum::<f64>() * 6.0 / 7.0;
    let interval = cllr_interval(&trials).unwrap();
    assert_close(interval.low.midpoint(interval.high), without(SPEAKERS));
    assert!((interval.high - interval.low - 2.0 * 1.96 * variance.sqrt()).abs() < 1e-4);
    assert!(cllr_interval(&trials[..20]).is_err());
}
