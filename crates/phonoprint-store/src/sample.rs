//! A side with the pieces that it is rated in.

use phonoprint_corpus::Identity;
use phonoprint_extract::Side;

use crate::format::{EnrolledSide, SpeakerFile};

pub(crate) struct Sample {
    pub whole: Side,
    /// Its pieces, if it is too long to be calibrated whole.
    pub pieces: Vec<Side>,
}

impl Sample {
    /// What the calibration is given of it.
    pub fn rated(&self) -> &[Side] {
        if self.pieces.is_empty() {
            std::slice::from_ref(&self.whole)
        } else {
            &self.pieces
        }
    }
}

impl SpeakerFile {
    /// The sides as systems take them, each with the speaker's name and group.
    pub fn samples(&self) -> Vec<Sample> {
        let load = |side: &EnrolledSide| {
            let identity = Identity {
                id: side.name.clone(),
                speaker: self.name.clone(),
                group: self.group.clone(),
                session: None,
            };
            Sample {
                pieces: side
                    .pieces
                    .iter()
                    .map(|piece| piece.load(identity.clone()))
                    .collect(),
                whole: side.features.load(identity),
            }
        };
        self.sides.iter().map(load).collect()
    }
}
