//! `check` and `run`.

use std::path::{Path, PathBuf, absolute};

use anyhow::Result;
use clap::Args;
use phonoprint_cache::Digest;
use phonoprint_cluster::Job;
use phonoprint_experiment::{Experiment, Shard};
use phonoprint_extract::Workspace;
use phonoprint_report::printable;

use crate::options::{CacheArgs, ConfigArgs};
use crate::terminal::{Bars, print};

/// Check a config, its lists and every file, without computing
#[derive(Args)]
#[command(after_help = "Example:\n  phonoprint check experiment.toml --set corpus.root=/data")]
pub struct Check {
    #[command(flatten)]
    config: ConfigArgs,
}

impl Check {
    pub fn run(self) -> Result<()> {
        print(
            self.config
                .experiment()?
                .check(&Workspace::new(None, Bars))?,
        )
    }
}

/// Run an experiment: error rates, scores, plots and a report
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint run configs/sample.toml
  phonoprint run experiment.toml --out results/c3 --set systems.svm.c=3
  phonoprint run experiment.toml --slurm --shards 100 --partition cpu --sbatch=--mem=4G")]
pub struct Run {
    #[command(flatten)]
    config: ConfigArgs,
    /// The results' folder [default: results/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheArgs,
    /// Only decode and count share I of N into the cache, for any scheduler
    #[arg(long, value_name = "I/N", conflicts_with_all = ["no_cache", "slurm"], help_heading = "Cluster")]
    shard: Option<Shard>,
    #[command(flatten)]
    slurm: SlurmArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
struct SlurmArgs {
    /// Submit decoding and counting as a Slurm job array, and a job that finishes the experiment
    #[arg(long, conflicts_with = "no_cache")]
    slurm: bool,
    /// The number of jobs in the array
    #[arg(long, value_name = "N", default_value_t = 16, requires = "slurm", value_parser = clap::value_parser!(u16).range(1..))]
    shards: u16,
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

impl Run {
    pub fn run(self) -> Result<()> {
        let experiment = self.config.experiment()?;
        let out = self
            .out
            .unwrap_or_else(|| Path::new("results").join(&experiment.config.name));
        if self.slurm.slurm {
            return self
                .slurm
                .submit(&experiment, &out, self.cache.folder.cache()?.folder());
        }
        let workspace = self.cache.workspace()?;
        if let Some(shard) = self.shard {
            return print(format_args!(
                "{} sides are in the cache\n",
                experiment.extract_shard(shard, &workspace)?
            ));
        }
        let outcome = experiment.run(&out, &workspace)?;
        tracing::info!("results are in {}", out.display());
        if outcome.report.results().next().is_some() {
            print(outcome.report.table())?;
        }
        outcome
            .notes
            .iter()
            .try_for_each(|note| print(format_args!("{}\n", printable(note))))
    }
}

impl SlurmArgs {
    fn submit(self, experiment: &Experiment, out: &Path, cache: &Path) -> Result<()> {
        experiment.check_before_run(out)?;
        let (out, cache, config) = (absolute(out)?, absolute(cache)?, &experiment.config);
        let identity = Digest::of(&config.filled).and(format!(
            "{:?} {cache:?} {}",
            experiment.manifest.sides, self.shards
        ));
        let job = Job {
            program: std::env::current_exe()?,
            name: config.name.clone(),
            config: config.filled.clone(),
            folder: out.join("slurm").join(format!("{:016x}", identity.short())),
            cache,
            out,
            shards: self.shards.into(),
            options: self
                .partition
                .map(|name| format!("--partition={name}"))
                .into_iter()
                .chain(self.sbatch)
                .collect(),
        };
        let submitted = job.submit(self.wait)?;
        if self.wait {
            return print(std::fs::read_to_string(&submitted.log)?);
        }
        if let Some((id, shards)) = &submitted.array {
            print(format_args!(
                "job {id}: shards {shards:?} of {}\n",
                job.shards
            ))?;
        }
        print(format_args!(
            "job {}: finishes the experiment, or names failed shards, in {}\n",
            submitted.last,
            submitted.log.display()
        ))
    }
}
