use feature_norm::Projection::{Centre, Nap, Pca, UnitLength, Wccn};
use feature_norm::{Chain, Error, MIN_SHRINKAGE, Matrix};

use crate::chain::{STEPS, check};
use crate::data::{assert_close, random, sparse, speakers};

/// Widths and densities that lead to each way of holding rows.
const WIDTHS: [(usize, f64); 3] = [(9, 1.0), (50, 1.0), (90, 0.1)];

#[test]
fn repeated_and_zero_rows_and_constant_columns() {
    for (columns, density) in WIDTHS {
        let mut background = random(1, (16, columns), density, 0.0);
        background
            .iter_mut()
            .for_each(|row| (row[0], row[1]) = (0.5, 0.0));
        background[4] = background[7].clone();
        background[9] = background[2].iter().map(|value| 2.0 * value).collect();
        background[0].fill(0.0);
        let tests = random(2, (3, columns), density, 0.0);
        for step in [
            Nap { directions: 500 },
            Pca {
                components: usize::MAX,
            },
            STEPS[3],
        ] {
            check(&[step], &background, &tests);
        }
        check(
            &[UnitLength, Wccn { shrinkage: 1.0 }, Centre],
            &background,
            &tests,
        );
        check(
            &[
                Wccn {
                    shrinkage: MIN_SHRINKAGE,
                },
                UnitLength,
            ],
            &background,
            &tests,
        );
    }
}

#[test]
fn a_background_without_variation_is_named() {
    for (columns, density) in WIDTHS {
        let rows = random(3, (6, columns), density, 0.0);
        let fit = |steps: &[_], rows: &[Vec<f64>], labels: [usize; 6]| {
            Chain::fit(steps, sparse(rows), &labels).err()
        };
        let within = |step| Some(Error::NoWithinSpeakerVariation { step });
        let pairs = [0, 0, 0, 1, 1, 1];
        assert_eq!(fit(&[STEPS[2]], &rows, [0, 1, 2, 3, 4, 5]), within("NAP"));
        assert_eq!(
            fit(&[Nap { directions: 4 }, STEPS[3]], &rows, pairs),
            within("WCCN")
        );
        assert_eq!(
            fit(&[STEPS[3]], &pairs.map(|row| rows[row].clone()), pairs),
            within("WCCN")
        );
        for row in [rows[0].clone(), vec![0.0; columns]] {
            assert_eq!(
                fit(&[STEPS[4]], &vec![row.clone(); 6], pairs),
                Some(Error::NoVariation)
            );
            assert_eq!(fit(&[STEPS[3]], &vec![row; 6], pairs), within("WCCN"));
        }
    }
}

#[test]
fn a_row_at_the_mean_has_no_direction() {
    for (columns, density) in WIDTHS {
        let rows = random(4, (2, columns), density, 0.0);
        let chain = Chain::fit(&[Centre, UnitLength], sparse(&[&rows[0]; 7]), &[]).unwrap();
        let vectors = chain.apply(sparse(&rows)).unwrap();
        assert_close(
            vectors.inner_products(&vectors).unwrap().as_slice(),
            &[0., 0., 0., 1.],
            1e-12,
            columns,
        );
    }
}

#[test]
fn no_rows_give_no_products() {
    for (columns, density) in WIDTHS {
        let background = sparse(&random(5, (12, columns), density, 0.0));
        for length in 0..=STEPS.len() {
            let chain = Chain::fit(&STEPS[..length], &background, &speakers(12)).unwrap();
            let none = chain.apply(Matrix::zero((0, columns))).unwrap();
            let some = chain.apply(&background).unwrap();
            let products = none.inner_products(&some).unwrap();
            assert_eq!((products.rows(), products.columns()), (0, 12));
            let products = some.inner_products(&none).unwrap();
            assert_eq!(products.iter_rows().collect::<Vec<_>>(), [[0.0; 0]; 12]);
        }
    }
}

#[test]
fn bad_input_is_refused() {
    let background = sparse(&random(6, (8, 5), 1.0, 0.0));
    let fit = |step, rows: &Matrix| Chain::fit(&[step], rows, &speakers(8));
    for step in [
        Nap { directions: 0 },
        Pca { components: 0 },
        Wccn { shrinkage: 0.0 },
        Wccn {
            shrinkage: f64::NAN,
        },
    ] {
        assert!(matches!(fit(step, &background), Err(Error::Setting { .. })));
    }
    assert_eq!(
        fit(Centre, &Matrix::zero((0, 5))).err(),
        Some(Error::EmptyBackground)
    );
    let huge = Matrix::zero((30_000, 30_000));
    assert_eq!(fit(STEPS[4], &huge).err(), Some(Error::NoVariation));
    assert!(matches!(
        Chain::fit(&STEPS, &background, &[0]),
        Err(Error::Size { .. })
    ));

    let chain = fit(Centre, &background).unwrap();
    assert!(matches!(
        chain.apply(Matrix::zero((1, 6))),
        Err(Error::Size { .. })
    ));
    let vectors = chain.apply(&background).unwrap();
    let missing = Some(Error::NoSuchRow { row: 8, rows: 8 });
    assert_eq!(vectors.select(&[8]).err(), missing);
    assert_eq!(
        chain.explain(&vectors, &[(8, 1.0)], &background, 0).err(),
        missing
    );
    let other = fit(Pca { components: 2 }, &background)
        .unwrap()
        .apply(&background)
        .unwrap();
    assert_eq!(vectors.inner_products(&other), Err(Error::DifferentChains));
    assert_eq!(chain.dense_row(&other, 0), Err(Error::DifferentChains));
}
