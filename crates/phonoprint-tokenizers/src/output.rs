//! What recognisers return. Times inside a piece count from the piece's own start.

use serde::{Deserialize, Serialize};

/// The label of a pause or noise among PocketSphinx's timed phones.
pub const SILENCE: &str = "SIL";

/// What was recognised in one unbroken stretch of a clip.
///
/// Add [`offset`](Self::offset) to any time inside it, those in the lattice and CTM included, to
/// get a time in the recording. A piece without speech has no lattice and may have no tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DecodedPiece {
    /// Where it starts, in seconds from the start of the recording.
    pub offset: f64,
    /// Its length in seconds.
    pub duration: f64,
    /// A lattice in HTK's SLF, as the recogniser wrote it.
    #[serde(with = "serde_bytes")]
    pub slf: Option<Vec<u8>>,
    /// The 1-best tokens in order of time.
    pub tokens: Option<Vec<TimedToken>>,
    /// CTM, as a command wrote it.
    #[serde(with = "serde_bytes")]
    pub ctm: Option<Vec<u8>>,
    /// The output of a CTC model.
    pub posteriors: Option<Posteriors>,
}

impl DecodedPiece {
    /// The times of `piece`, with nothing recognised yet.
    pub(crate) fn of(piece: &phonoprint_audio::Piece) -> Self {
        Self {
            offset: piece.offset,
            duration: piece.duration(),
            ..Self::default()
        }
    }
}

/// A phone, letter or word with its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedToken {
    /// The token.
    pub label: String,
    /// Where it starts, in seconds from the start of its piece.
    pub start: f64,
    /// Where it ends, in seconds from the start of its piece.
    pub end: f64,
}

/// A CTC model's distribution over tokens at each frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posteriors {
    /// Natural logs of the probabilities, frames by tokens, a frame's values together.
    pub log_probs: Vec<f32>,
    /// The label of each column. Special tokens such as `<s>` and `<unk>` have no column: their
    /// probability is added to the blank's.
    pub tokens: Vec<String>,
    /// The blank's column.
    pub blank: usize,
    /// Seconds from one frame to the next.
    pub frame_shift: f64,
}

impl Posteriors {
    /// The likeliest token of each frame, with repeats merged and blanks dropped.
    pub fn best_path(&self) -> Vec<TimedToken> {
        let likeliest = |frame: &[f32]| {
            (0..frame.len())
                .rev()
                .max_by(|&a, &b| frame[a].total_cmp(&frame[b]))
        };
        let frames = self.log_probs.chunks_exact(self.tokens.len().max(1));
        let columns: Vec<usize> = frames.filter_map(likeliest).collect();
        let mut tokens = Vec::new();
        let mut frame = 0;
        for run in columns.chunk_by(|a, b| a == b) {
            let start = frame as f64 * self.frame_shift;
            frame += run.len();
            if run[0] != self.blank {
                let end = frame as f64 * self.frame_shift;
                tokens.push(TimedToken {
                    label: self.tokens[run[0]].clone(),
                    start,
                    end,
                });
            }
        }
        tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn best_path_merges_repeats_but_not_across_a_blank() {
        let frames = [1, 1, 0, 1, 2, 0];
        let log_probs = frames
            .iter()
            .flat_map(|&best| (0..3).map(move |c| if c == best { -0.1 } else { -3.0 }));
        let posteriors = Posteriors {
            log_probs: log_probs.collect(),
            tokens: ["_", "a", "b"].map(String::from).into(),
            blank: 0,
            frame_shift: 0.5,
        };
        let path = posteriors.best_path();
        let path: Vec<_> = path
            .iter()
            .map(|t| (t.label.as_str(), t.start, t.end))
            .collect();
        assert_eq!(path, [("a", 0.0, 1.0), ("a", 1.5, 2.0), ("b", 2.0, 2.5)]);
    }
}
