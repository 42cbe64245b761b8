//! The keys of the decision tree.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::system::stream_key::{Wanted, read_stream};

/// A binary decision tree over each utterance's 1-best tokens.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct TreeSpec {
    /// The stream's name.
    #[serde(skip)]
    pub stream: String,
    /// How many preceding tokens the decision tree's questions may ask about.
    #[schemars(range(min = 1, max = 8), extend("default" = 3))]
    pub history: usize,
    /// The smallest number of background tokens that a leaf of the tree may hold.
    #[schemars(range(min = 1), extend("default" = 1000))]
    pub min_leaf: usize,
    /// How many of the most frequent tokens are told apart. The rest count as one.
    #[schemars(range(min = 1, max = 500), extend("default" = 100))]
    pub alphabet: usize,
    /// The relevance factor. With this many tokens, a speaker's own data weighs as much as the background.
    #[schemars(range(max = 1e9), extend("exclusiveMinimum" = 0, "default" = 300))]
    pub relevance: f64,
}

impl ModelKeys for TreeSpec {
    type Keys = Self;
    const IMPLIED_BY: &[&str] = &["history", "min_leaf", "alphabet"];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        Ok(Self {
            stream: read_stream(section, streams, Wanted::Tokens)?.name.clone(),
            ..section.read()?
        })
    }
}
