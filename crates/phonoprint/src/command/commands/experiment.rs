//! `check`, `run` and `privacy`.

use std::path::{Path, PathBuf, absolute};

use anyhow::Result;
use clap::Args;
use phonoprint_experiment::{Experiment, Outcome, Shard, SlurmJob};
use phonoprint_report::printable;

use crate::CacheLimit;
use crate::command::options::{CacheArgs, ConfigArgs};
use crate::command::terminal::{self, print};

/// Check that a config and all the files that it names can be used, without running it
///
/// Use this before a long run, to find missing or damaged files and mistakes in the config.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "Example:\n  phonoprint check experiment.toml --set corpus.root=/data")]
pub struct Check {
    #[command(flatten)]
    config: ConfigArgs,
}

impl Check {
    pub fn run(self) -> Result<()> {
        print(crate::check(&self.config.read()?, &terminal::workspace())?)
    }
}

/// Run an experiment, and write its error rates, scores, plots and report
///
/// Each system in the config is tested on the corpus's speakers. Unless the config gives a trial list,
/// the speakers are divided into folds, and each fold is tested with a system that was trained on the
/// others.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint run configs/sample.toml
  phonoprint run experiment.toml --out results/c3 --set systems.svm.c=3
  phonoprint run experiment.toml --slurm --shards 100 --partition cpu --sbatch=--mem=4G")]
pub struct Run {
    #[command(flatten)]
    config: ConfigArgs,
    /// The folder for the results [default: results/NAME, where NAME is the config's]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheArgs,
    /// Decode and count only part I of N of the corpus, into the cache. Run every part with any scheduler, and then run
    /// once without this option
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

impl Run {
    pub fn run(self, program: &Path) -> Result<()> {
        let config = self.config.read()?;
        let experiment = Experiment::new(&config)?;
        let out = self.out.unwrap_or(Path::new("results").join(&config.name));
        if self.slurm.slurm {
            let cache = self.cache.folder.cache()?;
            let job = self.slurm.job(program, &out, cache.folder())?;
            return submit(&job, &experiment);
        }
        if let Some(shard) = self.shard {
            // The cache is how shards hand their work over, so they must not remove each other's.
            let cache = self.cache.folder.cache_limited_to(CacheLimit::NONE)?;
            let sides =
                experiment.extract_shard(shard, &terminal::workspace().with_cache(cache))?;
            return print(format!("{sides} sides are in the cache\n"));
        }
        experiment.check_output(&out, false)?;
        let workspace = self.cache.workspace()?;
        publish(&experiment.run(&workspace)?, &out, &self.cache)
    }
}

/// Measure how well speakers can still be recognised after their speech is anonymised
///
/// The audit attacks the anonymised speech with each system in the config. It reports how much identity
/// is left, in which kinds of evidence, and for which speakers.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  phonoprint init recordings --anonymised anonymised --out audit
  phonoprint privacy audit/experiment.toml")]
pub struct Privacy {
    #[command(flatten)]
    config: ConfigArgs,
    /// The folder for the results [default: results/NAME-privacy, where NAME is the config's]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheArgs,
}

impl Privacy {
    pub fn run(self) -> Result<()> {
        let config = self.config.read()?;
        let experiment = Experiment::new(&config)?;
        let usual = Path::new("results").join(format!("{}-privacy", config.name));
        let out = self.out.unwrap_or(usual);
        experiment.check_output(&out, true)?;
        let workspace = self.cache.workspace()?;
        publish(&experiment.audit(&workspace)?, &out, &self.cache)
    }
}

fn publish(outcome: &Outcome, out: &Path, cache: &CacheArgs) -> Result<()> {
    outcome.write(out)?;
    cache.trim();
    tracing::info!("results are in {}", out.display());
    if outcome.results().next().is_some() {
        print(outcome.table())?;
    }
    for note in outcome.notes() {
        print(printable(note) + "\n")?;
    }
    Ok(())
}

impl SlurmArgs {
    fn job(self, program: &Path, out: &Path, cache: &Path) -> Result<SlurmJob> {
        let partition = self.partition.map(|name| format!("--partition={name}"));
        Ok(SlurmJob {
            program: program.into(),
            cache: absolute(cache)?,
            out: absolute(out)?,
            shards: self.shards.into(),
            options: partition.into_iter().chain(self.sbatch).collect(),
            throttle: self.throttle,
            waits: self.wait,
        })
    }
}

fn submit(job: &SlurmJob, experiment: &Experiment) -> Result<()> {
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
        "job {id}: finishes the experiment, or names failed shards, in {log}\n"
    ))
}
