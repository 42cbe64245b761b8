//! The cosine model, which has no keys of its own.

use super::model_keys::ModelKeys;
use crate::stream::Streams;
use crate::system::transforms::Transform;
use crate::system::vectors::VectorSpec;
use crate::table::{Result, Section};

/// The cosine between the test's vector and the mean of the enrolment's.
#[derive(Debug, Clone)]
pub struct CosineSpec(pub VectorSpec);

impl ModelKeys for CosineSpec {
    type Keys = ();

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        VectorSpec::read(section, streams, &[Transform::Centre]).map(Self)
    }
}
