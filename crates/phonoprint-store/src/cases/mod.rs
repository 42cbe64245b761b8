//! Judging a case: from its material to a verdict or a ranking.

pub(crate) mod casework;
pub(crate) mod compared;
pub(crate) mod examined;
pub(crate) mod finding;
pub(crate) mod grounds;
pub(crate) mod grouping;
pub(crate) mod identification;
pub(crate) mod linking;
pub(crate) mod material;
pub(crate) mod one_speaker;
pub(crate) mod rating;
pub(crate) mod sample;
pub(crate) mod scoring;
pub(crate) mod search;
pub(crate) mod second_voice;
pub(crate) mod verdict;
