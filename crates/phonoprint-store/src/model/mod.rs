//! A store's first layer: how files are read, and the system that was fitted on them.

pub(crate) mod commands;
pub(crate) mod layer;
