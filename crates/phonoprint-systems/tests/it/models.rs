//! Scores worked by hand, and systems that come back from their stored form.

use phonoprint_extract::{Cancellation, ErrorKind};
use phonoprint_systems::{Context, Error, Jackknife, TrialCount, Trials, jackknife, load};

use crate::{fit, plan, population, side};

fn one_score(systems: &str, background: &[&[f32]], enrolled: &[f32], test: &[f32]) -> f64 {
    let background: Vec<_> = background
        .iter()
        .map(|values| side("b", "b", values))
        .collect();
    let mut trials = Trials::default();
    trials.add("m", [&side("e", "e", enrolled)], [&side("t", "t", test)]);
    fit(systems, &background).score(&trials).unwrap()[0][0]
}

#[test]
fn the_cosine_is_taken_about_the_backgrounds_mean() {
    let system = "x = { stream = 'v', model = 'cosine', scaling = 'none' }";
    // About the mean (1, 1), the two sides are (3, 4) and (4, 3).
    let score = one_score(
        system,
        &[&[2.0, 1.0], &[0.0, 1.0]],
        &[4.0, 5.0],
        &[5.0, 4.0],
    );
    assert!((score - 24.0 / 25.0).abs() < 1e-6, "{score}");
}

#[test]
fn an_svm_and_its_weighted_fusion_follow_the_margin() {
    // The nearest negative is 10 and the positive is 12, so w = 1 and b = −11.
    let svm = "a = { stream = 'v', scaling = 'none' }";
    let fusion = format!("{svm}\nx = {{ fuse = ['a', 'a'], weights = [2, 0.5] }}");
    for (systems, expected) in [(svm, 4.0), (&fusion, 10.0)] {
        let score = one_score(systems, &[&[10.0], &[8.0]], &[12.0], &[15.0]);
        assert!((score - expected).abs() < 1e-3, "{systems}: {score}");
    }
}

#[test]
fn a_model_takes_the_next_sides_and_is_not_tested_on_them() {
    let sides = population(2, 0);
    let trials = jackknife(&sides, &[2, 4]);
    assert_eq!(
        trials.models.len(),
        8,
        "no speaker has more than four sides"
    );
    let model = &trials.models[3];
    assert!(
        trials
            .enrolment(model)
            .map(|side| &side.id)
            .eq(["0-0-3", "0-0-0"])
    );
    assert!(
        trials
            .labels(model)
            .eq([true, true, false, false, false, false])
    );
}

#[test]
fn a_stored_system_gives_the_same_bits() {
    let systems = "
        a = { stream = 'v', kernel = 'rbf', gamma = 'auto', norm = 's' }
        b = { stream = 'v', model = 'plda', calibrate = true }
        c = { stream = 'v', model = 'svm' }
        d = { stream = 'v' }
        x = { fuse = ['a', 'b', 'c', 'd'] }";
    let system = fit(systems, &population(24, 1));
    let bytes = rmp_serde::to_vec_named(&system.store().unwrap()).unwrap();
    let loaded = load(rmp_serde::from_slice(&bytes).unwrap());
    let trials = jackknife(&population(4, 2), &[1, 2]);
    assert_eq!(
        loaded.score(&trials).unwrap(),
        system.score(&trials).unwrap()
    );
}

#[test]
fn fitting_stops_when_it_is_cancelled_and_names_a_background_that_is_too_small() {
    let recipe = plan("x = { stream = 'v', calibrate = true }").recipe;
    let cancellation = Cancellation::default();
    let context = Context::new(&[1], &cancellation);
    let too_small = recipe.fit(&population(3, 1), &context).err().unwrap();
    assert!(matches!(too_small, Error::Background(_)), "{too_small}");
    cancellation.cancel();
    let cancelled = recipe.fit(&population(12, 1), &context).err().unwrap();
    assert_eq!(
        phonoprint_extract::Error::from(cancelled).kind,
        ErrorKind::Cancelled
    );
}

#[test]
fn the_jackknife_counts_the_trials_that_it_would_make() {
    let sides = population(30, 0);
    let rule = Jackknife::new(&sides);
    for (size, panels) in [(1, 1), (2, 1), (1, 4), (3, 7)] {
        let trials = Trials::among(&sides, rule.models(size, panels).collect());
        let labels = Vec::from_iter(trials.models.iter().flat_map(|model| trials.labels(model)));
        let targets = labels.iter().filter(|&&label| label).count() as u64;
        let nontargets = labels.len() as u64 - targets;
        assert_eq!(
            rule.count(size, panels),
            TrialCount {
                targets,
                nontargets
            }
        );
        assert_eq!(targets, 120 * (4 - size as u64));
    }
}
