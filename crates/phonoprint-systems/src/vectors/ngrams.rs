//! N-gram frequencies as features.

use std::sync::Arc;

use ngram_counts::{Row, Vocabulary, VocabularyBuilder, VocabularyOptions};
use phonoprint_extract::{Counting, Form, Needs, Side, Stream, View};
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;

use crate::{Context, Result, Term, Trials};

pub(super) const ORDERS: Key = Key::new(
    "orders",
    Kind::List(&Kind::Integer(1, ngram_counts::limits::MAX_ORDER as i64)),
    "The n-gram orders. Default `[2]`.",
);
pub(super) const MIN_COUNT: Key = Key::new(
    "min_count",
    Kind::NON_NEGATIVE,
    "The least total that an n-gram must have in the background. Default 0.",
);
pub(super) const TOP: Key = Key::new(
    "top",
    Kind::Integer(1, i64::MAX),
    "Keep only this many of the background's most frequent n-grams.",
);

/// Sides are loaded this many at a time, since their counts may be on disk.
const SIDES_AT_ONCE: usize = 64;

/// Which counts, and which of their n-grams.
#[derive(Debug)]
pub(crate) struct NgramRecipe {
    pub view: View,
    options: VocabularyOptions,
}

impl NgramRecipe {
    pub fn read(section: &mut Section, stream: &Stream) -> phonoprint_settings::Result<Self> {
        let mut orders: Vec<usize> = section.or(&ORDERS, vec![2])?;
        orders.sort_unstable();
        orders.dedup();
        if orders.is_empty() {
            return Err(section.error(ORDERS.name, "is empty; list one order or more"));
        }
        let options = VocabularyOptions {
            orders,
            min_count: section.or(&MIN_COUNT, 0.0)?,
            top: section.optional(&TOP)?,
        };
        let mut view = View::new(&stream.name, Form::Counts(Counting::read(section, stream)?));
        view.has_high_orders = options.orders.iter().any(|&order| order >= 4);
        Ok(Self { view, options })
    }

    pub fn needs(&self, needs: &mut Needs) {
        needs.add(&self.view, self.options.orders.last().copied().unwrap_or(1));
    }

    pub fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<Vocabulary>> {
        context.once(format!("{self:?}"), background, || {
            let mut builder = VocabularyBuilder::new(&self.options)?;
            let load = |sides: &[Side]| {
                sides
                    .par_iter()
                    .map(|side| side.counts(&self.view))
                    .collect::<std::result::Result<Vec<_>, _>>()
            };
            let mut loaded = Vec::new();
            for sides in background.chunks(SIDES_AT_ONCE).chain([&[][..]]) {
                let (added, next) = rayon::join(
                    || {
                        loaded
                            .iter()
                            .try_for_each(|counts: &Arc<_>| builder.add(counts))
                    },
                    || load(sides),
                );
                added?;
                loaded = next?;
            }
            Ok(builder.finish()?)
        })
    }
}

/// The relative frequencies of some sides' summed counts.
pub(crate) fn pooled<'a>(vocabulary: &Vocabulary, counts: impl Iterator<Item = &'a Row>) -> Row {
    let mut sums = vec![0.0; vocabulary.len()];
    counts
        .flat_map(Row::iter)
        .for_each(|(column, &count)| sums[column] += f64::from(count));
    let (mut columns, mut values) = (Vec::new(), Vec::new());
    for range in (1..=vocabulary.order()).map(|order| vocabulary.columns_of_order(order)) {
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
    let model = &trial.models[0];
    let rates = |sides: &[usize]| -> Result<Row> {
        let counts = sides
            .iter()
            .map(|&side| Ok(vocabulary.counts(&*trial.sides[side].counts(view)?)));
        Ok(pooled(
            vocabulary,
            counts.collect::<Result<Vec<Row>>>()?.iter(),
        ))
    };
    let (speaker, test, background) = (
        rates(&model.enrolment)?,
        rates(&model.tests)?,
        vocabulary.background_frequencies(),
    );
    let rate = |row: &Row, column| row.get(column).map_or(0.0, |&rate| f64::from(rate));
    let term = |(column, &contribution): (usize, &f64)| Term {
        view: view.clone(),
        ngram: vocabulary
            .ngram(column)
            .tokens()
            .map(String::from)
            .collect(),
        contribution,
        test: rate(&test, column),
        speaker: rate(&speaker, column),
        background: background[column],
    };
    Ok(contributions
        .iter()
        .enumerate()
        .filter(|entry| *entry.1 != 0.0)
        .map(term)
        .collect())
}
