//! How each value varies among the background's sides.

use std::collections::{BTreeMap, BTreeSet};

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View};
use phonoprint_report::Spread;
use phonoprint_systems::Altered;
use rayon::prelude::*;

use super::lexicon::Lexicon;
use super::values::Values;
use crate::Amount;
use crate::disk::format::{PlainValues, Spreads, Subject};

/// The sides of one condition are thinned evenly to about this many.
const MOST_SIDES: usize = 1000;
/// A group with fewer sides than this has no spreads of its own.
const LEAST_IN_A_GROUP: usize = 20;
/// A mean that fewer sides than this have gets no spread.
const LEAST_VALUES: usize = 5;

impl PlainValues {
    /// Measures the `background` as it is, and in each other condition.
    pub fn survey(
        lexicon: &Lexicon,
        background: &[Side],
        altered: &[Altered],
        measuring: &[View],
        needs: &Needs,
    ) -> Result<Self> {
        let mut spreads = Vec::new();
        let conditions = [background]
            .into_iter()
            .chain(altered.iter().map(|each| &each.sides[..]));
        for (condition, sides) in conditions.enumerate() {
            let sides = thinned(sides);
            let values = sides.par_iter().map(|&side| Values::of(lexicon, [side]));
            let values: Vec<Values> = values.collect::<Result<_>>()?;
            let mut by_group: BTreeMap<Option<&String>, Vec<&Values>> = BTreeMap::new();
            for (side, values) in sides.iter().zip(&values) {
                for group in BTreeSet::from([None, side.group.as_ref()]) {
                    by_group.entry(group).or_default().push(values);
                }
            }
            by_group.retain(|group, own| group.is_none() || own.len() >= LEAST_IN_A_GROUP);
            spreads.extend(by_group.into_iter().map(|(group, own)| Spreads {
                condition,
                group: group.cloned(),
                sides: own.len(),
                values: spreads_of(&own),
            }));
        }
        let mut lengths = Vec::new();
        for side in thinned(background) {
            lengths.extend(Amount::of_side(side, measuring, needs)?);
        }
        lengths.sort_by(|a, b| a.value.total_cmp(&b.value));
        Ok(Self {
            side_length: lengths.get(lengths.len() / 2).cloned(),
            spreads,
            described: Vec::new(),
        })
    }

    /// The spreads of a group in a condition, or else those of everyone in it.
    pub fn spreads(&self, condition: usize, group: Option<&str>) -> Option<&Spreads> {
        let of = |group: Option<&str>| {
            let is_it =
                |each: &&Spreads| each.condition == condition && each.group.as_deref() == group;
            self.spreads.iter().find(is_it)
        };
        of(group).or_else(|| of(None))
    }
}

impl Spreads {
    pub fn get(&self, subject: &Subject) -> Option<Spread> {
        let listed = self.values.iter().find(|(known, _)| known == subject);
        listed
            .map(|&(_, spread)| spread)
            .or_else(|| subject.is_rate().then(Spread::default))
    }
}

fn thinned(sides: &[Side]) -> Vec<&Side> {
    sides
        .iter()
        .step_by(sides.len().div_ceil(MOST_SIDES).max(1))
        .collect()
}

fn spreads_of(sides: &[&Values]) -> Vec<(Subject, Spread)> {
    let mut found: BTreeMap<&Subject, Vec<f64>> = BTreeMap::new();
    for side in sides {
        for subject in side.subjects() {
            found.entry(subject).or_default().extend(side.get(subject));
        }
    }
    let mut spreads = Vec::new();
    for (subject, mut values) in found {
        let is_rate = subject.is_rate();
        if is_rate {
            // The sides that lack a token have a rate of 0.
            values.resize(sides.len(), 0.0);
        } else if values.len() < LEAST_VALUES {
            continue;
        }
        let spread = Spread::of(values);
        if !is_rate || spread.high > 0.0 {
            spreads.push((subject.clone(), spread));
        }
    }
    spreads
}
