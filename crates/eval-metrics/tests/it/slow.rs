//! Each metric from its definition, by trying every threshold.

use eval_metrics::{Costs, Rates, Scores};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::assert_close;

fn share(class: &[f64], counts: impl Fn(f64) -> bool) -> f64 {
    class.iter().filter(|&&score| counts(score)).count() as f64 / class.len() as f64
}

fn mean(class: &[f64], cost: impl Fn(f64) -> f64) -> f64 {
    class.iter().map(|&score| cost(score)).sum::<f64>() / class.len() as f64
}

fn thresholds(targets: &[f64], nontargets: &[f64]) -> Vec<f64> {
    let mut all = [targets, nontargets].concat();
    all.sort_by(f64::total_cmp);
    all.dedup();
    all
}

fn roc(targets: &[f64], nontargets: &[f64]) -> Vec<Rates> {
    let at = |threshold| Rates {
        miss: share(targets, |score| score < threshold),
        false_alarm: share(nontargets, |score| score >= threshold),
    };
    thresholds(targets, nontargets)
        .into_iter()
        .chain([f64::INFINITY])
        .map(at)
        .collect()
}

/// Where the chord from `a` to `b` meets the diagonal, if it does.
fn on_diagonal(a: Rates, b: Rates) -> Option<f64> {
    let (below, above) = (a.false_alarm - a.miss, b.miss - b.false_alarm);
    (below > 0.0 && above >= 0.0).then(|| (a.miss * above + b.miss * below) / (below + above))
}

/// Isotonic regression by its max-min formula, with the classes weighted equally.
fn min_cllr(targets: &[f64], nontargets: &[f64]) -> f64 {
    let levels = thresholds(targets, nontargets);
    let posterior = |score: f64| {
        let pooled = |low: f64, high: f64| {
            let [t, n] = [targets, nontargets].map(|c| share(c, |s| (low..=high).contains(&s)));
            t / (t + n)
        };
        let highs = || levels.iter().filter(|&&high| high >= score);
        let lows = levels.iter().filter(|&&low| low <= score);
        lows.map(|&low| highs().map(|&high| pooled(low, high)).fold(1.0, f64::min))
            .fold(0.0, f64::max)
    };
    let target_cost = mean(targets, |score| -posterior(score).log2());
    target_cost.midpoint(mean(nontargets, |score| -(1.0 - posterior(score)).log2()))
}

/// Scores on a coarse grid, so that many tie, mixed with some that do not.
fn class(shift: f64) -> impl Strategy<Value = Vec<f64>> {
    let score = prop_oneof![(-4..4).prop_map(f64::from), -4.0..4.0];
    prop::collection::vec(score.prop_map(move |score| score + shift), 1..20)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn metrics_match_their_definitions(t in class(1.0), n in class(0.0), prior in 0.001..0.999) {
        let scores = Scores::new(t.clone(), n.clone()).unwrap();
        let roc = roc(&t, &n);
        let det: Vec<_> = scores.det_points(0.0).iter().map(|point| point.rates).collect();
        prop_assert_eq!(&det, &roc);

        assert_close(scores.eer(), roc.windows(2).find_map(|w| on_diagonal(w[0], w[1])).unwrap());
        let chords = roc.iter().flat_map(|&a| roc.iter().filter_map(move |&b| on_diagonal(a, b)));
        assert_close(scores.hull_eer(), chords.fold(1.0, f64::min));

        let (miss, false_alarm): (f64, f64) = (3.0 * prior, 2.0 * (1.0 - prior));
        let dcf = |r: &Rates| (miss * r.miss + false_alarm * r.false_alarm) / miss.min(false_alarm);
        let costs = Costs::new(prior, 3.0, 2.0).unwrap();
        assert_close(scores.min_dcf(costs), roc.iter().map(dcf).fold(f64::MAX, f64::min));
        let accepts = |score: f64| miss * score.exp() >= false_alarm;
        let bayes = Rates { miss: share(&t, |s| !accepts(s)), false_alarm: share(&n, accepts) };
        assert_close(scores.actual_dcf(costs), dcf(&bayes));

        let cost = |score: f64| (1.0 + score.exp()).log2();
        assert_close(scores.cllr(), mean(&t, |score| cost(-score)).midpoint(mean(&n, cost)));
        assert_close(scores.min_cllr(), min_cllr(&t, &n));
    }
}
