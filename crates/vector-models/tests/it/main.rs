//! The models against slow, obvious versions.

mod kmeans;
mod plda;
