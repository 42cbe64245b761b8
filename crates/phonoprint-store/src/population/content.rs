//! How far what a sample says is from what the background says: another genre in words, and another language or
//! accent in phones.
//!
//! Each measure is standardised against background sides of like length in the sample's condition, whose own
//! speaker is left out of the counts. A sample's *oddness* is the mean of those. Two samples mislead by what they
//! share, so it is the sum of their oddness that is limited.

use std::collections::BTreeMap;
use std::iter::zip;

use ngram_counts::Counts;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View};
use phonoprint_systems::thinned;
use rayon::prelude::*;
use score_fusion::{CohortStatistics, Neighbours};
use serde::{Deserialize, Serialize};

/// Fewer sides than this do not show how far speakers differ.
const LEAST_SIDES: usize = 30;
/// The counts are of up to this many sides, and up to this many in each condition show what is usual.
const MOST_COUNTED: usize = 2000;
const MOST_MEASURED: usize = 400;
/// A pair of tokens is kept if the background has it this often.
const LEAST_PAIR_COUNT: f32 = 5.0;
/// What is added to each count, so that an unknown token has a probability.
const SMOOTHING: f64 = 0.3;
/// Keeps the log of a pair's share of what chance would give finite.
const LEAST_ASSOCIATION: f64 = 1e-3;

/// What the counts are of.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tokens {
    Words,
    /// The phone loop's expected counts.
    Phones,
}

impl Tokens {
    /// The share of the background's own pairs of sides that pass. Another genre of words does great harm. Another
    /// language does little to a store of audio, while ordinary recordings vary more than a corpus does.
    fn passing_share(self) -> f64 {
        match self {
            Self::Words => 0.975,
            Self::Phones => 0.999,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Content {
    pub view: View,
    pub tokens: Tokens,
    background: Table,
    /// For each condition, the values of each measure by the log of a side's tokens.
    usual: Vec<Vec<Neighbours>>,
    /// The deviation of the background's own oddness.
    deviation: f64,
    /// The most oddness that two samples may have together.
    most_together: f64,
}

/// How often each token occurs, and each pair. Markers and pauses are left out, since they depend on the layout.
#[derive(Default, Serialize, Deserialize)]
struct Table {
    total: f64,
    singles: BTreeMap<String, f32>,
    pairs: BTreeMap<String, BTreeMap<String, f32>>,
}

/// One side's measures, which rise with its oddness.
struct Measured {
    log_length: f64,
    values: Vec<f64>,
}

impl Content {
    /// `conditions` has the background's sides in each condition, its own first. They have the portions of `needs`.
    pub fn learn(
        view: &View,
        tokens: Tokens,
        conditions: &[&[Side]],
        needs: &Needs,
    ) -> Result<Option<Self>> {
        if conditions[0].len() < LEAST_SIDES {
            return Ok(None);
        }
        let (mut background, mut of_speakers) = (Table::default(), BTreeMap::<_, Table>::new());
        for side in thinned(conditions[0], MOST_COUNTED) {
            let counts = side.get(view)?;
            background.add(&counts);
            of_speakers.entry(&side.speaker).or_default().add(&counts);
        }
        background.pairs.retain(|_, followers| {
            followers.retain(|_, count| *count >= LEAST_PAIR_COUNT);
            !followers.is_empty()
        });
        let mut content = Self {
            view: view.clone(),
            tokens,
            background,
            usual: Vec::new(),
            deviation: 0.0,
            most_together: 0.0,
        };
        let (nobody, mut oddness) = (Table::default(), Vec::new());
        for (condition, sides) in conditions.iter().enumerate() {
            let portions = thinned(sides, MOST_MEASURED)
                .flat_map(|side| [Some(side), side.half(needs), side.quarter(needs)]);
            let measure = |side: &Side| {
                content.measure(side, of_speakers.get(&side.speaker).unwrap_or(&nobody))
            };
            let measured = Vec::from_iter(portions.flatten())
                .into_par_iter()
                .map(measure);
            let measured = measured.collect::<Result<Vec<_>>>()?;
            let mut usual = Vec::new();
            for side in &measured {
                usual.resize(side.values.len(), Neighbours::default());
                zip(&mut usual, &side.values)
                    .for_each(|(own, &value)| own.add(&[side.log_length], value));
            }
            content.usual.push(usual);
            oddness.extend(
                measured
                    .iter()
                    .map(|side| content.standardise(side, condition)),
            );
        }
        let some = Vec::from_iter(thinned(&oddness, MOST_COUNTED / 2));
        let mut sums = Vec::from_iter(
            some.iter()
                .enumerate()
                .flat_map(|(at, &one)| some[..at].iter().map(move |&other| one + other)),
        );
        let limit = (tokens.passing_share() * sums.len() as f64) as usize;
        content.most_together = *sums.select_nth_unstable_by(limit, f64::total_cmp).1;
        content.deviation = CohortStatistics::of(&oddness).deviation;
        Ok(Some(content))
    }

    /// Of a side that is nearest to this `condition`.
    pub fn oddness(&self, side: &Side, condition: usize) -> Result<f64> {
        Ok(self.standardise(&self.measure(side, &Table::default())?, condition))
    }

    /// Whether two samples with so much oddness `together` are like the background.
    pub fn allows(&self, together: f64) -> bool {
        together <= self.most_together
    }

    /// Whether they are no odder than references that have this oddness. Few references show their mean
    /// only roughly, so a quarter is added to it.
    pub fn allows_beside(&self, together: f64, references: &[f64]) -> bool {
        let CohortStatistics { mean, deviation } = CohortStatistics::of(references);
        self.allows((together - 2.5 * mean.max(0.0)) / (deviation / self.deviation).max(1.0))
    }

    fn standardise(&self, side: &Measured, condition: usize) -> f64 {
        let usual = self.usual.get(condition).filter(|own| !own.is_empty());
        let each = zip(usual.unwrap_or(&self.usual[0]), &side.values);
        let sum: f64 = each
            .map(|(usual, &value)| usual.near(&[side.log_length]).normalise(value))
            .sum();
        sum / side.values.len() as f64
    }

    /// Measures a side against the background, less what is `left_out` of that.
    fn measure(&self, side: &Side, left_out: &Table) -> Result<Measured> {
        let mut own = Table::default();
        own.add(&*side.get(&self.view)?);
        let others = Others {
            all: &self.background,
            left_out,
        };
        let values = match self.tokens {
            Tokens::Words => others.measures_of_words(&own),
            Tokens::Phones => vec![-others.agreement_of_phones(&own)],
        };
        Ok(Measured {
            log_length: own.total.max(1.0).ln(),
            values: Vec::from_iter(
                values
                    .into_iter()
                    .map(|value| if value.is_finite() { value } else { 0.0 }),
            ),
        })
    }
}

/// A background without one of its speakers.
struct Others<'a> {
    all: &'a Table,
    left_out: &'a Table,
}

impl Others<'_> {
    /// The cross-entropy of a side's words, and minus the overlap (Bhattacharyya's coefficient) of its words and of its
    /// pairs with the background's. The first rises with words that the background lacks, and the others as the
    /// background's usual words and phrases are missing.
    fn measures_of_words(&self, side: &Table) -> Vec<f64> {
        let (mut entropy, mut of_words, mut of_pairs) = (0.0, 0.0, 0.0);
        for word in side.singles.keys() {
            let share = side.single(word) / side.total;
            entropy -= share * (self.single(word) + SMOOTHING / self.total()).ln();
            of_words += (share * self.single(word)).sqrt();
        }
        for (first, second, count) in side.each_pair() {
            of_pairs += (count / side.total * self.pair(first, second)).sqrt();
        }
        vec![entropy, -of_words, -of_pairs]
    }

    /// Whether the phones that tend to follow each other in the background do so in a side. It is the cosine between
    /// the two sets of pointwise mutual informations, which a channel weakens but hardly reorders.
    fn agreement_of_phones(&self, side: &Table) -> f64 {
        let association = |pair: f64, first: f64, second: f64| {
            (pair / (first * second)).max(LEAST_ASSOCIATION).ln()
        };
        let (mut product, mut own_square, mut usual_square) = (0.0, 0.0, 0.0);
        for (first, second, count) in side.each_pair() {
            let weight = self.pair(first, second);
            let usual = association(weight, self.single(first), self.single(second));
            let own = association(count * side.total, side.single(first), side.single(second));
            if weight > 0.0 {
                product += weight * own * usual;
                own_square += weight * own * own;
                usual_square += weight * usual * usual;
            }
        }
        product / (own_square * usual_square).sqrt()
    }

    fn total(&self) -> f64 {
        (self.all.total - self.left_out.total).max(1.0)
    }

    /// A token's share of all tokens.
    fn single(&self, token: &str) -> f64 {
        (self.all.single(token) - self.left_out.single(token)).max(0.0) / self.total()
    }

    /// A pair's count over that of all tokens, or 0 if it is too rare to be kept.
    fn pair(&self, first: &str, second: &str) -> f64 {
        let count = self.all.pair(first, second) - self.left_out.pair(first, second);
        if count < LEAST_PAIR_COUNT.into() {
            0.0
        } else {
            count / self.total()
        }
    }
}

impl Table {
    fn add(&mut self, counts: &Counts) {
        let orders = 1..=counts.order().min(2);
        for (ngram, count) in orders.flat_map(|order| counts.of_order(order)) {
            let tokens = Vec::from_iter(ngram.tokens());
            match tokens[..] {
                _ if tokens.iter().any(|token| token.starts_with('<')) => {}
                [token] => {
                    self.total += count;
                    *self.singles.entry(token.into()).or_default() += count as f32;
                }
                [first, second] => {
                    let followers = self.pairs.entry(first.into()).or_default();
                    *followers.entry(second.into()).or_default() += count as f32;
                }
                _ => {}
            }
        }
    }

    fn single(&self, token: &str) -> f64 {
        self.singles.get(token).map_or(0.0, |&count| count.into())
    }

    fn pair(&self, first: &str, second: &str) -> f64 {
        let count = self.pairs.get(first).and_then(|own| own.get(second));
        count.map_or(0.0, |&count| count.into())
    }

    fn each_pair(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.pairs.iter().flat_map(|(first, followers)| {
            let each = followers.iter();
            each.map(move |(second, &count)| (&**first, &**second, count.into()))
        })
    }
}
