//! The sizes past which counting is refused.

/// The highest n-gram order.
pub const MAX_ORDER: usize = 12;
/// Distinct n-grams in one [`Counter`](crate::Counter) of order 5 or less, at 8 bytes each: room for
/// every 5-gram of 40 phones.
pub const MAX_NGRAMS: usize = 200_000_000;
/// The same above order 5, and at any order for n-grams that share their prefix with few others,
/// as those of words do. These take more room and count up to 12 times.
pub const MAX_SPARSE_NGRAMS: usize = 1 << 26;
/// Both limits for the background of a [`VocabularyBuilder`](crate::VocabularyBuilder).
pub const MAX_BACKGROUND_NGRAMS: usize = 1 << 28;
/// Distinct token histories that are alive at one point of a lattice or one CTC frame.
pub const MAX_HISTORIES: usize = 1 << 22;
/// Histories followed in one lattice, beyond [`STEPS_PER_LINK`] for each link; or in one CTC frame.
pub const MAX_STEPS: usize = 1 << 27;
/// See [`MAX_STEPS`].
pub const STEPS_PER_LINK: usize = 1 << 12;
/// Links that the pause rules may add to a lattice, and tokens looked at across its `!NULL` links.
pub const MAX_EXPANSION: usize = 1 << 23;
