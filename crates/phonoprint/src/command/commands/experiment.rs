//! `check`, `run` and `privacy`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use phonoprint_experiment::{Experiment, Outcome};
use phonoprint_report::printable;

use crate::command::cluster::{ClusterArgs, Work, beside, run_shard};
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
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Run {
    pub fn run(self, program: &Path) -> Result<()> {
        let config = self.config.read()?;
        let experiment = Experiment::new(&config)?;
        let out = self.out.unwrap_or(Path::new("results").join(&config.name));
        if let Some(shard) = self.cluster.shard {
            return run_shard(&self.cache, |workspace| {
                experiment.extract_shard(shard, workspace)
            });
        }
        experiment.check_output(&out, false)?;
        if self.cluster.slurm {
            experiment.check_quickly()?;
            return self
                .cluster
                .submit(work(program, "run", &out), &self.cache, &experiment);
        }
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
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Privacy {
    pub fn run(self, program: &Path) -> Result<()> {
        let config = self.config.read()?;
        let experiment = Experiment::new(&config)?;
        let usual = Path::new("results").join(format!("{}-privacy", config.name));
        let out = self.out.unwrap_or(usual);
        if let Some(shard) = self.cluster.shard {
            return run_shard(&self.cache, |workspace| {
                experiment.extract_shard_of_audit(shard, workspace)
            });
        }
        experiment.check_output(&out, true)?;
        if self.cluster.slurm {
            experiment.check_audit_quickly()?;
            // The audit's own folder is made for its owner alone, once it has results.
            let work = Work {
                logs: beside(&out)?,
                ..work(program, "privacy", &out)
            };
            return self.cluster.submit(work, &self.cache, &experiment);
        }
        let workspace = self.cache.workspace()?;
        publish(&experiment.audit(&workspace)?, &out, &self.cache)
    }
}

fn work<'a>(program: &'a Path, command: &'static str, out: &'a Path) -> Work<'a> {
    Work {
        program,
        command,
        arguments: Vec::new(),
        out,
        logs: out.join("slurm"),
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
