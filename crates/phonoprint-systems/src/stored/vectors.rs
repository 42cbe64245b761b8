//! The fitted steps from a side to its vector.

use std::sync::Arc;

use acoustic_models::{Cepstral, Durations, Mllr, Prosody, Traits};
use feature_norm::{Chain, Emphasis, Scaling};
use ngram_counts::Vocabulary;
use phonoprint_extract::View;
use serde::{Deserialize, Serialize};

/// The parts stand side by side, and then pass through the chain of transforms.
#[derive(Serialize, Deserialize)]
pub struct Vectoriser {
    pub parts: Vec<Part>,
    pub chain: Chain,
}

/// One feature set: its source's values, scaled, emphasised and multiplied by `factor`.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub source: Source,
    pub scaling: Scaling,
    pub emphasis: Option<Emphasis>,
    pub factor: f32,
}

/// What turns one view of a side into unscaled values.
#[derive(Serialize, Deserialize)]
pub struct Source {
    pub view: View,
    pub fitted: Fitted,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fitted {
    Ngrams(Arc<Vocabulary>),
    /// Sparse files fix no length, so columns past the background's last are dropped.
    Outside {
        columns: usize,
        is_fixed: bool,
    },
    Supervector(Arc<Cepstral>),
    Mllr(Arc<Mllr>),
    Prosody(Arc<Prosody>),
    Traits(Arc<Traits>),
    Durations(Arc<Durations>),
}
