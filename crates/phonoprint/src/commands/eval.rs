//! `eval`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use eval_metrics::Costs;
use phonoprint_corpus::{LabelledScores, read_labelled_scores};
use phonoprint_experiment::Output;
use phonoprint_report::{Provenance, Report, Trials};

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
        let LabelledScores {
            scores,
            labels,
            not_in_key,
            ..
        } = read_labelled_scores(&self.scores, self.key.as_deref(), self.column.as_deref())?;
        let name = self
            .scores
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let result = report
            .add(&Trials {
                calibrated: self.calibrated,
                ..Trials::new(&name, &scores, &labels)
            })?
            .clone();
        let notes = Vec::from_iter((not_in_key > 0).then(|| {
            format!("{not_in_key} scores are left out, because the key does not list their trials.")
        }));
        notes.iter().for_each(|note| tracing::warn!("{note}"));
        if let Some(folder) = &self.out {
            let files = [("Scores", Some(&self.scores)), ("Key", self.key.as_ref())];
            let facts = files
                .iter()
                .filter_map(|(fact, path)| Some((fact.to_string(), (*path)?.display().to_string())))
                .collect();
            let mut output = Output::new(folder);
            output.add_files(report.files(&Provenance {
                title: name,
                facts,
                notes,
                ..Provenance::default()
            }));
            output.add_to_folder()?;
        }
        if self.json {
            report
                .notes()
                .iter()
                .for_each(|note| tracing::warn!("{note}"));
            return print_json(&result);
        }
        print(report.table())
    }
}
