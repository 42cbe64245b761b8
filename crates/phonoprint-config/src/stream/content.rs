//! What a stream holds, which decides the keys and models that apply to it.

/// What a stream holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Lattices of phones or words.
    Lattices,
    /// Strings of tokens.
    Strings,
    /// A CTC model's posteriors.
    Posteriors,
    /// The likelihoods of the phone loop's states.
    Likelihoods,
    /// Cepstra summed by the phone loop's states.
    Traits,
    /// Vectors made elsewhere.
    Vectors,
    /// Cepstral frames.
    Cepstra,
    /// Cepstral frames with phone classes, for MLLR transforms.
    ClassedCepstra,
    /// Syllables with their prosody.
    Syllables,
    /// Another system's scores.
    Scores,
}

impl Content {
    /// Whether n-grams can be counted in it.
    pub fn has_tokens(self) -> bool {
        matches!(
            self,
            Self::Lattices | Self::Strings | Self::Posteriors | Self::Likelihoods
        )
    }

    /// Whether it holds cepstral frames.
    pub fn has_frames(self) -> bool {
        matches!(self, Self::Cepstra | Self::ClassedCepstra)
    }
}
