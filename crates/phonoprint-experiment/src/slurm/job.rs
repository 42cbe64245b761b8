//! What is to be submitted, and what was.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// How to run an experiment on a cluster. The paths are absolute, and the same on every node.
pub struct SlurmJob {
    /// The `phonoprint` program.
    pub program: PathBuf,
    /// Its command, such as `run`, which takes a config, `--cache`, `--shard` and `--out`.
    pub command: &'static str,
    /// That command's other options.
    pub arguments: Vec<OsString>,
    /// The folder under which the jobs' logs and markers go.
    pub logs: PathBuf,
    /// The shared cache.
    pub cache: PathBuf,
    /// Where the results go.
    pub out: PathBuf,
    /// The number of shards.
    pub shards: usize,
    /// The most shards that may run at once.
    pub throttle: Option<NonZeroUsize>,
    /// Options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
    /// Whether to return only when the last job has ended.
    pub waits: bool,
}

/// What is in the queue for an experiment.
pub struct Submitted {
    /// The arrays that were submitted now.
    pub arrays: Vec<SubmittedArray>,
    /// The id of the job that does the rest of the work.
    pub last: String,
    /// Whether that job was in the queue already, so that nothing was submitted.
    pub was_queued: bool,
    /// That job's log, which ends with the result table.
    pub log: PathBuf,
}

/// One job array.
pub struct SubmittedArray {
    /// Its job id.
    pub id: String,
    /// The shards that it runs.
    pub shards: Vec<usize>,
}
