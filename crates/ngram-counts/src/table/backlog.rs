//! Outer products put off until many with the same token can be added together.
//!
//! Phone 4-grams fill some 20 MB, and one lattice touches them all over. The rows of contexts that
//! end in one token fit the processor's cache.

use crate::sums::Weighted;

#[derive(Default)]
pub(super) struct Backlog {
    /// Indexed by token.
    pub queues: Vec<Queue>,
    pub waiting: usize,
    pub contexts: Vec<Weighted>,
    /// For each context, how it was last extended. A queue has one token, so this saves most lookups.
    pub extensions: Vec<Extension>,
}

/// A token, and the context that ends in it.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub token: u32,
    pub context: u32,
}

#[derive(Default)]
pub(super) struct Queue {
    /// For each product, its histories and then its next tokens.
    pub factors: Vec<Weighted>,
    /// One for each product.
    pub sizes: Vec<Sizes>,
}

/// How many of a queue's factors belong to one product.
pub(super) struct Sizes {
    pub histories: usize,
    pub next: usize,
}
