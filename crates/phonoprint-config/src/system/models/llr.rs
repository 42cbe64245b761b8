//! The keys of the n-gram likelihood ratio.

use phonoprint_extract::{NgramSpec, Streams};
use phonoprint_keys::{Result, Section, grid};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::Tunable;
use crate::system::stream_key::{Wanted, read_stream};

/// The usual value first. The steps narrow towards 0 for long enrolments, and towards 1 for short ones.
const ALPHAS: [f64; 9] = [0.8, 0.04, 0.1, 0.2, 0.4, 0.6, 0.9, 0.96, 0.99];

/// The likelihood ratio of a speaker's n-gram frequencies against the background's.
#[derive(Debug, Clone)]
pub struct LlrSpec {
    /// The stream's name.
    pub stream: String,
    /// The n-grams.
    pub ngrams: NgramSpec,
    /// The smoothing weight α. The speaker's model is (1 − α) times their own frequencies plus α times the
    /// background's.
    pub alpha: Tunable,
    /// Whether the score is the mean of both directions.
    pub symmetric: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AlphaKey {
    /// The smoothing weight α. The speaker's model is (1 − α) times their own frequencies plus α times the
    /// background's.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = "auto", "auto" = grid(&ALPHAS)))]
    pub alpha: Tunable,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct SymmetricKey {
    /// Also score the trial the other way round, with a model of the test side against the enrolment, and take the mean
    /// of the two scores.
    #[serde(default)]
    symmetric: bool,
}

impl ModelKeys for LlrSpec {
    type Keys = (AlphaKey, SymmetricKey);
    const IMPLIED_BY: &[&str] = &["alpha", "symmetric"];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let stream = read_stream(section, streams, Wanted::Tokens)?;
        Ok(Self {
            stream: stream.name.clone(),
            ngrams: NgramSpec::read(section, stream)?,
            alpha: section.read::<AlphaKey>()?.alpha,
            symmetric: section.read::<SymmetricKey>()?.symmetric,
        })
    }
}
