//! The inner products that each model of a batch needs.

use std::collections::BTreeSet;

use feature_norm::Vectors;
use rayon::prelude::*;

use crate::{Model, Result, Trials};

/// The most products held at once.
const BLOCK: usize = 1 << 24;
/// How many products of a block cost as much as one that is computed alone.
const PAIR_COST: usize = 16;

/// One model's inner products. Each row has one value for each enrolment side.
pub(crate) struct Products {
    /// A row for each enrolment side.
    pub among_enrolment: Vec<f64>,
    /// A row for each test.
    pub with_tests: Vec<f64>,
}

/// Calls `use_them` for each model, in parallel. `vectors` has a row for each of the batch's sides.
pub(crate) fn with_products<T: Send>(
    vectors: &Vectors,
    trials: &Trials,
    use_them: impl Fn(&Model, Products) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let finish = |model: &Model, mut among_enrolment: Vec<f64>| {
        let with_tests = among_enrolment.split_off(model.enrolment.len().pow(2));
        use_them(
            model,
            Products {
                among_enrolment,
                with_tests,
            },
        )
    };
    let sides = vectors.rows();
    let mut done = Vec::with_capacity(trials.models.len());
    while done.len() < trials.models.len() {
        let (models, enrolled) = next_block(&trials.models[done.len()..], sides);
        let mut is_used = vec![false; sides];
        for side in models.iter().flat_map(rows_of) {
            is_used[side] = true;
        }
        let used: Vec<usize> = (0..sides).filter(|&side| is_used[side]).collect();
        let wanted = |model: &Model| model.enrolment.len() * rows_of(model).count();
        let is_sparse =
            models.iter().map(wanted).sum::<usize>() * PAIR_COST < enrolled.len() * used.len();

        let results: Result<Vec<T>> = if is_sparse {
            let one_by_one = |model| {
                let pairs: Vec<_> = pairs(model).collect();
                finish(model, vectors.pair_products(vectors, &pairs)?)
            };
            models.par_iter().map(one_by_one).collect()
        } else {
            let block = vectors
                .select(&enrolled)?
                .inner_products(&vectors.select(&used)?)?
                .into_vec();
            let (row, column) = (places(&enrolled, sides), places(&used, sides));
            let look_up =
                |(side, enrolled): (usize, usize)| block[row[enrolled] * used.len() + column[side]];
            let from_block = |model| finish(model, pairs(model).map(look_up).collect());
            models.par_iter().map(from_block).collect()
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

/// Each of the model's sides with each of its enrolment sides.
fn pairs(model: &Model) -> impl Iterator<Item = (usize, usize)> {
    rows_of(model).flat_map(|side| {
        model
            .enrolment
            .iter()
            .map(move |&enrolled| (side, enrolled))
    })
}

/// For each of `sides` sides, its place in `listed`.
fn places(listed: &[usize], sides: usize) -> Vec<usize> {
    let mut places = vec![0; sides];
    for (place, &side) in listed.iter().enumerate() {
        places[side] = place;
    }
    places
}
