//! Training against a sparse background.
//!
//! Products are cheap here, so every target is solved on the whole background. Its kernel values
//! and the solver's path are the same in any batch.

use super::Model;
use super::batch::Batch;
use crate::rows::Row;
use crate::space::SparseSpace;
use crate::{Error, TargetKernel};

pub(super) fn train(space: &SparseSpace, batch: &Batch) -> Result<Vec<Model>, Error> {
    let rows: Vec<Row> = batch
        .rows
        .iter()
        .map(|&row| batch.enrolment.row(row))
        .collect();
    let cross: Vec<Vec<f32>> = rows.iter().map(|&row| space.cross(row)).collect();
    let along_mean: Vec<f64> = rows.iter().map(|&row| space.along_mean(row)).collect();
    let mut spread = vec![0.0; space.mean.len()];
    (batch.targets.iter())
        .map(|target| {
            let positives: Vec<Row> = target.iter().map(|&row| rows[row]).collect();
            let along_mean: Vec<f64> = target.iter().map(|&row| along_mean[row]).collect();
            let own = own_products(space, &positives, &along_mean, &mut spread);
            let kernel = TargetKernel::new(space, target.iter().map(|&row| &cross[row][..]), &own)?;
            let solution = batch.optimise(&kernel, &[])?.solution;
            Ok(Model::of_sparse(space, &solution, &positives))
        })
        .collect()
}

/// The centred products of `rows` with each other, given each one's product with the mean. `spread`
/// has a zero for each column, before and after.
fn own_products(
    space: &SparseSpace,
    rows: &[Row],
    along_mean: &[f64],
    spread: &mut [f32],
) -> Vec<f32> {
    let size = rows.len();
    let mut block = vec![0.0; size * size];
    for (i, first) in rows.iter().enumerate() {
        first.for_each(|column, value| spread[column] = value);
        for (j, second) in rows[..=i].iter().enumerate() {
            let mut sum = 0.0;
            second.for_each(|column, value| sum += f64::from(value) * f64::from(spread[column]));
            let product = space.centre(sum, along_mean[i] + along_mean[j]);
            (block[i * size + j], block[j * size + i]) = (product, product);
        }
        first.for_each(|column, _| spread[column] = 0.0);
    }
    block
}
