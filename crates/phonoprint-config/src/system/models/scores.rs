//! Another system's scores, which have no keys of their own.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section};

use super::model_keys::ModelKeys;
use crate::system::stream_key::{Wanted, read_stream};

/// Another system's scores, looked up by name.
#[derive(Debug, Clone)]
pub struct ScoresSpec {
    /// The name of the stream that holds them.
    pub stream: String,
}

impl ModelKeys for ScoresSpec {
    type Keys = ();

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        let stream = read_stream(section, streams, Wanted::Scores)?.name.clone();
        Ok(Self { stream })
    }
}
