//! A side with the pieces that it is rated in.

use phonoprint_extract::Side;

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
