//! The ways of scoring a trial. Each has a file here, a record in `stored` and a line in `plan.rs`.

pub(crate) mod cosine;
mod gmm;
mod llr;
pub(crate) mod outside;
mod plda;
mod pronunciation;
pub(crate) mod svm;
pub(crate) mod topic;
mod tree;
