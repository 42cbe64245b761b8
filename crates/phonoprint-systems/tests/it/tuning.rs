//! `"auto"` must do as well on new speakers as the best value of its grid.

use phonoprint_systems::{System, Trials, jackknife};

use crate::{fit, plan, population};

fn min_cllr(system: &dyn System, trials: &Trials) -> f64 {
    let scores = system.score(trials).unwrap().concat();
    let labels = trials.models.iter().flat_map(|model| trials.labels(model));
    let labelled = eval_metrics::Scores::from_labelled(scores.into_iter().zip(labels));
    labelled.unwrap().min_cllr()
}

#[test]
fn tuning_chooses_the_best_value_and_not_the_first_or_the_worst() {
    let system = |emphasis: &str| {
        format!("x = {{ stream = 'v', model = 'cosine', scaling = 'none', emphasis = {emphasis} }}")
    };
    let background = population(120, 1);
    let trials = jackknife(&population(30, 2), &[1]);
    let cost = |emphasis: &str| min_cllr(&*fit(&system(emphasis), &background), &trials);

    let grid = plan(&system("'auto'")).spec.axes[0].grid.clone();
    let fixed: Vec<f64> = grid.iter().map(|value| cost(&value.to_string())).collect();
    let mut ranked = fixed.clone();
    ranked.sort_by(f64::total_cmp);
    // The test means something only if the best value stands clear, and is not where tuning starts.
    assert!(
        ranked[0] + 0.005 < ranked[1] && ranked[0] < fixed[0],
        "{fixed:?}"
    );
    assert!((cost("'auto'") - ranked[0]).abs() < 1e-9, "{fixed:?}");
}

#[test]
fn a_background_without_inner_trials_leaves_the_first_value() {
    let (background, trials) = (population(3, 1), jackknife(&population(2, 2), &[1]));
    let scores = |c: &str| {
        let system = fit(&format!("x = {{ stream = 'v', c = {c} }}"), &background);
        system.score(&trials).unwrap()
    };
    assert_eq!(scores("'auto'"), scores("10"));
}
