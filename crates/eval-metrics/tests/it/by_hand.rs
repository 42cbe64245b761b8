use eval_metrics::{Costs, Error, Rates, Scores, probit};

use crate::assert_close;

fn scores(targets: &[f64], nontargets: &[f64]) -> Scores {
    Scores::new(targets.to_vec(), nontargets.to_vec()).unwrap()
}

#[test]
fn interleaved_scores() {
    let scores = scores(&[5.0, 2.0, 4.0], &[3.0, 1.0]);
    assert_close(scores.eer(), 1.0 / 3.0);
    assert_close(scores.hull_eer(), 0.2);
    assert_close(scores.min_dcf(Costs::default()), 1.0 / 3.0);
    // The Bayes threshold ln 9.9 = 2.29 rejects one target and accepts one non-target.
    assert_close(scores.actual_dcf(Costs::default()), 1.0 / 3.0 + 9.9 / 2.0);
    // Only 2 and 3 are pooled, at the ratio (1/3) / (1/2).
    assert_close(
        scores.min_cllr(),
        (2.5f64.log2() / 3.0 + (5.0f64 / 3.0).log2() / 2.0) / 2.0,
    );
    assert!(!scores.looks_inverted());
}

#[test]
fn tied_scores_move_together() {
    for scores in [
        scores(&[1.0, 1.0], &[1.0, 1.0]),
        scores(&[0.0, 0.0], &[-0.0, -0.0]),
    ] {
        assert_eq!([scores.eer(), scores.hull_eer()], [0.5, 0.5]);
        assert_eq!(
            [scores.min_dcf(Costs::default()), scores.min_cllr()],
            [1.0, 1.0]
        );
        assert!(!scores.looks_inverted());
    }
}

#[test]
fn inverted_scores_are_noticed_but_chance_is_not() {
    let inverted = scores(&[0.0, 1.0], &[2.0, 3.0]);
    assert_eq!([inverted.eer(), inverted.hull_eer()], [1.0, 0.5]);
    assert!(inverted.looks_inverted());

    let ramp = |from: u32| (from..from + 100).map(f64::from).collect::<Vec<_>>();
    let unlucky = scores(&ramp(0), &ramp(6));
    assert_close(unlucky.eer(), 0.53);
    assert!(!unlucky.looks_inverted());
}

#[test]
fn extreme_scores_keep_their_order() {
    let right = scores(&[f64::INFINITY, 1e308], &[f64::NEG_INFINITY, -1e308]);
    assert_eq!([right.eer(), right.cllr(), right.min_cllr()], [0.0; 3]);
    assert_eq!(
        right.det_points(0.1).last().unwrap().rates,
        Rates {
            miss: 1.0,
            false_alarm: 0.0
        }
    );
    assert_eq!(scores(&[f64::INFINITY], &[f64::INFINITY]).eer(), 0.5);
    assert_eq!(scores(&[f64::NEG_INFINITY], &[0.0]).cllr(), f64::INFINITY);
    assert_close(scores(&[-2000.0], &[-2000.0]).cllr(), 1000.0 / 2f64.ln());
    assert_close(scores(&[0.0; 5000], &[0.0; 5000]).cllr(), 1.0);
}

#[test]
fn unusable_scores_are_refused() {
    let error = |t: &[f64], n: &[f64]| Scores::new(t.to_vec(), n.to_vec()).unwrap_err();
    assert_eq!(error(&[], &[]), Error::NoTrials);
    assert_eq!(error(&[], &[1.0]), Error::NoTargets { nontargets: 1 });
    assert_eq!(error(&[1.0, 2.0], &[]), Error::NoNontargets { targets: 2 });
    assert_eq!(
        error(&[1.0], &[0.0, f64::NAN]),
        Error::NanScore {
            is_target: false,
            index: 1
        }
    );
}

#[test]
fn costs_are_checked_however_they_are_made() {
    for prior in [0.0, 1.0, -0.1, f64::NAN] {
        assert!(matches!(Costs::new(prior, 1.0, 1.0), Err(Error::Prior(_))));
    }
    for cost in [0.0, -1.0, f64::INFINITY, f64::NAN] {
        assert!(matches!(
            Costs::new(0.5, cost, 1.0),
            Err(Error::Cost { kind: "miss", .. })
        ));
        assert!(matches!(
            Costs::new(0.5, 1.0, cost),
            Err(Error::Cost { .. })
        ));
    }
    assert_eq!(Costs::new(1e-300, 1e-300, 1.0), Err(Error::LopsidedCosts));

    let parse = serde_json::from_str::<Costs>;
    assert_eq!(
        parse(r#"{"p_target":0.01,"c_miss":10,"c_fa":1}"#).unwrap(),
        Costs::default()
    );
    assert!(parse(r#"{"p_target":2,"c_miss":10,"c_fa":1}"#).is_err());
}

#[test]
fn probit_matches_normal_tables() {
    let table = [
        (1e-9, -5.997807015),
        (0.001, -3.090232306),
        (0.02, -2.053748911),
        (0.3, -0.524400513),
        (0.5, 0.0),
        (0.975, 1.959963985),
    ];
    for (p, deviate) in table {
        assert!((probit(p) - deviate).abs() < 1e-8, "{p}");
    }
    assert_eq!(
        [probit(0.0), probit(1.0)],
        [f64::NEG_INFINITY, f64::INFINITY]
    );
    assert!(probit(-0.1).is_nan() && probit(1.1).is_nan());
}

#[test]
fn tippett_points_trace_each_step() {
    let points = scores(&[2.0], &[1.0, 2.0]).tippett_points(0.0);
    let shares: Vec<_> = points
        .iter()
        .map(|p| (p.score.round(), p.targets, p.nontargets))
        .collect();
    assert_eq!(
        shares,
        [
            (1.0, 1.0, 1.0),
            (1.0, 1.0, 0.5),
            (2.0, 1.0, 0.5),
            (2.0, 0.0, 0.0)
        ]
    );
}

#[test]
fn thinning_drops_only_small_moves() {
    let ramp = |shift: f64| {
        (0..50_000)
            .map(|i| f64::from(i) + shift)
            .collect::<Vec<_>>()
    };
    let points = scores(&ramp(20_000.5), &ramp(0.0)).det_points(0.05);
    assert!(points.len() < 800);
    for pair in points.windows(2) {
        let (a, b) = (pair[0].rates, pair[1].rates);
        for (from, to) in [(a.miss, b.miss), (b.false_alarm, a.false_alarm)] {
            let is_one_trial = to - from < 1.5 / 50_000.0;
            assert!(from <= to && (is_one_trial || probit(to) - probit(from) <= 0.05));
        }
    }
}
