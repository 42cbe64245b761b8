//! How long a speaker's phones and pauses last.

mod encoder;

use std::sync::Arc;

use acoustic_models::{Durations, PhoneDuration};
use ngram_counts::{PAUSE, Row};
use phonoprint_keys::{Result as KeyResult, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::kind::{Background, Kind, Trial, dense_row};
use crate::{Aspect, Error, Item, Rates, Result, StreamSpec};

pub use self::encoder::{TimedLabel, TokenStrings, Utterance};

/// A shorter gap between two tokens comes of rounding their times.
const LEAST_PAUSE_SECONDS: f64 = 0.015;

#[derive(Deserialize, JsonSchema)]
pub struct DurationsKey {
    /// Take [how long each phone lasts](recipes.md#durations) in place of n-grams.
    phone_durations: Option<bool>,
}

impl Kind for Durations {
    type Encoder = TokenStrings;
    type Settings = ();
    type StreamKeys = ();
    type SystemKeys = DurationsKey;

    const NAME: &str = "Durations";
    const FEATURES: Option<&str> = None;
    const SCALING: &str = "none";

    fn is_asked_for(system: &mut Section) -> KeyResult<bool> {
        Ok(system.read::<DurationsKey>()?.phone_durations == Some(true))
    }

    fn read_system(system: &mut Section, stream: &StreamSpec) -> KeyResult<()> {
        if !stream.has_tokens() || !stream.tokens.rules.duration_bins.is_empty() {
            let problem = "must hold tokens without duration tags, for their durations to be \
                           measured; name a stream of audio, lattices or timed phones";
            return Err(system.error("stream", problem));
        }
        Ok(())
    }

    fn fit((): &(), background: &Background<TokenStrings>) -> Result<Self> {
        Self::fit(background.map(durations))
    }

    fn columns(&self) -> usize {
        self.dimension()
    }

    fn row(&self, strings: &TokenStrings) -> Result<Row> {
        Ok(dense_row(self.vector(&durations(strings)?)?))
    }

    /// An item for each phone, whose rates are mean durations in seconds.
    fn explain(
        &self,
        trial: &Trial<TokenStrings>,
        contributions: &[f64],
    ) -> Result<Option<Vec<Item>>> {
        let means = |sides: &[Arc<TokenStrings>]| -> Result<Vec<f64>> {
            let each = sides.iter().map(|side| durations(side));
            Ok(self.means(&each.collect::<Result<Vec<_>>>()?.concat()))
        };
        let (speaker, test) = (
            means(&trial.known)?,
            means(std::slice::from_ref(&trial.test))?,
        );
        let by_phone = contributions.chunks(contributions.len() / self.phones().len());
        let items = by_phone.enumerate().map(|(at, own)| {
            let rates = Rates {
                test: test[at],
                speaker: speaker[at],
                background: self.background_means()[at],
            };
            Item::single(
                &Aspect::DURATION,
                &self.phones()[at],
                own.iter().sum(),
                rates,
            )
        });
        Ok(Some(items.collect()))
    }
}

/// The tokens and the gaps between them. Those at an utterance's ends are left out, since they last
/// as long as whoever cut the recording chose.
fn durations(strings: &TokenStrings) -> Result<Vec<PhoneDuration>> {
    let (mut all, mut has_times) = (Vec::new(), false);
    for utterance in &strings.0 {
        has_times |= utterance.tokens.iter().any(|token| token.time.is_some());
        for (index, pair) in utterance.tokens.windows(2).enumerate() {
            let (Some(own), Some(next)) = (pair[0].time, pair[1].time) else {
                continue;
            };
            if index > 0 && own.end > own.start {
                all.push(PhoneDuration {
                    phone: pair[0].label.to_string(),
                    seconds: own.end - own.start,
                });
            }
            if next.start - own.end >= LEAST_PAUSE_SECONDS {
                all.push(PhoneDuration {
                    phone: PAUSE.into(),
                    seconds: next.start - own.end,
                });
            }
        }
    }
    if !has_times {
        return Err(Error::system(
            "it has no times, so it has no durations; give audio, lattices or timed phones",
        ));
    }
    Ok(all)
}
