//! What a stream's tokens are counted in, which decides the keys that apply to it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenSource {
    Lattices,
    Strings,
    /// A CTC model's posteriors.
    Posteriors,
    /// The likelihoods of the phone loop's states.
    Likelihoods,
}
