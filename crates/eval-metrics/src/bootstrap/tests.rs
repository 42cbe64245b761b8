//! Replicates against the obvious method: copy each trial as often as it is drawn.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::Scores;

/// How often each speaker is drawn in one replicate.
fn draws(speakers: u32, seed: u64, replicate: usize) -> Vec<usize> {
    let weights = Weights::draw(speakers as usize, seed, replicate);
    let count = |speaker| {
        let mut totals = [0.0; LANES];
        weights.add(&[[speaker, speakers]], &mut totals);
        totals[0] as usize
    };
    (0..speakers).map(count).collect()
}

#[test]
fn each_replicate_equals_the_metrics_of_its_copied_trials() {
    let mut rng = StdRng::seed_from_u64(1);
    // The last case is long enough to overflow 16-bit sums that were never flushed.
    let cases = [
        (5, 1, 1, 70),
        (6, 2, 4, 70),
        (9, 3, 1000, 130),
        (20, 1, 30, 70),
        (12, 20, 100_000, 70),
        (6, 3000, 9, 2),
    ];
    for (speakers, repeats, levels, replicates) in cases {
        let mut trials = Vec::new();
        for index in 0..speakers * speakers * repeats {
            let (model_speaker, test_speaker) = (index % speakers, index / speakers % speakers);
            let is_target = model_speaker == test_speaker;
            let score = rng.random_range(0..levels) + if is_target { levels / 3 } else { 0 };
            trials.push(Trial {
                score: f64::from(score),
                is_target,
                model_speaker,
                test_speaker,
            });
        }
        for costs in [Costs::default(), Costs::new(0.9, 1.0, 1.0).unwrap()] {
            let fast = Bootstrap {
                replicates,
                seed: 3,
            }
            .run(trials.clone(), costs)
            .unwrap();
            let resampled = (0..replicates).filter_map(|replicate| {
                let drawn = draws(speakers, 3, replicate);
                assert_eq!(drawn.iter().sum::<usize>(), speakers as usize);
                let copies = trials.iter().flat_map(|trial| {
                    let tests = if trial.is_target {
                        1
                    } else {
                        drawn[trial.test_speaker as usize]
                    };
                    let count = drawn[trial.model_speaker as usize] * tests;
                    std::iter::repeat_n((trial.score, trial.is_target), count)
                });
                Scores::from_labelled(copies).ok()
            });
            let slow: Vec<_> = resampled.collect();
            assert_eq!(fast.outcomes.len(), slow.len());
            for (fast, slow) in fast.outcomes.iter().zip(slow) {
                assert!((fast.eer - slow.eer()).abs() < 1e-12);
                assert!((fast.min_dcf - slow.min_dcf(costs)).abs() < 1e-12);
            }
        }
    }
}
