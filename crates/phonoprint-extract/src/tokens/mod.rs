//! Counting, spelling and finding the tokens of segments.

pub(crate) mod count_files;
pub(crate) mod counting;
pub(crate) mod english;
pub(crate) mod loop_counts;
pub(crate) mod occurrences;
pub(crate) mod prose;
pub(crate) mod unit;
