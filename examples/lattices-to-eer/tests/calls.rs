//! The calls that join the crates to one another and to `sprs` and `ndarray`.

use eval_metrics::{Bootstrap, Costs, Lineup, Scores, Trial, cllr_interval};
use feature_norm::{Chain, Emphasis, Projection, Scaling, ScalingSettings, ToMatrix, Vectors};
use llr_model::{NgramBackground, Smoothing};
use ndarray::{Array2, array, s};
use ngram_counts::{Counts, Vocabulary};
use sprs::{CsMat, CsVec};
use svm_linear::{Background, KernelBackground, Matrix, Params};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
    assert!(
        found.iter().zip(expected).all(is_close),
        "{found:?} is not {expected:?}"
    );
}

/// Runs `$body` with `$name` as each owned form of an array of `f64`.
macro_rules! in_every_form {
    ($array:expr, |$name:ident| $body:block) => {
        let (double, single) = ($array.clone(), $array.mapv(|value| value as f32));
        in_every_form!(@each $name $body
            CsMat::<f64>::csr_from_dense(double.view(), 0.0),
            CsMat::<f64>::csc_from_dense(double.view(), 0.0),
            CsMat::<f32>::csr_from_dense(single.view(), 0.0),
            CsMat::<f32>::csc_from_dense(single.view(), 0.0),
            feature_norm::Matrix::csr_from_dense(single.view(), 0.0),
            feature_norm::Matrix::csc_from_dense(single.view(), 0.0),
            single.t().as_standard_layout().into_owned().reversed_axes(),
            single,
            double
        );
    };
    (@each $name:ident $body:block $($form:expr),*) => {$({
        let $name = $form;
        $body
    })*};
}

#[test]
fn svm_linear_takes_every_matrix() -> Result {
    // The nearest points of the two classes are (2, 0) and (4, 0), so the score is x₀ − 3.
    let examples = array![[0.0, 1.0], [2.0, 0.0], [4.0, 0.0], [7.0, -1.0]];
    let (labels, params) = ([false, false, true, true], Params::new(100.0));
    let expected = [-3.0, -1.0, 1.0, 4.0];
    in_every_form!(examples, |matrix| {
        let model = svm_linear::train(&matrix, &labels, &params)?;
        assert_close(&model.score(matrix.view())?, &expected, 1e-5);
    });

    let background = Background::new(examples.slice(s![..2, ..]))?;
    let slice = Matrix::dense(examples.as_slice().unwrap(), 4, 2)?;
    let scored = background.score_pairs(slice, &[[2, 3]], &examples, &[(0, 0), (0, 3)], &params)?;
    assert_close(&scored.scores, &[-3.0, 4.0], 1e-5);

    let model = background.train(&examples, &[[2, 3]], &params)?.remove(0);
    let sparse = CsMat::<f64>::csr_from_dense(examples.view(), 0.0);
    assert_close(&model.score(sparse.slice_outer(2..))?, &expected[2..], 1e-5);
    assert_close(
        &model.score(examples.slice(s![..;-2, ..]))?,
        &[4.0, -1.0],
        1e-5,
    );
    Ok(())
}

#[test]
fn feature_norm_takes_every_matrix() -> Result {
    let rows = array![
        [0.0, 8.0, -1.0],
        [3.0, 0.0, 0.0],
        [0.0, 4.0, 2.0],
        [1.0, 6.0, 0.0]
    ];
    // The number of smaller values in each column. The last column's zeros outrank −1.
    let ranks = array![
        [0.0_f32, 3.0, 0.0],
        [3.0, 0.0, 1.0],
        [0.0, 1.0, 3.0],
        [2.0, 2.0, 1.0]
    ] / 4.0;
    let centred = &rows - &array![1.0, 4.5, 0.25];
    let emphasis = Emphasis::fit(1.0, &rows, &[0, 1, 0, 1])?;
    in_every_form!(rows, |matrix| {
        let mut scaled = matrix.clone();
        Scaling::fit(&ScalingSettings::Rank, &matrix, None)?.apply(&mut scaled)?;
        assert_eq!(scaled.to_matrix()?.to_dense(), ranks);
        assert_eq!(Emphasis::fit(1.0, matrix.view(), &[0, 1, 0, 1])?, emphasis);

        let chain = Chain::fit(&[Projection::Centre], matrix.view(), &[])?;
        let found = chain.dense_rows(&chain.apply(&matrix)?)?;
        assert_close(found.as_slice(), centred.as_slice().unwrap(), 1e-12);
    });
    Ok(())
}

#[test]
fn scaling_in_place_keeps_the_form_and_survives_an_error() -> Result {
    let mut rows = array![[4.0, 9.0], [16.0, 25.0]];
    let roots = Scaling::fit(&ScalingSettings::Sqrt, &rows, None)?;
    roots.apply(&mut rows.slice_mut(s![1.., ..]))?;
    assert_eq!(rows, array![[4.0, 9.0], [4.0, 5.0]]);

    let mut by_columns = CsMat::<f64>::csc_from_dense(rows.view(), 0.0);
    roots.apply(&mut by_columns)?;
    assert!(by_columns.is_csc() && by_columns.get(0, 1) == Some(&3.0));

    let mut beyond_f32 = array![[4.0, 1e300]];
    assert!(roots.apply(&mut beyond_f32).is_err());
    assert_eq!(beyond_f32, array![[4.0, 1e300]]);
    let too_wide = CsMat::<f32>::zero((1, usize::MAX / 2));
    assert!(Scaling::fit(&ScalingSettings::Sqrt, &too_wide, None).is_err());
    assert!(Background::new(&too_wide).is_err());
    Ok(())
}

#[test]
fn nap_goes_into_the_svm_in_a_case_worked_by_hand() -> Result {
    // Each speaker varies along the second column only, so NAP leaves the first. The nearest
    // points of the two classes are then 2 and 4, and the score is x₀ − 3.
    let background = array![[0.0, 1.0], [0.0, 5.0], [2.0, -3.0], [2.0, 4.0]];
    let chain = Chain::fit(
        &[Projection::Nap { directions: 1 }],
        &background,
        &[0, 0, 1, 1],
    )?;
    let negatives = chain.apply(&background)?;
    let (enrolment, tests) = (
        chain.apply(array![[4.0, 50.0]])?,
        chain.apply(array![[9.0, -7.0]])?,
    );
    let svm = KernelBackground::new(&negatives, Vectors::inner_products)?;
    let scored = svm.score_pairs(&enrolment, &[[0]], &tests, &[(0, 0)], &Params::new(100.0))?;
    assert_close(&scored.scores, &[6.0], 1e-5);
    assert_close(&[svm.mean_squared_distance()], &[1.0], 1e-6);
    Ok(())
}

#[test]
fn sparse_nap_and_wccn_score_as_their_dense_rows_do() -> Result {
    // So many columns that the rows stay sparse. About a tenth of the values are not zero.
    let sparse = |first_row: usize, rows| {
        let value = |(row, column)| (((first_row + row) * 400 + column) as f64).powi(2).sin();
        let dense = Array2::from_shape_fn((rows, 400), |at| (value(at) - 0.95).max(0.0));
        CsMat::<f64>::csr_from_dense(dense.view(), 0.0)
    };
    let matrices = [sparse(0, 24), sparse(24, 5), sparse(29, 3)];
    let speakers = Vec::from_iter((0..24).map(|row| row / 4));
    let targets = [vec![4, 0, 2], vec![1], vec![3, 4]];
    let pairs = [(2, 1), (0, 0), (0, 2), (2, 0)];
    for step in [
        Projection::Nap { directions: 4 },
        Projection::Wccn { shrinkage: 0.5 },
    ] {
        let chain = Chain::fit(&[step, Projection::UnitLength], &matrices[0], &speakers)?;
        let vectors = matrices
            .each_ref()
            .map(|matrix| chain.apply(matrix).unwrap());
        let [negatives, enrolment, tests] = &vectors;
        let svm = KernelBackground::new(negatives, Vectors::inner_products)?;
        let params = Params::new(10.0 / svm.mean_squared_distance());
        let found = svm.score_pairs(enrolment, &targets, tests, &pairs, &params)?;
        assert!(found.convergence[1].is_none() && found.unconverged().next().is_none());

        let dense = vectors
            .each_ref()
            .map(|rows| chain.dense_rows(rows).unwrap());
        let [negatives, enrolment, tests] = dense.each_ref().map(|rows| rows.view());
        let linear = Background::new(negatives)?;
        let expected = linear.score_pairs(enrolment, &targets, tests, &pairs, &params)?;
        assert_close(&found.scores, &expected.scores, 1e-5);
        assert_close(
            &[svm.mean_squared_distance()],
            &[linear.mean_squared_distance()],
            1e-6,
        );
    }
    Ok(())
}

#[test]
fn llr_model_takes_every_row() -> Result {
    let vocabulary = Vocabulary::from_ngrams([["a"], ["b"]])?;
    let enrolled = vocabulary.frequencies(&Counts::from_pairs([(["a"], 2.0)])?);
    let test = vocabulary.frequencies(&Counts::from_pairs([(["a"], 3.0), (["b"], 1.0)])?);
    let background = NgramBackground::new(vocabulary.background_frequencies())?;
    let speaker = background.adapt(&enrolled, Smoothing::new(0.5)?)?;
    let scores = [
        speaker.score(&test)?,
        speaker.score(vocabulary.matrix([&test]).outer_view(0).unwrap())?,
        speaker.score(&CsVec::new(2, vec![0, 1], vec![0.75, 0.25]))?,
        speaker.score(&array![0.75_f32, 0.25])?,
        speaker.score(array![[0.75, 0.0], [0.25, 0.0]].column(0))?,
    ];
    assert_close(
        &scores,
        &[0.75 * 1.5_f64.ln() + 0.25 * 0.5_f64.ln(); 5],
        1e-12,
    );
    assert!(speaker.score(&array![0.5, 0.25, 0.25]).is_err());
    assert!(speaker.score(&CsVec::new(3, vec![2], vec![1.0])).is_err());
    assert!(speaker.score(&array![f64::NAN, 0.0]).is_err());
    Ok(())
}

#[test]
fn eval_metrics_takes_every_list_of_scores() -> Result {
    let (targets, nontargets) = (vec![2.0_f32, 4.0, 5.0], array![1.0, 3.0]);
    let labels = [false, true, false, true, true];
    for scores in [
        Scores::new(targets.clone(), vec![1.0_f32, 3.0])?,
        Scores::new(&targets, nontargets.view())?,
        Scores::from_labelled([1.0_f32, 2.0, 3.0, 4.0, 5.0].iter().zip(labels))?,
    ] {
        assert_close(&[scores.eer()], &[1.0 / 3.0], 1e-12);
    }
    assert!(Scores::new([f32::NAN], &nontargets).is_err());
    assert_eq!(Lineup::new(2.0_f32, &nontargets).top1(2), Some(0.5));

    let targets = vec![2.0, 1.0];
    let memory = targets.as_ptr();
    assert_eq!(Scores::new(targets, [0.0])?.targets().as_ptr(), memory);

    // Ratios of 1 cost one bit, whoever is left out, and cannot tell the classes apart.
    let trials = Vec::from_iter((0..400).map(|index| Trial {
        score: 0.0_f32,
        is_target: index / 20 == index % 20,
        model_speaker: index / 20,
        test_speaker: index % 20,
    }));
    assert_close(&[cllr_interval(&trials)?.high], &[1.0], 1e-9);
    let eer = Bootstrap::default()
        .run(trials, Costs::default())?
        .intervals()
        .eer;
    assert_close(&[eer.low, eer.high], &[0.5; 2], 1e-9);
    Ok(())
}

#[test]
fn the_guide_shows_the_example_as_it_is() {
    let guide = include_str!("../../../docs/guides/crates.md");
    assert!(guide.contains(include_str!("../src/main.rs")));
}
