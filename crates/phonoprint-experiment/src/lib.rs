//! The experiment runner: from a config to scores, metrics and a report.
//!
//! An [`Experiment`] is a config with its manifest and protocol, checked against each other. It can
//! be run, audited for privacy, checked, exported, or extracted in shards, on Slurm too. A run or an
//! audit gives an [`Outcome`] in memory. Files reach the disk through [`Output`].

mod audit;
mod batch;
mod check;
mod conditions;
mod experiment;
mod export;
mod fitting;
mod init;
mod ledger;
mod lists;
mod outcome;
mod output;
mod outside_scores;
mod pool;
mod protocol;
mod provenance;
mod round_trials;
mod run;
mod score_log;
mod scoring;
mod side_finder;
mod slurm;

pub use check::Checked;
pub use experiment::{Experiment, Shard};
pub use export::{ExportSize, VectorFormat};
pub use init::{Corpus, Initialised, init};
pub use outcome::{Outcome, Score};
pub use output::Output;
pub use outside_scores::{Measured, ScoreFiles};
pub use slurm::{SlurmJob, Submitted, SubmittedArray};
