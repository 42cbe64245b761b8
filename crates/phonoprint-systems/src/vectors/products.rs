//! The inner products that each model of a batch needs.

use std::borrow::Cow;
use std::collections::BTreeSet;

use feature_norm::Vectors;
use phonoprint_error::Result;
use rayon::prelude::*;

use crate::Model;

/// The most products held at once.
const BLOCK: usize = 1 << 24;
/// How many products of a block cost as much as one that is computed alone.
const PAIR_COST: usize = 24;

/// One model's inner products. Each row has one value for each enrolment side.
pub(crate) struct Products {
    /// A row for each enrolment side.
    pub among_enrolment: Vec<f64>,
    /// A row for each test.
    pub with_tests: Vec<f64>,
}

/// Calls `use_them` for each model, in parallel. The models' positions are rows of `vectors`.
pub(crate) fn with_products<T: Send>(
    vectors: &Vectors,
    all_models: &[Model],
    use_them: impl Fn(&Model, Products) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let sides = vectors.rows();
    let mut done = Vec::with_capacity(all_models.len());
    while done.len() < all_models.len() {
        let (models, enrolled) = next_block(&all_models[done.len()..], sides);
        let mut is_used = vec![false; sides];
        let mut wanted = 0;
        for Model {
            enrolment, tests, ..
        } in models
        {
            enrolment
                .iter()
                .chain(tests)
                .for_each(|&side| is_used[side] = true);
            wanted += enrolment.len() * (enrolment.len() + tests.len());
        }
        let used: Vec<usize> = (0..sides).filter(|&side| is_used[side]).collect();

        let results: Result<Vec<T>> = if wanted == 0
            || wanted * PAIR_COST < enrolled.len() * used.len()
        {
            let one_by_one = |model: &Model| {
                let with = |sides: &[usize]| {
                    let pairs = |&side| model.enrolment.iter().map(move |&own| (side, own));
                    vectors.pair_products(vectors, &Vec::from_iter(sides.iter().flat_map(pairs)))
                };
                let (among_enrolment, with_tests) = (with(&model.enrolment)?, with(&model.tests)?);
                use_them(
                    model,
                    Products {
                        among_enrolment,
                        with_tests,
                    },
                )
            };
            models.par_iter().map(one_by_one).collect()
        } else {
            // Half of a symmetric block comes free, which repays up to as many rows again.
            let rows = if 2 * enrolled.len() > used.len() && used.len().pow(2) <= 2 * BLOCK {
                &used
            } else {
                &enrolled
            };
            let columns = selected(vectors, &used)?;
            let block = if *rows == used {
                columns.inner_products(&columns)?
            } else {
                vectors.select(rows)?.inner_products(&columns)?
            };
            let (row, column) = (places(rows, sides), places(&used, sides));
            let from_block = |model: &Model| {
                let size = model.enrolment.len();
                let with = |sides: &[usize]| {
                    let mut products = vec![0.0; sides.len() * size];
                    for (index, &own) in model.enrolment.iter().enumerate() {
                        let all = block.row(row[own]);
                        for (products, &side) in products.chunks_exact_mut(size).zip(sides) {
                            products[index] = all[column[side]];
                        }
                    }
                    products
                };
                let (among_enrolment, with_tests) = (with(&model.enrolment), with(&model.tests));
                use_them(
                    model,
                    Products {
                        among_enrolment,
                        with_tests,
                    },
                )
            };
            models.par_iter().map(from_block).collect()
        };
        done.extend(results?);
    }
    Ok(done)
}

/// The listed rows, which ascend.
fn selected<'a>(vectors: &'a Vectors, rows: &[usize]) -> Result<Cow<'a, Vectors>> {
    if rows.len() == vectors.rows() {
        return Ok(Cow::Borrowed(vectors));
    }
    Ok(Cow::Owned(vectors.select(rows)?))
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

/// For each of `sides` sides, its place in `listed`.
fn places(listed: &[usize], sides: usize) -> Vec<usize> {
    let mut places = vec![0; sides];
    for (place, &side) in listed.iter().enumerate() {
        places[side] = place;
    }
    places
}
