//! What holds for every kind of system.

use std::sync::Arc;

use phonoprint_extract::{Cancellation, Side};
use phonoprint_systems::stored::Cohort;
use phonoprint_systems::{AnySystem, Context, FixedModel, Recipe, Trials};

use crate::{fit, plan, population};

const COSINE: &str = "c = { stream = 'v', model = 'cosine' }";
const COHORT_COSINE: &str = "n = { stream = 'v', model = 'cosine', norm = 's' }";

/// Each kind of model and wrapper over vectors, and whether it has compact models.
fn every_kind() -> Vec<(String, bool)> {
    let one = |keys: &str, is_compact| (format!("x = {{ stream = 'v', {keys} }}"), is_compact);
    let fused = |other: &str, is_compact| {
        let fusion = "x = { fuse = ['n', 'o'] }";
        (
            format!("{COHORT_COSINE}\no = {{ stream = 'v', {other} }}\n{fusion}"),
            is_compact,
        )
    };
    vec![
        (COSINE.into(), true),
        (COHORT_COSINE.into(), true),
        one("model = 'svm'", true),
        one("model = 'svm', norm = 't'", false),
        one("kernel = 'rbf', gamma = 1", false),
        one("model = 'plda'", false),
        one("model = 'svm', c = 'auto'", false),
        one("model = 'cosine', calibrate = true", false),
        fused("model = 'svm'", true),
        fused("model = 'plda'", false),
    ]
}

fn scores(system: &AnySystem, known: &[Side], tests: &[Side]) -> Vec<f64> {
    let mut trials = Trials::default();
    trials.add("m", known, tests);
    system.score(&trials).unwrap().remove(0)
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], within: f64, what: &str) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= within,
            "{what}: {found} against {expected}"
        );
    }
}

#[test]
fn an_enrolled_model_scores_as_its_sides_do_even_beside_them_in_one_batch() {
    let (background, new) = (population(12, 1), population(3, 2));
    let tests = &new[6..];
    for (systems, is_compact) in every_kind() {
        let system = fit(&systems, &background);
        assert_eq!(system.has_compact_models(), is_compact, "{systems}");
        let start = Trials::of_case(tests);
        for known in [&new[..1], &new[..3], &new[4..6]] {
            let expected = scores(&system, known, tests);
            let mut trials = start.clone();
            trials.add_enrolled("m", &Arc::new(system.enrol(known).unwrap()), tests);
            assert_close(
                &system.score(&trials).unwrap()[0],
                &expected,
                1e-5,
                &systems,
            );
            trials.add("m", known, tests);
            for found in system.score(&trials).unwrap() {
                assert_close(&found, &expected, 1e-5, &systems);
            }
        }
    }
}

#[test]
fn a_model_of_another_kind_of_system_is_an_error() {
    let (background, new) = (population(6, 1), population(1, 2));
    let [cosine, svm] =
        [COSINE, "x = { stream = 'v', model = 'svm' }"].map(|keys| fit(keys, &background));
    for (enrolling, scoring) in [(&cosine, &svm), (&svm, &cosine)] {
        let mut trials = Trials::of_case(&new[1..]);
        trials.add_enrolled(
            "m",
            &Arc::new(enrolling.enrol(&new[..1]).unwrap()),
            &new[1..],
        );
        assert!(
            scoring
                .score(&trials)
                .unwrap_err()
                .message
                .contains("another kind")
        );
    }
}

#[test]
fn every_score_is_the_sum_of_named_kinds_of_evidence_and_an_offset() {
    let (background, new) = (population(12, 1), population(1, 2));
    for (systems, _) in every_kind() {
        let system = fit(&systems, &background);
        let mut trial = Trials::default();
        trial.add("m", &new[..2], &new[3..]);
        let evidence = system.explain(&trial).unwrap();
        assert_close(
            &[evidence.total()],
            &system.score(&trial).unwrap()[0],
            1e-5,
            &systems,
        );
        assert!(evidence.terms.iter().all(|term| term.stream == "v"));
        assert!(
            evidence
                .terms
                .iter()
                .any(|term| term.item.contribution != 0.0),
            "{systems}"
        );
    }
}

#[test]
fn a_part_without_items_keeps_its_weighted_score_under_its_own_name() {
    let (background, new) = (population(12, 1), population(1, 2));
    let plda = "p = { stream = 'v', model = 'plda' }";
    let fused = fit(
        &format!("{COSINE}\n{plda}\nx = {{ fuse = ['c', 'p'], weights = [1, 0.25] }}"),
        &background,
    );
    let mut trial = Trials::default();
    trial.add("m", &new[..2], &new[3..]);
    let terms = fused.explain(&trial).unwrap().terms;
    assert!(
        terms
            .iter()
            .map(|term| term.kind)
            .eq(["Outside vectors", "PLDA"])
    );
    let alone = scores(&fit(plda, &background), &new[..2], &new[3..])[0];
    assert_close(&[terms[1].item.contribution], &[0.25 * alone], 1e-9, "PLDA");
}

#[test]
fn a_system_is_whole_again_from_its_stored_model_and_cohorts() {
    let (background, new) = (population(12, 1), population(2, 2));
    for (systems, _) in every_kind() {
        let mut system = fit(&systems, &background);
        let expected = scores(&system, &new[..2], &new[2..]);
        let cohorts = system.swap_cohorts(&mut std::iter::empty());
        assert_eq!(cohorts.is_empty(), !systems.contains("norm"), "{systems}");
        let bytes = rmp_serde::to_vec_named(&(system, cohorts)).unwrap();
        let (mut system, cohorts): (AnySystem, Vec<Cohort>) =
            rmp_serde::from_slice(&bytes).unwrap();
        system.swap_cohorts(&mut cohorts.into_iter());
        assert_eq!(scores(&system, &new[..2], &new[2..]), expected, "{systems}");
    }
}

#[test]
fn a_fixed_model_takes_only_its_cohort_from_a_new_background() {
    let (first, second, new) = (population(12, 1), population(5, 3), population(1, 2));
    let (known, test) = (&new[..2], &new[3..]);
    for (model, norm) in [("cosine", "z"), ("plda", "z")] {
        let plain = format!("x = {{ stream = 'v', model = '{model}' }}");
        let normalised = plain.replace(" }", &format!(", norm = '{norm}' }}"));
        let fixed = FixedModel {
            system: fit(&normalised, &first),
            needs: plan(&normalised).recipe.needs(),
        };
        let refitted = fixed
            .fit(&second, &Context::new(&[1], &Cancellation::default()))
            .unwrap();

        // Z-norm by hand, with the first background's model and the second's sides.
        let plain = fit(&plain, &first);
        let impostors = scores(&plain, known, &second);
        let mean = impostors.iter().sum::<f64>() / impostors.len() as f64;
        let squares: f64 = impostors.iter().map(|score| (score - mean).powi(2)).sum();
        let expected =
            (scores(&plain, known, test)[0] - mean) / (squares / impostors.len() as f64).sqrt();
        assert_close(&scores(&refitted, known, test), &[expected], 1e-5, model);
    }
}
