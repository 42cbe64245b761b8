//! Where a side's material is, which part of each file is its own, and whether it was seen before.

pub(crate) mod archive;
pub(crate) mod folders;
pub(crate) mod hashes;
pub(crate) mod inputs;
pub(crate) mod locate;
pub(crate) mod pairing;
pub(crate) mod repeats;
pub(crate) mod select;
pub(crate) mod speaker;
