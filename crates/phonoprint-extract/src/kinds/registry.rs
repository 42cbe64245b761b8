//! The list of the kinds of evidence and of their encoders. The names on the left are part of the
//! store's format.

use super::dispatch::{encoders, kinds};
use crate::Counting;

encoders! {
    Counts(counting: Counting) => ngram_counts::Counts,
    Tokens => super::durations::TokenStrings,
    Vector => crate::reading::segment::SparseVector,
    Frames => speech_features::SideFrames,
    Syllables => speech_features::SideSyllables,
    Traits => speech_features::SideTraits,
    Voice(detail: super::voice::Detail) => super::voice::Embedding,
}

kinds! {
    Ngrams => ngram_counts::Vocabulary,
    Durations => acoustic_models::Durations,
    Outside => super::outside::OutsideColumns,
    Traits => acoustic_models::Traits,
    Supervector => acoustic_models::Cepstral,
    Mllr => acoustic_models::Mllr,
    Prosody => acoustic_models::Prosody,
    Voice => super::voice::Voice,
}
