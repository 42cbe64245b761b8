//! N-gram frequencies as features.

use std::sync::Arc;

use ngram_counts::{Row, Vocabulary, VocabularyBuilder, VocabularyOptions};
use phonoprint_config::NgramSpec;
use phonoprint_extract::{Form, Needs, Side, View};
use rayon::prelude::*;

use crate::{Context, Result, Term, Trials};

/// The background is pooled in runs of sides, a thread each, and then the runs are pooled.
const MOST_RUNS: usize = 16;
const LEAST_RUN: usize = 256;
/// Counts from this order up are a view of their own.
const FIRST_HIGH_ORDER: usize = 4;

fn highest_order(spec: &NgramSpec) -> usize {
    spec.vocabulary.orders.last().copied().unwrap_or(1)
}

pub(crate) fn view(spec: &NgramSpec) -> View {
    View {
        has_high_orders: highest_order(spec) >= FIRST_HIGH_ORDER,
        ..View::new(&spec.stream, Form::Counts(spec.counting.clone()))
    }
}

pub(crate) fn needs(spec: &NgramSpec) -> Needs {
    Needs::of(view(spec), highest_order(spec))
}

pub(crate) fn fit(
    spec: &NgramSpec,
    background: &[Side],
    context: &Context,
) -> Result<Arc<Vocabulary>> {
    let view = view(spec);
    let unselected = VocabularyOptions {
        orders: spec.vocabulary.orders.clone(),
        ..VocabularyOptions::default()
    };
    let pool = |sides: &[Side]| -> Result<Option<Vocabulary>> {
        let mut builder = VocabularyBuilder::new(&unselected)?;
        for side in sides {
            builder.add(&*side.counts(&view)?)?;
        }
        match builder.finish() {
            Err(ngram_counts::Error::EmptyVocabulary) => Ok(None),
            pooled => Ok(Some(pooled?)),
        }
    };
    context.once(spec.clone(), background, || {
        let mut builder = VocabularyBuilder::new(&spec.vocabulary)?;
        // The runs do not depend on the number of threads, so that sums round alike.
        let run = background.len().div_ceil(MOST_RUNS).max(LEAST_RUN);
        for sides in background.chunks(run * rayon::current_num_threads()) {
            let pooled = sides.par_chunks(run).map(pool);
            for part in pooled.collect::<Result<Vec<_>>>()?.iter().flatten() {
                builder.add(part.background())?;
            }
        }
        Ok(builder.finish()?)
    })
}

/// The relative frequencies of some sides' summed counts.
pub(crate) fn pooled<'a>(vocabulary: &Vocabulary, counts: impl Iterator<Item = &'a Row>) -> Row {
    let mut sums = vec![0.0; vocabulary.len()];
    for (column, &count) in counts.flat_map(Row::iter) {
        sums[column] += f64::from(count);
    }
    let mut columns = Vec::new();
    let mut values = Vec::new();
    for order in 1..=vocabulary.order() {
        let range = vocabulary.columns_of_order(order);
        let total: f64 = sums[range.clone()].iter().sum();
        for column in range.filter(|&column| sums[column] > 0.0) {
            columns.push(column as u32);
            values.push((sums[column] / total) as f32);
        }
    }
    Row::new(vocabulary.len(), columns, values)
}

/// A term for each column that contributes to the one trial in `trial`.
pub(crate) fn terms(
    view: &View,
    vocabulary: &Vocabulary,
    trial: &Trials,
    contributions: &[f64],
) -> Result<Vec<Term>> {
    let rates = |sides: &[usize]| -> Result<Row> {
        let mut rows = Vec::new();
        for &side in sides {
            rows.push(vocabulary.counts(&*trial.sides[side].counts(view)?));
        }
        Ok(pooled(vocabulary, rows.iter()))
    };
    let speaker = rates(&trial.models[0].enrolment)?;
    let test = rates(&trial.models[0].tests)?;
    let background = vocabulary.background_frequencies();
    let rate = |row: &Row, column| row.get(column).map_or(0.0, |&rate| f64::from(rate));
    let contributing = (0..contributions.len()).filter(|&column| contributions[column] != 0.0);
    let terms = contributing.map(|column| Term {
        view: view.clone(),
        ngram: vocabulary
            .ngram(column)
            .tokens()
            .map(String::from)
            .collect(),
        contribution: contributions[column],
        test: rate(&test, column),
        speaker: rate(&speaker, column),
        background: background[column],
    });
    Ok(terms.collect())
}
