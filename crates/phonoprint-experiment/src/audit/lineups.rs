//! Verification trials, seen as attempts to pick each test's speaker out of a crowd.

use std::collections::BTreeMap;

use eval_metrics::Lineup;
use phonoprint_report::TopOne;

use crate::pool::Pool;
use crate::protocol::Batches;
use crate::round_trials::RoundModel;
use crate::scoring::ScoredBlock;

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
    pool: Pool,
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
    /// For each of the `pools` that has metrics.
    pub fn for_each(pools: &[Pool]) -> Vec<Self> {
        let measured = pools.iter().filter(|pool| pool.has_metrics());
        let empty = |&pool| Self {
            pool,
            by_test: BTreeMap::new(),
        };
        measured.map(empty).collect()
    }

    pub fn add(&mut self, batches: &Batches, scored: &ScoredBlock) {
        let round = scored.round;
        for (RoundModel { model, labels }, scores) in scored.block.models.iter().zip(scored.scores)
        {
            if !self.pool.holds(model) {
                continue;
            }
            let speaker = batches.rounds[round].trials.sides[model.enrolment[0]].speaker;
            let labels = labels.as_deref().unwrap_or_default();
            for ((&side, &score), &is_target) in model.tests.iter().zip(scores).zip(labels) {
                let candidates = self.by_test.entry(Test { round, side }).or_default();
                candidates.push(Candidate {
                    speaker,
                    score,
                    is_target,
                });
            }
        }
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
    let mut sizes = Vec::from_iter(attempts.iter().map(|attempt| attempt.lineup.size()));
    sizes.sort_unstable();
    sizes.get(sizes.len() / ONE_LACKING_IN).copied()
}

/// The rates in crowds up to the `largest`, all from those attempts that have so large a one.
pub(super) fn rates(attempts: &[Attempt], largest: usize, test_share: f64) -> Vec<TopOne> {
    let lineups = attempts.iter().map(|attempt| attempt.lineup);
    let lineups = Vec::from_iter(lineups.filter(|lineup| lineup.size() >= largest));
    let rate = |crowd: usize| TopOne {
        crowd,
        test_share,
        top1: lineups
            .iter()
            .filter_map(|lineup| lineup.top1(crowd))
            .sum::<f64>()
            / lineups.len() as f64,
    };
    let smaller = CROWDS.into_iter().filter(|&crowd| crowd < largest);
    let crowds = smaller.chain([largest]).filter(|_| !lineups.is_empty());
    crowds.map(rate).collect()
}
