//! From the inputs of many sides to their features.

pub(crate) mod extractor;
mod held;
pub(crate) mod side;
pub(crate) mod side_job;
pub(crate) mod source;
pub(crate) mod view;
pub(crate) mod workspace;
