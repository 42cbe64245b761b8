//! The experiment runner: from a config to scores, metrics and a report.
//!
//! An [`Experiment`] is a config together with its manifest and protocol, checked against each other.
//! It can be run, checked, extracted in shards, or exported. Its files reach the disk through [`Output`].

mod check;
mod error;
mod experiment;
mod export;
mod init;
mod lists;
mod output;
mod provenance;
mod results;
mod rounds;
mod run;

pub use error::{Error, Result};
pub use experiment::{Experiment, Shard};
pub use export::VectorFormat;
pub use init::{Initialised, init};
pub use output::{Output, finish_writing};
pub use provenance::NO_SESSIONS;
pub use run::Outcome;
