//! The keys of the cosine model.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::system::transforms::Transform;
use crate::system::vectors::VectorSpec;

/// The cosine between the test's vector and the mean of the enrolment's.
#[derive(Debug, Clone)]
pub struct CosineSpec {
    /// How sides become vectors.
    pub vectors: VectorSpec,
    /// The dimensions in which topics are compared, or 0 if they are not.
    pub topic: usize,
}

#[derive(Deserialize, JsonSchema)]
pub(in crate::system) struct TopicKey {
    /// For words: subtract the part of the score that a [shared topic](methods.md#topic) would explain. The value is
    /// the number of dimensions in which topics are compared. With 0, nothing is subtracted.
    #[serde(default)]
    #[schemars(range(max = 10_000))]
    topic: usize,
}

impl ModelKeys for CosineSpec {
    type Keys = TopicKey;

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let vectors = VectorSpec::read(section, streams, &[Transform::Centre])?;
        let mut topic = 0;
        if streams[&vectors.parts[0].stream].tokens.has_words {
            topic = section.read::<TopicKey>()?.topic;
        }
        Ok(Self { vectors, topic })
    }
}
