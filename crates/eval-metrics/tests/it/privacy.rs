use std::f64::consts::LN_2;

use eval_metrics::{Lineup, Scores};
use proptest::prelude::*;

/// So many targets and non-targets at each of the scores 0, 1, 2 and so on.
fn at_steps(targets: &[usize], nontargets: &[usize]) -> Scores {
    let spread = |counts: &[usize]| {
        let steps = counts.iter().enumerate();
        Vec::from_iter(steps.flat_map(|(step, &count)| vec![step as f64; count]))
    };
    Scores::new(spread(targets), spread(nontargets)).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn linkability_by_hand() {
    // Three bins. The targets' shares are 0.1, 0.3 and 0.6, and the non-targets' 0.7, 0.1 and 0.2. So
    // the ratios are 1/7, 3 and 3, D is 0, 1/2 and 1/2, and its mean over the targets is 0.45.
    assert_near(
        at_steps(&[3, 9, 18], &[7, 1, 2]).linkability().unwrap(),
        0.45,
    );
    assert_eq!(at_steps(&[0, 20], &[5]).linkability(), Some(1.0));
    assert_eq!(at_steps(&[10, 10], &[3, 3]).linkability(), Some(0.0));
    assert_eq!(at_steps(&[20], &[3]).linkability(), Some(0.0));
    assert_eq!(at_steps(&[0, 19], &[5]).linkability(), None);
    // Targets that score lowest are linked just as well.
    assert_eq!(at_steps(&[20], &[0, 5]).linkability(), Some(1.0));
    let infinite = Scores::new(vec![f64::INFINITY, 3.0], vec![f64::NEG_INFINITY, 1.0]).unwrap();
    assert_eq!(infinite.linkability_in(2), 1.0);
}

#[test]
fn zebra_by_hand() {
    // The ratios are 1/3 and 3. Z(3) = ln 3 / 8 and Z(1/3) = 1 − 9 ln 3 / 8, and each class has 3/4
    // of the first and 1/4 of the second, which makes 1/4 − 3 ln 3 / 16.
    let zebra = at_steps(&[1, 3], &[3, 1]).zebra();
    assert_near(zebra.expected, (0.5 - 3.0 * 3_f64.ln() / 8.0) / LN_2);
    // With one more trial of each class, the upper block has 4 targets to 2 non-targets.
    assert_near(zebra.worst_case, 2_f64.log10());
    assert_eq!(zebra.tag, 'A');

    // The lower block becomes 1 to 1,000, and the upper one 10 to 1, against prior odds of 9 to 999.
    let perfect = at_steps(&[0, 9], &[999]).zebra();
    assert_near(perfect.expected, 0.5 / LN_2);
    assert_near(perfect.worst_case, 1110_f64.log10());
    assert_eq!(perfect.tag, 'C');

    let blind = at_steps(&[5, 5], &[5, 5]).zebra();
    assert_eq!(
        (blind.expected, blind.worst_case, blind.tag),
        (0.0, 0.0, '0')
    );
}

#[test]
fn ties_in_a_lineup_are_left_to_chance() {
    assert_near(Lineup::new(1.0, [1.0; 9]).top1(4).unwrap(), 0.25);
    assert_eq!(Lineup::new(1.0, [0.0; 9]).top1(11), None);
}

proptest! {
    #[test]
    fn expected_disclosure_is_the_area_between_two_entropies(
        counts in prop::collection::vec((1..30_usize, 1..30_usize), 1..6),
    ) {
        // In the order of their ratios, the steps are calibrated already.
        let mut counts = counts;
        counts.sort_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        let (targets, nontargets): (Vec<usize>, Vec<usize>) = counts.iter().copied().unzip();
        let totals = [&targets, &nontargets].map(|class| class.iter().sum::<usize>() as f64);
        let entropy = |a: f64, b: f64| -a * (a / (a + b)).log2() - b * (b / (a + b)).log2();
        let steps = 4000;
        let mut area = 0.0;
        for prior in (0..steps).map(|step| (f64::from(step) + 0.5) / f64::from(steps)) {
            area += entropy(prior, 1.0 - prior);
            for &(same, different) in &counts {
                area -= entropy(prior * same as f64 / totals[0], (1.0 - prior) * different as f64 / totals[1]);
            }
        }
        let expected = at_steps(&targets, &nontargets).zebra().expected;
        prop_assert!((expected - area / f64::from(steps)).abs() < 1e-5);
    }

    #[test]
    fn top1_is_the_mean_over_every_crowd(
        score in 0..4_u8,
        rivals in prop::collection::vec(0..4_u8, 1..8),
        others in 0..8_u32,
    ) {
        let mut wins = Vec::new();
        for chosen in (0..1_u32 << rivals.len()).filter(|set| set.count_ones() == others) {
            let crowd = Vec::from_iter((0..rivals.len()).filter(|at| chosen >> at & 1 == 1).map(|at| rivals[at]));
            let tied = crowd.iter().filter(|&&rival| rival == score).count();
            wins.push(f64::from(crowd.iter().all(|&rival| rival <= score)) / (tied + 1) as f64);
        }
        let lineup = Lineup::new(f64::from(score), rivals.iter().copied().map(f64::from));
        match lineup.top1(others as usize + 1) {
            Some(found) => prop_assert!((found - wins.iter().sum::<f64>() / wins.len() as f64).abs() < 1e-12),
            None => prop_assert!(wins.is_empty()),
        }
    }
}
