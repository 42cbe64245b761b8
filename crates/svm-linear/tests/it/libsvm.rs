//! Agreement with LIBSVM's `svm-train`.

use std::fmt::Write;
use std::process::Command;

use svm_linear::{Background, Params, train};

use crate::data::{Kernel, Rows, assert_close, dot, rbf, targets, weighted};

/// Trains with `svm-train` and scores `tests` from the model file's coefficients.
fn libsvm_scores(
    rows: &Rows,
    labels: &[bool],
    params: &Params,
    (option, kernel): (&str, Kernel),
    tests: &Rows,
) -> Vec<f64> {
    let mut text = String::new();
    for (row, &positive) in labels.iter().enumerate() {
        text += if positive { "+1" } else { "-1" };
        for (column, &value) in (1..).zip(rows.row(row)).filter(|(_, value)| **value != 0.0) {
            write!(text, " {column}:{}", f64::from(value)).unwrap();
        }
        text += "\n";
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data"), text).unwrap();
    let Params {
        cost,
        positive_weight,
        negative_weight,
        ..
    } = params;
    let options = format!(
        "-q {option} -e 1e-8 -c {cost} -w1 {positive_weight} -w-1 {negative_weight} data model"
    );
    let status = Command::new("svm-train")
        .args(options.split(' '))
        .current_dir(&folder)
        .status();
    assert!(status.expect("svm-train is on PATH").success());

    let model = std::fs::read_to_string(folder.path().join("model")).unwrap();
    let (header, vectors) = model.split_once("\nSV\n").unwrap();
    assert!(header.contains("label 1 -1"));
    let rho: f64 = header
        .lines()
        .find_map(|line| line.strip_prefix("rho "))
        .unwrap()
        .parse()
        .unwrap();
    let mut scores = vec![-rho; tests.count()];
    for line in vectors.lines() {
        let mut fields = line.split_whitespace();
        let coefficient: f64 = fields.next().unwrap().parse().unwrap();
        let mut vector = vec![0.0; rows.columns];
        for (column, value) in fields.map(|field| field.split_once(':').unwrap()) {
            vector[column.parse::<usize>().unwrap() - 1] = value.parse().unwrap();
        }
        for (test, score) in scores.iter_mut().enumerate() {
            *score += coefficient * kernel(&vector, tests.row(test));
        }
    }
    scores
}

#[test]
#[ignore = "needs svm-train"]
fn linear_scores_agree() {
    // The values are centred on 0, since LIBSVM rounds its kernel to f32 without centring it.
    for (size, columns, density) in [(60, 8, 1.0), (700, 150, 0.9), (400, 2000, 0.02)] {
        let negatives = Rows::random(1, size, columns, density, -0.5);
        let sides = Rows::random(2, 36, columns, density, -0.3);
        let background = Background::new(&negatives.sparse()).unwrap();
        let targets = targets(6, 6, 6);
        for (c, positive, negative) in [(10.0, 1.0, 1.0), (0.01, 1.0, 1.0), (0.3, 12.0, 0.5)] {
            let cost = c / background.mean_squared_distance();
            let params = weighted(cost, positive, negative);
            let models = background
                .train(&sides.sparse(), &targets, &params)
                .unwrap();
            for (target, model) in targets.iter().zip(models).take(2) {
                let (all, labels) = negatives.with_target(&sides, target);
                let expected = libsvm_scores(&all, &labels, &params, ("-t 0", dot), &sides);
                assert_close(&model.score(sides.dense()).unwrap(), &expected, 2e-5);
                let plain = train(&all.sparse(), &labels, &params).unwrap();
                assert_close(&plain.score(sides.dense()).unwrap(), &expected, 2e-5);
            }
        }
    }
}

#[test]
#[ignore = "needs svm-train"]
fn rbf_scores_agree() {
    let (rows, tests) = (
        Rows::random(1, 300, 10, 1.0, 0.0),
        Rows::random(2, 20, 10, 1.0, 0.0),
    );
    let labels: Vec<bool> = (0..rows.count())
        .map(|row| rows.row(row)[0] > rows.row(row)[1])
        .collect();
    let params = weighted(2.0, 1.5, 1.0);
    let expected = libsvm_scores(&rows, &labels, &params, ("-t 2 -g 0.5", rbf), &tests);
    assert_close(
        &rows.solve_and_score(&labels, &params, rbf, &tests).1,
        &expected,
        2e-5,
    );
}
