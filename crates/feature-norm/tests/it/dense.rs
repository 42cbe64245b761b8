//! Dense rows in and shaped results out, worked by hand.

use feature_norm::{
    Chain, DenseMatrix, Error, Matrix, MatrixMut, Projection, ToMatrix, matrix_from_rows,
};

#[test]
fn dense_rows_become_the_sparse_matrix_and_come_back() {
    let rows = [[0.0, 2.0, 0.0], [0.0; 3], [-1.0, 0.0, 0.5]];
    let sparse = Matrix::new(
        (3, 3),
        vec![0, 1, 1, 3],
        vec![1, 0, 2],
        vec![2.0, -1.0, 0.5],
    );
    assert_eq!(matrix_from_rows(rows).unwrap(), sparse);
    for matrix in [sparse.to_csc(), sparse] {
        assert!(DenseMatrix::from(&matrix).iter_rows().eq(rows));
    }
}

#[test]
fn the_crates_own_matrix_is_not_copied() {
    let mut matrix = matrix_from_rows([[1.0, 2.0]]).unwrap();
    let values = matrix.data().as_ptr();
    assert_eq!(matrix.to_matrix().unwrap().data().as_ptr(), values);
    let in_place = matrix.change(|given| {
        assert_eq!(given.data().as_ptr(), values);
        Ok(())
    });
    assert_eq!(in_place, Ok(()));
}

#[test]
fn ragged_rows_and_values_beyond_f32_are_refused() {
    let ragged = matrix_from_rows([vec![1.0_f32, 2.0], vec![1.0]]);
    assert!(matches!(ragged, Err(Error::Size { found: 1, .. })));
    for value in [f64::NAN, 1e300] {
        let refusal = matrix_from_rows([[0.0], [value]]);
        assert!(matches!(refusal, Err(Error::NotFinite { row: 1, .. })));
    }
    let nothing = matrix_from_rows(Vec::<Vec<f32>>::new()).unwrap();
    assert_eq!(
        Chain::fit(&[], &nothing, &[]).err(),
        Some(Error::EmptyBackground)
    );
}

#[test]
fn results_have_their_shape() {
    let background = matrix_from_rows([[0.0, 0.0], [3.0, 0.0], [0.0, 6.0]]).unwrap();
    let chain = Chain::fit(&[Projection::Centre], &background, &[]).unwrap();
    let known = chain.apply(&background).unwrap();
    let centred = [[-1.0, -2.0], [2.0, -2.0], [-1.0, 4.0]];
    assert!(chain.dense_rows(&known).unwrap().iter_rows().eq(centred));

    let tests = matrix_from_rows([[2.0, 2.0], [1.0, 3.0]]).unwrap();
    let products = chain.apply(&tests).unwrap().inner_products(&known).unwrap();
    assert!(
        products
            .iter_rows()
            .eq([[-1.0, 2.0, -1.0], [-2.0, -2.0, 4.0]])
    );
    assert_eq!((products[(1, 2)], products[5]), (4.0, 4.0));
    assert_eq!((products.get(0, 1), products.get(0, 3)), (Some(2.0), None));
}
