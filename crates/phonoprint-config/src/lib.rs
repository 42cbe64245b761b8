//! An experiment's TOML file, read into checked streams and systems.
//!
//! [`Config::read`] applies overrides, expands sweeps and reports a bad key with its line. The
//! [`schema`] and the [`reference`](reference()) page are made from the same declarations of keys.

mod config;
mod document;
mod protocol;
mod reference;

pub use config::{Config, Corpus};
pub use document::Error;
pub use protocol::{Design, Protocol};
pub use reference::{reference, schema};
