//! The inner products that each model of a batch needs.

use std::collections::BTreeSet;

use feature_norm::Vectors;
use rayon::prelude::*;

use crate::{Model, Result, Trials};

/// The most products held at once.
const BLOCK: usize = 1 << 24;
/// How many products of a block cost as much as one computed alone.
const PAIR_COST: usize = 16;

/// One model's inner products. Each row has one value for each enrolment side.
pub(crate) struct Products {
    /// A row for each enrolment side.
    pub own: Vec<f64>,
    /// A row for each test.
    pub tests: Vec<f64>,
}

/// Calls `use_them` for each model, in parallel. `vectors` has a row for each of the batch's sides.
pub(crate) fn with_products<T: Send>(
    vectors: &Vectors,
    trials: &Trials,
    use_them: impl Fn(&Model, Products) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let finish = |model: &Model, mut own: Vec<f64>| {
        let tests = own.split_off(model.enrolment.len().pow(2));
        use_them(model, Products { own, tests })
    };
    let mut done = Vec::with_capacity(trials.models.len());
    while done.len() < trials.models.len() {
        let (models, enrolled) = next_block(&trials.models[done.len()..], vectors.rows());
        let mut is_used = vec![false; vectors.rows()];
        models
            .iter()
            .flat_map(rows_of)
            .for_each(|side| is_used[side] = true);
        let used: Vec<usize> = (0..vectors.rows()).filter(|&side| is_used[side]).collect();
        let wanted: usize = models
            .iter()
            .map(|model| model.enrolment.len() * rows_of(model).count())
            .sum();
        let results: Result<Vec<T>> = if wanted * PAIR_COST < enrolled.len() * used.len() {
            models
                .par_iter()
                .map(|model| {
                    finish(
                        model,
                        vectors.pair_products(vectors, &Vec::from_iter(pairs(model)))?,
                    )
                })
                .collect()
        } else {
            let block = vectors
                .select(&enrolled)?
                .inner_products(&vectors.select(&used)?)?;
            let (row, column) = (
                places(&enrolled, vectors.rows()),
                places(&used, vectors.rows()),
            );
            let look_up =
                |(side, positive): (usize, usize)| block[row[positive] * used.len() + column[side]];
            models
                .par_iter()
                .map(|model| finish(model, pairs(model).map(look_up).collect()))
                .collect()
        };
        done.extend(results?);
    }
    Ok(done)
}

/// The first models whose products with `sides` sides fit in a block, and their enrolment sides.
fn next_block(models: &[Model], sides: usize) -> (&[Model], Vec<usize>) {
    let mut enrolled = BTreeSet::new();
    let mut count = 0;
    while count < models.len() && enrolled.len() * sides < BLOCK {
        enrolled.extend(&models[count].enrolment);
        count += 1;
    }
    (&models[..count], enrolled.into_iter().collect())
}

fn rows_of(model: &Model) -> impl Iterator<Item = usize> {
    model.enrolment.iter().chain(&model.tests).copied()
}

fn pairs(model: &Model) -> impl Iterator<Item = (usize, usize)> {
    rows_of(model).flat_map(|side| {
        model
            .enrolment
            .iter()
            .map(move |&positive| (side, positive))
    })
}

/// For each of `sides` sides, its place in `listed`.
fn places(listed: &[usize], sides: usize) -> Vec<usize> {
    let mut places = vec![0; sides];
    listed
        .iter()
        .enumerate()
        .for_each(|(place, &side)| places[side] = place);
    places
}
