//! How long a side's phones last beside the background's, as a vector.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use speech_features::SideTraits;

use crate::{Error, Traits};

/// A phone that the background has fewer times than this is left out.
const LEAST_COUNT: usize = 10;
/// The number of a side's tokens of a phone that weigh as much as the background's mean.
const RELEVANCE: f32 = 20.0;
/// Logs are taken of a duration over this one, which is a usual phone's.
const USUAL_SECONDS: f64 = 0.08;

/// One token, and how long it lasts.
#[derive(Debug, Clone, PartialEq)]
pub struct PhoneDuration {
    /// Its label.
    pub phone: String,
    /// Above 0.
    pub seconds: f64,
}

/// The [`Traits`] of each phone's log duration and of its square. Neither says how a phone sounds or
/// how often it is used. Its serialised form is stable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Durations {
    traits: Traits,
    /// Each phone's mean in the background, in seconds.
    means: Vec<f64>,
}

impl Durations {
    /// Fits on the background, which is read several times.
    ///
    /// # Errors
    /// The first error in `sides`, or too few tokens.
    pub fn fit<S: Borrow<[PhoneDuration]>, E: From<Error>>(
        sides: impl Iterator<Item = Result<S, E>> + Clone,
    ) -> Result<Self, E> {
        let mut totals: BTreeMap<String, Total> = BTreeMap::new();
        for side in sides.clone() {
            for token in side?.borrow() {
                totals.entry(token.phone.clone()).or_default().add(token);
            }
        }
        totals.retain(|_, total| total.count >= LEAST_COUNT);
        if totals.is_empty() {
            return Err(Error::SmallBackground("tokens with times").into());
        }
        let phones = Vec::from_iter(totals.keys().cloned());
        let sums = sides.map(|side| side.map(|side| sum(&phones, side.borrow())));
        Ok(Self {
            traits: Traits::fit(RELEVANCE, sums)?,
            means: totals.values().map(Total::mean).collect(),
        })
    }

    /// The phones, sorted. Each has an equal run of the vector's columns, in this order.
    pub fn phones(&self) -> &[String] {
        self.traits.phones()
    }

    /// The length of a vector.
    pub fn dimension(&self) -> usize {
        self.traits.dimension()
    }

    /// A side's vector.
    ///
    /// # Errors
    /// If the model was stored with sizes that disagree.
    pub fn vector(&self, side: &[PhoneDuration]) -> Result<Vec<f32>, Error> {
        self.traits.vector(&sum(self.phones(), side))
    }

    /// Each phone's mean duration in the background, in seconds.
    pub fn background_means(&self) -> &[f64] {
        &self.means
    }

    /// The same in some `tokens`. It is 0 for a phone that they lack.
    pub fn means(&self, tokens: &[PhoneDuration]) -> Vec<f64> {
        let mut totals = vec![Total::default(); self.phones().len()];
        for token in tokens {
            if let Ok(at) = self.phones().binary_search(&token.phone) {
                totals[at].add(token);
            }
        }
        totals.iter().map(Total::mean).collect()
    }
}

#[derive(Clone, Default)]
struct Total {
    count: usize,
    seconds: f64,
}

impl Total {
    fn add(&mut self, token: &PhoneDuration) {
        self.count += 1;
        self.seconds += token.seconds;
    }

    fn mean(&self) -> f64 {
        self.seconds / self.count.max(1) as f64
    }
}

/// Each token counts as one frame of its phone's only state.
fn sum(phones: &[String], side: &[PhoneDuration]) -> SideTraits {
    let mut counts = vec![0.0; phones.len()];
    let mut sums = vec![0.0; 2 * phones.len()];
    for token in side {
        if let Ok(at) = phones.binary_search(&token.phone) {
            let log = (token.seconds / USUAL_SECONDS).ln() as f32;
            counts[at] += 1.0;
            sums[2 * at] += log;
            sums[2 * at + 1] += log * log;
        }
    }
    SideTraits {
        phones: phones.into(),
        frames: counts,
        sums,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(runs: &[(&str, f64, usize)]) -> Vec<PhoneDuration> {
        let run = |&(phone, seconds, count): &(&str, f64, usize)| {
            let phone = phone.into();
            vec![PhoneDuration { phone, seconds }; count]
        };
        runs.iter().flat_map(run).collect()
    }

    #[test]
    fn a_vector_holds_lengths_and_not_use() {
        let background = [
            tokens(&[("a", 0.04, 20), ("b", 0.08, 20), ("rare", 0.5, 9)]),
            tokens(&[("a", 0.16, 20), ("b", 0.08, 20)]),
        ];
        let sides = background.iter().map(|side| Ok::<_, Error>(&side[..]));
        let model = Durations::fit(sides).unwrap();
        assert_eq!(model.phones(), ["a", "b"]);

        // Only the first of four background values is not 0, twice, so a like side has ±√2 there.
        let slow = model.vector(&tokens(&[("a", 0.16, 20)])).unwrap();
        assert!((slow[0] - 2_f32.sqrt()).abs() < 1e-4, "{slow:?}");
        let usual = model.vector(&tokens(&[("b", 0.08, 500), ("rare", 2.0, 50)]));
        assert_eq!(usual.unwrap(), [0.0; 4]);
        assert_eq!(model.means(&tokens(&[("b", 0.25, 2)])), [0.0, 0.25]);
    }
}
