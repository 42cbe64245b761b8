use feature_norm::ScalingSettings::{
    self, Log, Power, Rank, RelativeLog, Sqrt, TemperedLog, Tfidf, Tfllr, Tflog, Variance, Weight,
};
use feature_norm::{Error, Growth, Matrix, Scaling};

use crate::data::{Rows, assert_close, dense, random, reloaded, sparse};

fn scaled(settings: ScalingSettings, background: &Rows, f: Option<&[f64]>, rows: &Rows) -> Matrix {
    let mut matrix = sparse(rows);
    let scaling = Scaling::fit(&reloaded(&settings), sparse(background), f).unwrap();
    reloaded(&scaling).apply(&mut matrix).unwrap();
    matrix
}

/// The definition, for one value and its background column.
fn expected(settings: ScalingSettings, p: f64, column: &[f64]) -> f64 {
    let n = column.len() as f64;
    let f = column.iter().sum::<f64>() / n;
    let share = |test: &dyn Fn(f64) -> bool| column.iter().filter(|&&x| test(x)).count() as f64 / n;
    let capped = |weight: f64, cap: Option<f64>| p * weight.min(cap.unwrap_or(f64::INFINITY));
    let sigma = (column.iter().map(|x| (x - f).powi(2)).sum::<f64>() / n).sqrt();
    match settings {
        ScalingSettings::None => p,
        Rank => share(&|x| x < p),
        Sqrt => p.signum() * p.abs().sqrt(),
        Power { exponent } => p.signum() * p.abs().powf(exponent),
        Log { scale } => p.signum() * (1.0 + p.abs() / scale).ln(),
        Variance if sigma == 0.0 => 0.0,
        Variance => p / sigma,
        _ if f == 0.0 => 0.0,
        Tfidf => -p * share(&|x| x != 0.0).ln(),
        Tfllr { cap } => capped(1.0 / f.sqrt(), cap),
        Tflog { cap }
        | Weight {
            growth: Growth::Log,
            cap,
        } => capped(1.0 + (1.0 / f).ln(), cap),
        Weight {
            growth: Growth::Power(power),
            cap,
        } => capped((1.0 / f).powf(power), cap),
        RelativeLog { scale } => (1.0 + p / (scale * f)).ln(),
        TemperedLog { scale, exponent } => (1.0 + p / (scale * f)).ln() * f.powf(exponent),
    }
}

fn check(settings: ScalingSettings, background: &Rows, rows: &Rows) -> Matrix {
    let found = scaled(settings, background, None, rows);
    let columns: Rows = (0..rows[0].len())
        .map(|j| background.iter().map(|row| row[j]).collect())
        .collect();
    for (found, row) in dense(&found).iter().zip(rows) {
        let wanted: Vec<f64> = row
            .iter()
            .zip(&columns)
            .map(|(&p, c)| expected(settings, p, c))
            .collect();
        assert_close(found, &wanted, 2e-7, settings);
    }
    found
}

const FOR_ANY_SIGN: [ScalingSettings; 7] = [
    ScalingSettings::None,
    Variance,
    Tfidf,
    Rank,
    Sqrt,
    Power { exponent: 0.3 },
    Log { scale: 0.01 },
];
const FOR_FREQUENCIES: [ScalingSettings; 8] = [
    Tfllr { cap: None },
    Tfllr { cap: Some(2.5) },
    Tflog { cap: None },
    Tflog { cap: Some(2.8) },
    Weight {
        growth: Growth::Power(0.25),
        cap: Some(1.6),
    },
    Weight {
        growth: Growth::Log,
        cap: None,
    },
    RelativeLog { scale: 2.0 },
    TemperedLog {
        scale: 2.0,
        exponent: 0.35,
    },
];

#[test]
fn frequencies_follow_the_definitions_and_stay_sparse() {
    let mut background = random(1, (21, 150), 0.3, 0.0);
    background
        .iter_mut()
        .for_each(|row| (row[0], row[70]) = (0.0, f64::from(0.1_f32)));
    let rows = [
        random(2, (19, 150), 0.4, 0.0),
        background.clone(),
        vec![vec![0.0; 150]],
    ]
    .concat();
    for settings in FOR_ANY_SIGN.into_iter().chain(FOR_FREQUENCIES) {
        assert_eq!(
            check(settings, &background, &rows).nnz(),
            sparse(&rows).nnz()
        );
    }
}

#[test]
fn signed_values_follow_the_definitions_or_are_refused() {
    for density in [0.1, 0.7, 1.0] {
        let background = random(3, (17, 70), density, -1.0);
        for settings in FOR_ANY_SIGN {
            check(settings, &background, &random(4, (20, 70), density, -1.0));
        }
        for settings in FOR_FREQUENCIES {
            let result = Scaling::fit(&settings, sparse(&background), None);
            assert!(matches!(result, Err(Error::NotFrequency { .. })));
        }
    }
}

#[test]
fn ranks_in_long_columns_of_awkward_values() {
    let shapes: [fn(f64) -> f64; 7] = [
        |x| x,
        |x| (x * 8.0).round(),
        |x| x * 3e38,
        |x| x * 1e-43,
        |x| (x * 80.0).exp(),
        |x| x.powi(31),
        |x| x * 1e-5 - 7.0,
    ];
    let mut rows = random(5, (2000, shapes.len()), 0.9, -1.0);
    for row in &mut rows {
        row.iter_mut()
            .zip(shapes)
            .for_each(|(x, shape)| *x = f64::from(shape(*x) as f32));
    }
    for fitted in [1, 16, 18, 700] {
        check(Rank, &rows[..fitted].to_vec(), &rows);
    }
    check(Rank, &rows, &rows[..3].to_vec());
}

#[test]
fn ranks_across_several_bands_of_full_and_of_sparse_rows() {
    for density in [1.0, 0.99, 0.3] {
        let rows = random(6, (70, 1100), density, 0.0);
        check(Rank, &rows[..45].to_vec(), &rows);
    }
}

#[test]
fn a_zero_outranks_negative_values_whether_stored_or_not() {
    let background = Matrix::new(
        (4, 1),
        vec![0, 1, 2, 2, 3],
        vec![0; 3],
        vec![-2.0, -0.0, 3.0],
    );
    let mut rows = Matrix::new(
        (5, 1),
        vec![0, 0, 1, 2, 3, 4],
        vec![0; 4],
        vec![0.0, -2.0, 3.0, 4.0],
    );
    Scaling::fit(&Rank, &background, None)
        .unwrap()
        .apply(&mut rows)
        .unwrap();
    assert_eq!(rows.data(), [0.25, 0.25, 0.0, 0.75, 1.0]);
}

#[test]
fn given_frequencies_replace_the_column_means() {
    let rows = vec![vec![0.5, 0.25, 0.25]];
    let found = scaled(
        Tfllr { cap: Some(5.0) },
        &rows,
        Some(&[0.25, 0.01, 0.0]),
        &rows,
    );
    assert_eq!(found.data(), [1.0, 1.25, 0.0]);
}

#[test]
fn overflow_saturates() {
    let found = scaled(
        Variance,
        &vec![vec![1e-30], vec![0.0]],
        None,
        &vec![vec![-1e30]],
    );
    assert_eq!(found.data(), [f32::MIN]);
}

#[test]
fn bad_input_is_refused() {
    let background = sparse(&[[1.0, 2.0]]);
    let fit = |settings, f| Scaling::fit(&settings, &background, f);
    for settings in [
        Tfllr { cap: Some(0.0) },
        Tflog {
            cap: Some(f64::NAN),
        },
        Weight {
            growth: Growth::Power(-1.0),
            cap: None,
        },
        Power { exponent: 0.0 },
        Log { scale: -1.0 },
        RelativeLog {
            scale: f64::INFINITY,
        },
    ] {
        assert!(matches!(fit(settings, None), Err(Error::Setting { .. })));
    }
    assert!(matches!(fit(Rank, Some(&[1.0])), Err(Error::Size { .. })));
    let scaling = fit(Rank, None).unwrap();
    assert!(matches!(
        scaling.apply(&mut sparse(&[[1.0]])),
        Err(Error::Size { .. })
    ));
    let result = scaling.apply(&mut sparse(&[[1.0, 1.0], [0.0, f64::NAN]]));
    assert!(matches!(
        result,
        Err(Error::NotFinite {
            row: 1,
            column: 1,
            ..
        })
    ));
}

#[test]
fn a_dense_array_is_ranked_in_place_as_the_definition_says() {
    // Many values are zero or negative, and the width is no whole number of bands.
    let value = |(row, column): (usize, usize)| {
        ((row * 31 + column * 17) % 7) as f32 * ((row + column) % 5) as f32
            - ((row * column) % 3) as f32
    };
    let (background, before) = (
        ndarray::Array2::from_shape_fn((23, 75), value),
        ndarray::Array2::from_shape_fn((41, 75), value),
    );
    let (scaling, mut ranked) = (
        Scaling::fit(&Rank, &background, None).unwrap(),
        before.clone(),
    );
    scaling.apply(&mut ranked).unwrap();
    for ((row, column), &own) in before.indexed_iter() {
        let smaller = background
            .column(column)
            .iter()
            .filter(|&&other| other < own)
            .count();
        assert_eq!(ranked[(row, column)], smaller as f32 / 23.0);
    }
    ranked[(3, 4)] = f32::NAN;
    assert!(matches!(
        scaling.apply(&mut ranked),
        Err(Error::NotFinite {
            row: 3,
            column: 4,
            ..
        })
    ));
    assert!(
        scaling
            .apply(&mut ndarray::Array2::<f32>::zeros((75, 2)))
            .is_err()
    );
}
