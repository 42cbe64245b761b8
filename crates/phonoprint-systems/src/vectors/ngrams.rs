//! N-gram frequencies as features.

use std::sync::Arc;

use ngram_counts::{Counts, Row, Vocabulary, VocabularyBuilder};
use phonoprint_config::NgramSpec;
use phonoprint_extract::{Form, Needs, Side, View};
use rayon::prelude::*;

use crate::{Context, Result, Term, Trials};

/// Sides are loaded this many at a time, since their counts may be on disk.
const SIDES_AT_ONCE: usize = 64;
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
    let load = |sides: &[Side]| -> Result<Vec<Arc<Counts>>> {
        sides
            .par_iter()
            .map(|side| Ok(side.counts(&view)?))
            .collect()
    };
    context.once(spec.clone(), background, || {
        let mut builder = VocabularyBuilder::new(&spec.vocabulary)?;
        let mut add =
            |loaded: &[Arc<Counts>]| loaded.iter().try_for_each(|counts| builder.add(counts));
        // One batch is pooled while the next is loaded.
        let mut loaded = Vec::new();
        for sides in background.chunks(SIDES_AT_ONCE) {
            let (added, next) = rayon::join(|| add(&loaded), || load(sides));
            added?;
            loaded = next?;
        }
        add(&loaded)?;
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
