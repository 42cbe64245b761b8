//! How often a background has each phone, which another language or channel changes more than a
//! speaker does.

use std::collections::BTreeMap;

use ngram_counts::{PAUSE, START};
use serde::{Deserialize, Serialize};

use super::habits::Tally;

/// Fewer sides than this do not show how far speakers differ.
const LEAST_SIDES: usize = 30;
/// A side may be this many times as far from the mean as the furthest of the background's.
const MARGIN: f64 = 1.5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Profile {
    /// Each token's share of the background.
    shares: BTreeMap<String, f64>,
    /// The tokens in the background's middling side.
    usual_length: f64,
    /// The greatest [distance](Self::distance) of a background side.
    furthest: f64,
}

impl Profile {
    pub fn of(sides: &[Tally]) -> Option<Self> {
        if sides.len() < LEAST_SIDES {
            return None;
        }
        let mut lengths: Vec<f64> = sides.iter().map(Tally::words).collect();
        lengths.sort_by(f64::total_cmp);
        let mut profile = Self {
            shares: shares(&Tally::pooled(sides)),
            usual_length: lengths[lengths.len() / 2],
            furthest: 0.0,
        };
        profile.furthest = sides
            .iter()
            .map(|side| profile.distance(side))
            .fold(0.0, f64::max);
        Some(profile)
    }

    pub fn fits(&self, side: &Tally) -> bool {
        self.distance(side) <= MARGIN * self.furthest
    }

    /// The squared Hellinger distance from the background. Chance adds to it as a side gets shorter,
    /// so that of a short one is scaled down.
    fn distance(&self, side: &Tally) -> f64 {
        let overlap = |(token, share): (String, f64)| {
            (share * self.shares.get(&token).unwrap_or(&0.0)).sqrt()
        };
        let distance = 1.0 - shares(side).into_iter().map(overlap).sum::<f64>();
        distance * (side.words() / self.usual_length).min(1.0)
    }
}

/// Pauses are left out, since they depend on how the speech was cut.
fn shares(tally: &Tally) -> BTreeMap<String, f64> {
    let mut shares = tally.tokens.clone();
    shares.retain(|token, _| token != START && !token.starts_with(PAUSE));
    let total: f64 = shares.values().sum();
    shares.values_mut().for_each(|count| *count /= total);
    shares
}
