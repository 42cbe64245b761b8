use feature_norm::Projection::{Centre, UnitLength};
use feature_norm::{Chain, Emphasis, Scaling, ScalingSettings};

use crate::chain::STEPS;
use crate::data::{random, sparse, speakers};

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

#[test]
fn products_are_identical_in_any_batch_and_on_any_threads() {
    const ROWS: usize = 401;
    for (rows, columns, density) in [
        (220, 530, 0.9),
        (50, 530, 0.9),
        (50, 530, 0.05),
        (30, 9, 0.9),
    ] {
        let background = sparse(&random(1, (rows, columns), density, 0.0));
        let tests = random(2, (ROWS, columns), density, 0.0);
        for steps in [&[][..], &[Centre, UnitLength], &STEPS[..4], &STEPS[3..]] {
            let run = || {
                let chain = Chain::fit(steps, &background, &speakers(rows)).unwrap();
                let all = chain.apply(sparse(&tests)).unwrap();
                (all.inner_products(&all).unwrap(), chain)
            };
            let (gram, chain) = on_threads(1, run);
            assert!(gram == on_threads(3, run).0, "{steps:?}");
            for (left, right) in [
                (400..401, 0..1),
                (7..10, 380..401),
                (190..251, 399..401),
                (3..53, 1..98),
            ] {
                let apply = |range| chain.apply(sparse(&tests[range])).unwrap();
                let found = apply(left.clone())
                    .inner_products(&apply(right.clone()))
                    .unwrap();
                let expected: Vec<f64> = left
                    .flat_map(|row| &gram.row(row)[right.clone()])
                    .copied()
                    .collect();
                assert!(
                    found.as_slice() == expected,
                    "{steps:?} on {rows} × {columns}, {right:?}"
                );
            }
        }
    }
}

#[test]
fn emphasis_and_a_fit_of_low_rank_are_identical_on_any_threads() {
    // So many columns that some are left out of the leading directions.
    let (background, labels) = (sparse(&random(4, (300, 9000), 0.05, 0.0)), speakers(300));
    let run = || {
        let mut rows = background.clone();
        let emphasis = Emphasis::fit(1.5, &rows, &labels).unwrap();
        emphasis.apply(&mut rows).unwrap();
        let chain = Chain::fit_low_rank(&STEPS[..4], &rows, &labels, 260).unwrap();
        let vectors = chain.apply(&rows).unwrap();
        (emphasis, vectors.inner_products(&vectors).unwrap())
    };
    assert!(on_threads(1, run) == on_threads(3, run));
}

#[test]
fn ranks_are_identical_on_any_threads() {
    let background = sparse(&random(3, (50, 700), 0.5, -0.1));
    let run = || {
        let scaling = Scaling::fit(&ScalingSettings::Rank, &background, None).unwrap();
        let mut rows = background.clone();
        scaling.apply(&mut rows).unwrap();
        (scaling, rows)
    };
    assert!(on_threads(1, run) == on_threads(5, run));
}
