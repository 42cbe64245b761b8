//! Training against a sparse background.
//!
//! Products are cheap here, so every target is solved on the whole background. Its kernel values
//! and the solver's path are the same in any batch.

use std::collections::HashMap;

use super::Model;
use super::batch::Batch;
use crate::matrix::Row;
use crate::space::SparseSpace;
use crate::{Error, TargetKernel};

pub(super) fn train(space: &SparseSpace, batch: &Batch) -> Result<Vec<Model>, Error> {
    let rows: Vec<Row> = batch
        .rows
        .iter()
        .map(|&row| batch.enrolment.row(row))
        .collect();
    let cross: Vec<Vec<f32>> = rows.iter().map(|&row| space.cross(row)).collect();
    let mut own = OwnProducts::new(space, &rows);
    (batch.targets.iter())
        .map(|target| {
            let own = own.block(target);
            let kernel = TargetKernel::new(space, target.iter().map(|&row| &cross[row][..]), &own)?;
            let solution = batch.optimise(&kernel, &[])?.solution;
            let positives: Vec<Row> = target.iter().map(|&row| rows[row]).collect();
            Ok(Model::of_sparse(space, &solution, &positives))
        })
        .collect()
}

/// Centred products between enrolment rows, each computed once for the batch.
struct OwnProducts<'a> {
    space: &'a SparseSpace,
    rows: &'a [Row<'a>],
    along_mean: Vec<f64>,
    known: HashMap<(usize, usize), f32>,
    /// All zeros between uses.
    spread: Vec<f32>,
}

impl<'a> OwnProducts<'a> {
    fn new(space: &'a SparseSpace, rows: &'a [Row<'a>]) -> Self {
        let along_mean = rows.iter().map(|&row| space.along_mean(row)).collect();
        Self {
            space,
            rows,
            along_mean,
            known: HashMap::new(),
            spread: vec![0.0; space.mean.len()],
        }
    }

    fn block(&mut self, target: &[usize]) -> Vec<f32> {
        let size = target.len();
        let mut block = vec![0.0; size * size];
        for (i, &first) in target.iter().enumerate() {
            self.rows[first].for_each(|column, value| self.spread[column] = value);
            for (j, &second) in target[..=i].iter().enumerate() {
                let key = (first.min(second), first.max(second));
                let product = *self.known.entry(key).or_insert_with(|| {
                    let mut sum = 0.0;
                    self.rows[second]
                        .for_each(|c, v| sum += f64::from(v) * f64::from(self.spread[c]));
                    self.space
                        .centre(sum, self.along_mean[first] + self.along_mean[second])
                });
                (block[i * size + j], block[j * size + i]) = (product, product);
            }
            self.rows[first].for_each(|column, _| self.spread[column] = 0.0);
        }
        block
    }
}
