//! Bad problems get errors that name the cause.

use std::fmt::Debug;

use ndarray::{Array2, array};
use sprs::CsMatI;
use svm_linear::{
    Background, Error, Gram, KernelBackground, MAX_COLUMNS, Matrix, Params, TargetKernel, solve,
    train,
};

use crate::data::weighted;

#[track_caller]
fn refused(result: Result<impl Debug, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn column(values: &[f32]) -> Matrix<'_> {
    Matrix::dense(values, values.len(), 1).unwrap()
}

#[test]
fn matrices() {
    refused(
        Matrix::dense(&[1.0; 5], 2, 3),
        "expected 6 matrix values, found 5",
    );
    refused(Background::new(column(&[])), "no background examples");
    refused(
        Background::new(column(&[1.0, f32::NAN])),
        "background row 1 holds NaN",
    );
    refused(Background::new(column(&[1e20])), "row 0 holds 1e20");
    refused(
        Background::new(column(&[0.0, 1e-25])),
        "scale the features up",
    );
    refused(Background::new(&array![[1e300]]), "row 0 holds inf");
    refused(Matrix::dense::<f32>(&[], usize::MAX, 0), "at most");
    let wide = CsMatI::<f32, u32, usize>::zero((1, MAX_COLUMNS + 1));
    refused(Background::new(&wide), "exceed the limit");
}

#[test]
fn targets_and_pairs() {
    let background = Background::new(column(&[1.0, 2.0])).unwrap();
    let (rows, params) = (column(&[3.0, f32::INFINITY]), Params::new(1.0));
    refused(
        background.train(rows, &[vec![0], vec![]], &params),
        "target 1 has 0 enrolment rows",
    );
    refused(
        background.train(rows, &[[2]], &params),
        "no enrolment row 2",
    );
    refused(
        background.train(rows, &[[1]], &params),
        "enrolment row 1 holds inf",
    );
    let wide = Matrix::dense(&[1.0, 2.0], 1, 2).unwrap();
    refused(
        background.train(wide, &[[0]], &params),
        "expected 1 columns",
    );
    refused(
        background.train(rows, &[[0]], &params).unwrap()[0].score(wide),
        "found 2",
    );
    let score =
        |pairs: &[(usize, usize)]| background.score_pairs(rows, &[[0]], rows, pairs, &params);
    refused(score(&[(1, 0)]), "no target 1");
    refused(score(&[(0, 2)]), "no test row 2");
    refused(score(&[(0, 1)]), "test row 1 holds inf");
    assert!(score(&[]).unwrap().scores.is_empty());
}

#[test]
fn settings_and_labels() {
    let (rows, labels) = (column(&[1.0, 2.0]), [true, false]);
    refused(
        train(rows, &labels, &Params::new(f64::INFINITY)),
        "cost is inf",
    );
    refused(
        train(rows, &labels, &weighted(1.0, 0.0, 1.0)),
        "positive_weight is 0",
    );
    refused(
        train(rows, &[true, true], &Params::new(1.0)),
        "no negative examples",
    );
    refused(train(rows, &[true], &Params::new(1.0)), "expected 2 labels");
}

#[test]
fn kernels() {
    refused(Gram::new(&[1.0; 3], 2), "expected 4");
    let gram = Gram::new(&[1.0, f32::NAN, f32::NAN, 1.0], 2).unwrap();
    refused(
        solve(&gram, &[true, false], &Params::new(1.0)),
        "kernel row 0 is not finite",
    );
    refused(
        TargetKernel::new(&gram, [1.0].chunks(2), &[1.0]),
        "positive × background",
    );
    refused(
        TargetKernel::new(&gram, [1.0; 2].chunks(2), &[]),
        "positive × positive",
    );
}

#[test]
fn kernel_functions() {
    let linear = |a: &Array2<f64>, b: &Array2<f64>| match a.ncols() == b.ncols() {
        true => Ok(a.dot(&b.t())),
        false => Err("the widths differ"),
    };
    let (rows, params) = (array![[1.0], [2.0]], Params::new(1.0));
    refused(
        KernelBackground::new(&Array2::zeros((0, 1)), linear),
        "no background examples",
    );
    refused(
        KernelBackground::new(&array![[f64::NAN]], linear),
        "row 0 is not finite",
    );
    let fixed = |shape| move |_: &_, _: &_| Ok::<_, Error>(Array2::zeros(shape));
    refused(
        KernelBackground::new(&rows, fixed((2, 3))),
        "expected 2 kernel columns",
    );

    let background = KernelBackground::new(&rows, linear).unwrap();
    let score =
        |tests, row, pair| background.score_pairs(&rows, &[[row]], &tests, &[pair], &params);
    refused(score(array![[1.0, 2.0]], 0, (0, 0)), "the widths differ");
    refused(
        score(array![[1.0], [1e300]], 0, (0, 0)),
        "row 1 is not finite",
    );
    refused(score(array![[1.0]], 2, (0, 0)), "no enrolment row 2");
    refused(score(array![[1.0]], 0, (1, 0)), "no target 1");
    refused(score(array![[1.0]], 0, (0, 1)), "no test row 1");
}

#[test]
fn rows_without_columns_give_only_a_bias() {
    let empty = Matrix::dense::<f32>(&[], 300, 0).unwrap();
    let models = Background::new(empty)
        .unwrap()
        .train(empty, &[[0]], &Params::new(1.0))
        .unwrap();
    assert_eq!(models[0].score(empty).unwrap(), [-1.0; 300]);
}
