use eval_metrics::{Bootstrap, Costs, Error, Interval, Replicates, Trial, probit};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// Unit-variance normal scores with means 0 and 2; half of the variance belongs to the speakers.
/// The population's EER is Φ(−1).
fn population(speakers: u32, seed: u64) -> Vec<Trial> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut normal = || probit(rng.random()) * 0.5f64.sqrt();
    let effects: Vec<_> = (0..speakers).map(|_| [normal(), normal()]).collect();
    let mut trials = Vec::new();
    for model_speaker in 0..speakers {
        let [as_target, as_model] = effects[model_speaker as usize];
        for test_speaker in (0..speakers).chain([model_speaker; 9]) {
            let is_target = model_speaker == test_speaker;
            let score = normal() + if is_target { 2.0 + as_target } else { as_model };
            trials.push(Trial {
                score,
                is_target,
                model_speaker,
                test_speaker,
            });
        }
    }
    trials
}

fn run(trials: impl IntoIterator<Item = Trial>, seed: u64) -> Result<Replicates, Error> {
    Bootstrap {
        replicates: 192,
        seed,
    }
    .run(trials, Costs::default())
}

#[test]
fn intervals_cover_the_true_eer_about_95_times_in_100() {
    let covers = |&seed: &u64| {
        run(population(30, seed), seed)
            .unwrap()
            .intervals()
            .eer
            .contains(0.158655)
    };
    let covered = (0..100).filter(covers).count();
    assert!((88..=99).contains(&covered), "{covered}");
}

#[test]
fn only_the_seed_changes_the_replicates() {
    let trials = population(12, 0);
    let first = run(trials.clone(), 0).unwrap();
    assert_eq!(first, run(trials.iter().copied().rev(), 0).unwrap());
    assert_ne!(
        first.intervals(),
        run(trials.clone(), 1).unwrap().intervals()
    );

    let far_apart = trials.iter().map(|trial| Trial {
        model_speaker: trial.model_speaker << 28,
        test_speaker: trial.test_speaker << 28,
        ..*trial
    });
    assert_eq!(first.intervals(), run(far_apart, 0).unwrap().intervals());
}

#[test]
fn pairing_resolves_a_difference_that_separate_intervals_do_not() {
    let trials = population(30, 0);
    let rescored = |score: fn(&Trial) -> f64| {
        run(
            trials.iter().map(|trial| Trial {
                score: score(trial),
                ..*trial
            }),
            0,
        )
        .unwrap()
    };
    let base = rescored(|trial| trial.score);
    let better = rescored(|trial| trial.score + if trial.is_target { 0.2 } else { 0.0 });
    assert!(better.intervals().eer.high > base.intervals().eer.low);
    assert!(better.difference(&base).unwrap().eer.high < 0.0);

    let same_order = rescored(|trial| 4.0 * trial.score)
        .difference(&base)
        .unwrap();
    assert_eq!(
        [same_order.eer, same_order.min_dcf],
        [Interval {
            low: 0.0,
            high: 0.0
        }; 2]
    );
}

#[test]
fn unsound_requests_are_refused() {
    let trials = population(8, 0);
    let all = run(trials.clone(), 0).unwrap();
    for other in [run(trials[1..].to_vec(), 0), run(trials.clone(), 1)] {
        assert_eq!(all.difference(&other.unwrap()), Err(Error::Unpaired));
    }
    assert_eq!(run(population(4, 0), 0), Err(Error::TooFewSpeakers(4)));
    assert_eq!(run([], 0), Err(Error::NoTrials));
    let none = Bootstrap {
        replicates: 0,
        seed: 0,
    }
    .run(trials, Costs::default());
    assert_eq!(none, Err(Error::NoReplicates));
}
