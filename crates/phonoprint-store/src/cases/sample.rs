//! A side with the pieces that it is rated in.

use phonoprint_corpus::Identity;
use phonoprint_extract::Side;

use crate::disk::format::EnrolledSide;

#[derive(Clone)]
pub(crate) struct Sample {
    pub whole: Side,
    /// Its pieces, if it is too long to be calibrated whole.
    pub pieces: Vec<Side>,
}

impl Sample {
    /// A side that a store holds, under an `identity`.
    pub fn of_stored(side: &EnrolledSide, identity: &Identity) -> Self {
        let renamed = |side: &Side| side.renamed(identity.clone());
        Self {
            whole: renamed(&side.features),
            pieces: side.pieces.iter().map(renamed).collect(),
        }
    }

    /// The form in which a store holds it.
    pub fn to_stored(&self) -> EnrolledSide {
        EnrolledSide {
            name: self.whole.id.clone(),
            features: self.whole.clone(),
            pieces: self.pieces.clone(),
        }
    }

    /// What the calibration is given of it.
    pub fn rated(&self) -> &[Side] {
        if self.pieces.is_empty() {
            std::slice::from_ref(&self.whole)
        } else {
            &self.pieces
        }
    }
}
