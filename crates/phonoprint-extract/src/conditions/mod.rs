//! The conditions that a background can be put into, and the measures of a side's own.

pub(crate) mod altered;
pub(crate) mod condition;
pub(crate) mod measures;
pub(crate) mod spec;
