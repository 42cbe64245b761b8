//! `export`.

use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::{Args, ValueEnum};
use phonoprint_experiment::VectorFormat;

use crate::options::{CacheArgs, ConfigArgs};
use crate::terminal::print;

/// Write a system's vectors, or the trials that another system must score for fusion
#[derive(Args)]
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
    /// The system; for vectors it is needed if the config has several
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// Write enrolment.tsv and trials.tsv, with the trials inside the background too
    #[arg(long, conflicts_with_all = ["format", "exclude_fold"])]
    trials: bool,
    /// The vectors' format; sides.tsv and columns.tsv name their rows and columns
    #[arg(long, value_enum, default_value_t = Format::Svmlight)]
    format: Format,
    /// Fit the vocabulary and scaling without this fold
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
        let experiment = self.config.experiment()?;
        let chosen = || {
            experiment
                .config
                .system(self.system.as_deref())
                .map_err(Error::msg)
        };
        let folder = self.out.display();
        if self.trials {
            let plans = if self.system.is_some() {
                vec![chosen()?]
            } else {
                experiment.config.systems.iter().collect()
            };
            return print(format_args!(
                "wrote {} trials to {folder}\n",
                experiment.export_trials(&plans, &self.out)?
            ));
        }
        let format = match self.format {
            Format::Svmlight => VectorFormat::Svmlight,
            Format::Npy => VectorFormat::Npy,
        };
        let (rows, columns) = experiment.export_vectors(
            chosen()?,
            self.exclude_fold.as_deref(),
            format,
            &self.out,
            &self.cache.workspace()?,
        )?;
        print(format_args!(
            "wrote {rows} vectors of {columns} dimensions to {folder}\n"
        ))
    }
}
