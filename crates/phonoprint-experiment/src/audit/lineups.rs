//! Verification trials, seen as attempts to pick each test's speaker out of a crowd.

use std::collections::BTreeMap;

use eval_metrics::Lineup;
use itertools::Itertools;
use phonoprint_report::TopOne;

use crate::batch::ScoredBlock;
use crate::pool::Pool;

/// Crowds of these sizes are measured, and the largest that there is.
const CROWDS: [usize; 10] = [2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000];
/// The largest crowd is one that all but one in so many attempts have.
const ONE_LACKING_IN: usize = 10;

/// A test side, by the position of its round and its own there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Test {
    pub round: usize,
    pub side: usize,
}

/// The scores of one pool, by test.
pub(super) struct Candidates {
    enrol_sides: Option<usize>,
    by_test: BTreeMap<Test, Vec<Candidate>>,
}

struct Candidate {
    speaker: u32,
    score: f64,
    is_target: bool,
}

/// One target trial, against one model of each other speaker.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub test: Test,
    pub lineup: Lineup,
    /// Its score less the best other speaker's.
    pub margin: f64,
}

impl Candidates {
    pub fn new(pool: &Pool) -> Self {
        Self {
            enrol_sides: pool.enrol_sides,
            by_test: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, block: &ScoredBlock) {
        block.each_trial(self.enrol_sides, |trial| {
            let (round, side) = (block.round, trial.test);
            let candidates = self.by_test.entry(Test { round, side }).or_default();
            candidates.push(Candidate {
                speaker: block.sides[trial.first].speaker,
                score: trial.score,
                is_target: trial.is_target,
            });
        });
    }

    /// A speaker with several models would have several chances to win, so those take turns.
    pub fn into_attempts(self) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for (test, candidates) in self.by_test {
            let (targets, mut others): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|own| own.is_target);
            others.sort_by_key(|other| other.speaker);
            let speakers = Vec::from_iter(others.chunk_by(|a, b| a.speaker == b.speaker));
            for (turn, target) in (test.side..).zip(targets).filter(|_| !speakers.is_empty()) {
                let rivals = speakers
                    .iter()
                    .map(|models| models[turn % models.len()].score);
                attempts.push(Attempt {
                    test,
                    lineup: Lineup::new(target.score, rivals.clone()),
                    margin: target.score - rivals.fold(f64::MIN, f64::max),
                });
            }
        }
        attempts
    }
}

/// The largest crowd that nearly all attempts have, if there are any.
pub(super) fn largest_crowd(attempts: &[Attempt]) -> Option<usize> {
    let sizes = attempts.iter().map(|attempt| attempt.lineup.size());
    sizes.sorted_unstable().nth(attempts.len() / ONE_LACKING_IN)
}

/// The rates in crowds up to the `largest`, all from those attempts that have so large a one.
pub(super) fn rates(attempts: &[Attempt], largest: usize, test_share: f64) -> Vec<TopOne> {
    let lineups = attempts.iter().map(|attempt| attempt.lineup);
    let lineups = Vec::from_iter(lineups.filter(|lineup| lineup.size() >= largest));
    let found = |crowd| -> f64 { lineups.iter().filter_map(|own| own.top1(crowd)).sum() };
    let rate = |crowd| TopOne {
        crowd,
        test_share,
        top1: found(crowd) / lineups.len() as f64,
    };
    let smaller = CROWDS.into_iter().filter(|&crowd| crowd < largest);
    let crowds = smaller.chain([largest]).filter(|_| !lineups.is_empty());
    crowds.map(rate).collect()
}
