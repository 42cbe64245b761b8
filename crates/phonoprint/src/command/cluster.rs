//! The options with which `run`, `privacy` and `train` spread their decoding and counting over a cluster.

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};

use anyhow::Result;
use clap::Args;
use phonoprint_experiment::{Experiment, Shard, SlurmJob};

use crate::command::options::CacheArgs;
use crate::command::terminal::{self, print};
use crate::{CacheLimit, Workspace};

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// Decode and count only part I of N of the corpus, into the cache. Run every part with any scheduler, and then run
    /// once without this option
    #[arg(long, value_name = "I/N", conflicts_with_all = ["no_cache", "slurm"])]
    pub shard: Option<Shard>,
    /// Submit decoding and counting as a Slurm job array, and a job that does the rest
    #[arg(long, conflicts_with = "no_cache")]
    pub slurm: bool,
    /// The number of jobs in the array
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = clap::value_parser!(u16).range(1..))]
    shards: u16,
    /// The most jobs of the array that may run at once
    #[arg(long, value_name = "N", requires = "slurm")]
    throttle: Option<std::num::NonZeroUsize>,
    /// The Slurm partition
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,
    /// An option for sbatch, as in --sbatch=--time=2:00:00; may be repeated
    #[arg(
        long,
        value_name = "OPTION",
        requires = "slurm",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
    /// Wait for the jobs, and print the result
    #[arg(long, requires = "slurm")]
    wait: bool,
}

/// The command that a cluster's jobs run.
pub struct Work<'a> {
    pub program: &'a Path,
    pub command: &'static str,
    /// Its options, apart from its config, cache and `out`. Any paths in them are absolute.
    pub arguments: Vec<OsString>,
    pub out: &'a Path,
    pub logs: PathBuf,
}

/// A folder for logs beside a folder `out` that must not be made yet.
pub fn beside(out: &Path) -> Result<PathBuf> {
    let mut name = PathBuf::from_iter(absolute(out)?.components()).into_os_string();
    name.push("-slurm");
    Ok(name.into())
}

/// Runs one shard's `extract`, which returns its number of sides.
pub fn run_shard(
    cache: &CacheArgs,
    extract: impl FnOnce(&Workspace) -> crate::Result<usize>,
) -> Result<()> {
    // The cache is how shards hand their work over, so they must not remove each other's.
    let cache = cache.folder.cache_limited_to(CacheLimit::NONE)?;
    let sides = extract(&terminal::workspace().with_cache(cache))?;
    print(format!("{sides} sides are in the cache\n"))
}

impl ClusterArgs {
    pub fn submit(self, work: Work, cache: &CacheArgs, experiment: &Experiment) -> Result<()> {
        let partition = self.partition.map(|name| format!("--partition={name}"));
        let job = SlurmJob {
            program: work.program.into(),
            command: work.command,
            arguments: work.arguments,
            logs: absolute(work.logs)?,
            cache: absolute(cache.folder.cache()?.folder())?,
            out: absolute(work.out)?,
            shards: self.shards.into(),
            options: partition.into_iter().chain(self.sbatch).collect(),
            throttle: self.throttle,
            waits: self.wait,
        };
        let submitted = job.submit(experiment)?;
        if job.waits {
            return print(std::fs::read_to_string(&submitted.log)?);
        }
        if submitted.was_queued {
            print("this experiment is in the queue already, so nothing was submitted\n")?;
        }
        for array in &submitted.arrays {
            let (id, shards, all) = (&array.id, &array.shards, job.shards);
            print(format!("job {id}: shards {shards:?} of {all}\n"))?;
        }
        let (id, log) = (&submitted.last, submitted.log.display());
        print(format!(
            "job {id}: does the rest, or names failed shards, in {log}\n"
        ))
    }
}
