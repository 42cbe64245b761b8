//! The sizes past which work is refused.

/// Frames in one utterance: five minutes at the usual rate. Cut longer audio at pauses.
pub const MAX_FRAMES: usize = 30_100;
/// Possible n-grams of the highest order: room for every 4-gram of 43 phones.
pub const MAX_NGRAMS: usize = 1 << 22;
/// Phones in a model.
pub const MAX_PHONES: usize = 512;
/// Emitting states in a phone.
pub const MAX_STATES: usize = 8;
