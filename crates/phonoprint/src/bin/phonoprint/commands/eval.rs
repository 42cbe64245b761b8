//! `eval`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use phonoprint::Costs;
use phonoprint_corpus::{DataFile, read_labelled_scores};
use phonoprint_experiment::Output;
use phonoprint_report::{Provenance, Report, ScoredTrials};

use crate::options::CostArgs;
use crate::terminal::{print, print_json};

/// Measure any system's scores: EER, detection costs and Cllr
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint eval results/sample/scores/svm-lattice.1.tsv
  phonoprint eval scores.txt --key trials.txt --p-target 0.05 --c-miss 1 --out plots")]
pub struct Eval {
    /// The score file; - is standard input
    #[arg(default_value = "-")]
    scores: PathBuf,
    /// The labels, joined to the scores by name
    #[arg(long)]
    key: Option<PathBuf>,
    /// The score column's name or number, where there are several
    #[arg(long)]
    column: Option<String>,
    /// The scores are natural-log likelihood ratios
    #[arg(long)]
    calibrated: bool,
    /// Also write a report and plots into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    costs: CostArgs,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let mut report = Report::new(self.costs.or(Costs::default())?);
        let key = self.key.as_ref().map(DataFile::at);
        let read = read_labelled_scores(&self.scores, key, self.column.as_deref())?;
        let name = self
            .scores
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let trials = ScoredTrials {
            calibrated: self.calibrated,
            ..ScoredTrials::new(&name, &read.scores, &read.labels)
        };
        let result = report.add(&trials)?.clone();

        let mut provenance = Provenance {
            title: name.to_string(),
            facts: vec![("Scores".into(), self.scores.display().to_string())],
            ..Provenance::default()
        };
        if let Some(key) = &self.key {
            provenance
                .facts
                .push(("Key".into(), key.display().to_string()));
        }
        if read.not_in_key > 0 {
            let count = read.not_in_key;
            let note =
                format!("{count} scores are left out, because the key does not list their trials.");
            tracing::warn!("{note}");
            provenance.notes.push(note);
        }
        if let Some(folder) = &self.out {
            let mut output = Output::new(folder);
            output.add_files(report.files(&provenance));
            output.add_to_folder()?;
        }
        if !self.json {
            return print(report.table());
        }
        for note in report.notes() {
            tracing::warn!("{note}");
        }
        print_json(&result)
    }
}
