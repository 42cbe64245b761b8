use feature_norm::Chain;
use feature_norm::Projection::{self, Centre, Nap, Pca, UnitLength, Wccn};

use crate::data::{Rows, assert_close, dot, products, random, reloaded, sparse, speakers};
use crate::reference::{mean, minus, transform};

pub const STEPS: [Projection; 5] = [
    Centre,
    UnitLength,
    Nap { directions: 2 },
    Wccn { shrinkage: 0.3 },
    Pca { components: 7 },
];

/// Rows, columns and density: tall, wide and dense, wide and sparse.
const SHAPES: [(usize, usize, f64); 3] = [(24, 10, 0.8), (14, 40, 0.9), (16, 60, 0.12)];

/// Checks everything that a chain and its vectors offer against the reference.
pub fn check(steps: &[Projection], background: &Rows, rows: &Rows) {
    let what = (steps, background.len(), background[0].len());
    let labels = speakers(background.len());
    let expected = transform(steps, background, &labels, rows);
    let gram = products(&expected, &expected);
    let chain = Chain::fit(steps, sparse(background), &labels).unwrap();
    let vectors = chain.apply(sparse(rows)).unwrap();
    assert_close(
        vectors.inner_products(&vectors).unwrap().as_slice(),
        &gram,
        1e-8,
        what,
    );

    let count = rows.len();
    let pairs: Vec<_> = (0..count * count)
        .map(|index| (index / count, index % count))
        .collect();
    assert_close(
        &vectors.pair_products(&vectors, &pairs).unwrap(),
        &gram,
        1e-8,
        what,
    );
    let norms: Vec<f64> = expected.iter().map(|row| dot(row, row)).collect();
    assert_close(vectors.squared_norms(), &norms, 1e-8, what);
    let written: Rows = (0..count)
        .map(|row| chain.dense_row(&vectors, row).unwrap())
        .collect();
    assert_eq!(
        [written[0].len(), chain.dimensions()],
        [expected[0].len(); 2],
        "{what:?}"
    );
    assert_close(&products(&written, &written), &gram, 1e-8, what);

    let why = chain
        .explain(&vectors, &[(1, 0.7), (2, -1.5)], sparse(rows), 0)
        .unwrap();
    let total = 0.7 * gram[1] - 1.5 * gram[2];
    assert_close(&[why.contributions.iter().sum()], &[total], 1e-8, what);
    assert!(
        why.offset.abs() <= 1e-11 * norms.iter().sum::<f64>().max(1.0),
        "{what:?}: {why:?}"
    );
}

#[test]
fn every_chain_of_up_to_three_steps() {
    let choices = || STEPS.into_iter().map(Some).chain([None]);
    for (rows, columns, density) in SHAPES {
        let background = random(1, (rows, columns), density, -0.3);
        let mut tests = random(2, (4, columns), density, -0.3);
        tests.extend([background[3].clone(), vec![0.0; columns]]);
        for (a, b) in choices().flat_map(|a| choices().map(move |b| (a, b))) {
            for c in choices() {
                check(
                    &[a, b, c].into_iter().flatten().collect::<Vec<_>>(),
                    &background,
                    &tests,
                );
            }
        }
    }
}

#[test]
fn long_chains() {
    let [_, _, nap, wccn, pca] = STEPS;
    for (rows, columns, density) in SHAPES {
        let data = random(3, (rows + 4, columns), density, 0.0);
        let (background, tests) = (data[..rows].to_vec(), data[rows..].to_vec());
        for steps in [
            &[
                Centre, UnitLength, Centre, UnitLength, Centre, Centre, UnitLength,
            ][..],
            &[
                UnitLength, wccn, Centre, UnitLength, nap, Centre, UnitLength,
            ],
            &[Centre, UnitLength, nap, pca, wccn, UnitLength, Centre],
        ] {
            check(steps, &background, &tests);
        }
    }
}

#[test]
fn backgrounds_of_several_tiles_and_iterated_eigenvectors() {
    for (rows, columns, density) in [(420, 530, 0.7), (200, 520, 0.1), (200, 520, 0.9)] {
        let background = random(4, (rows, columns), density, 0.0);
        let tests = random(5, (4, columns), density, 0.0);
        check(
            &[Nap { directions: 12 }, Wccn { shrinkage: 0.2 }],
            &background,
            &tests,
        );
    }
}

#[test]
fn a_column_contributes_its_slope_times_its_distance_from_the_mean() {
    for (rows, columns, density) in SHAPES {
        let (background, labels) = (random(6, (rows, columns), density, 0.0), speakers(rows));
        let tests = random(7, (2, columns), density, 0.0);
        let steps = [STEPS[2], STEPS[3], Centre, UnitLength];

        // Before unit length the chain is affine: probe it one column at a time.
        let centre = mean(background.iter().collect());
        let mut probes = vec![centre.clone(); columns];
        let deviation = minus(&tests[0], &centre);
        (0..columns).for_each(|j| probes[j][j] += deviation[j]);
        probes.extend(tests.clone());
        let moved = transform(&steps[..3], &background, &labels, &probes);
        let (test, enrolled) = (&moved[columns], &moved[columns + 1]);
        let lengths = (dot(test, test) * dot(enrolled, enrolled)).sqrt();
        let expected: Vec<f64> = moved[..columns]
            .iter()
            .map(|y| dot(y, enrolled) / lengths)
            .collect();

        let chain = Chain::fit(&steps, sparse(&background), &labels).unwrap();
        let vectors = chain.apply(sparse(&tests)).unwrap();
        let why = chain
            .explain(&vectors, &[(1, 1.0)], sparse(&tests), 0)
            .unwrap();
        assert_close(&why.contributions, &expected, 1e-10, columns);
    }
}

#[test]
fn chains_and_vectors_survive_saving_selecting_and_appending() {
    for (rows, columns, density) in SHAPES {
        let background = sparse(&random(8, (rows, columns), density, 0.0));
        for length in 0..=STEPS.len() {
            let chain = Chain::fit(&STEPS[..length], &background, &speakers(rows)).unwrap();
            let vectors = chain.apply(&background).unwrap();
            let gram = vectors.inner_products(&vectors).unwrap();
            let mut picked = reloaded(&chain)
                .apply(&background)
                .unwrap()
                .select(&[5])
                .unwrap();
            picked
                .append(&reloaded(&vectors.select(&[2, 5]).unwrap()))
                .unwrap();
            let expected = [5, 2, 5].map(|row| gram.row(row)).concat();
            assert_eq!(
                picked.inner_products(&vectors).unwrap().as_slice(),
                expected
            );
            assert_eq!(
                picked.squared_norms(),
                [5, 2, 5].map(|row| vectors.squared_norms()[row])
            );
        }
    }
}

#[test]
fn sparse_rows_stay_sparse() {
    let background = sparse(&random(9, (12, 20_000), 0.001, 0.0));
    let chain = Chain::fit(&STEPS[..4], &background, &speakers(12)).unwrap();
    let saved = serde_json::to_string(&chain.apply(&background).unwrap()).unwrap();
    assert!(saved.len() < 20_000, "{} bytes", saved.len());
}
