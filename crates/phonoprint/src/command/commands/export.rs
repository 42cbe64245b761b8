//! `export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use phonoprint_experiment::{Experiment, VectorFormat};

use crate::command::options::{CacheArgs, ConfigArgs};
use crate::command::terminal::print;

/// Write a system's feature vectors, or a list of trials for another program to score
///
/// By default this writes one vector for each side (one speaker's part of one recording). With --trials
/// it writes the trials that another program must score before its scores can be fused with this
/// config's systems.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint export experiment.toml --system svm --format npy --exclude-fold 1 --out vectors
  phonoprint export fusion.toml --trials --out lists")]
pub struct Export {
    #[command(flatten)]
    config: ConfigArgs,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which of the config's systems to use; for vectors it is needed if there are several
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// Write enrolment.tsv and trials.tsv instead of vectors. They include the trials among background speakers, from
    /// which a fusion is learned
    #[arg(long, conflicts_with_all = ["format", "exclude_fold"])]
    trials: bool,
    /// The vectors' format; sides.tsv and columns.tsv name their rows and columns
    #[arg(long, value_enum, default_value_t = Format::Svmlight)]
    format: Format,
    /// Fit the vocabulary and the scaling without this fold's speakers, so that they can be tested fairly
    #[arg(long, value_name = "FOLD")]
    exclude_fold: Option<String>,
    #[command(flatten)]
    cache: CacheArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svmlight,
    Npy,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let config = self.config.read()?;
        let experiment = Experiment::new(&config)?;
        let (system, folder) = (self.system.as_deref(), self.out.display());
        if self.trials {
            let trials = experiment.export_trials(system, &self.out)?;
            return print(format!("wrote {trials} trials to {folder}\n"));
        }
        let format = match self.format {
            Format::Svmlight => VectorFormat::Svmlight,
            Format::Npy => VectorFormat::Npy,
        };
        let (fold, workspace) = (self.exclude_fold.as_deref(), self.cache.workspace()?);
        let size = experiment.export_vectors(system, fold, format, &self.out, &workspace)?;
        let (rows, dimensions) = (size.rows, size.dimensions);
        print(format!(
            "wrote {rows} vectors of {dimensions} dimensions to {folder}\n"
        ))
    }
}
