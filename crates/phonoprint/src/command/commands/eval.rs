//! `eval`.

use std::path::PathBuf;

use crate::Costs;
use anyhow::Result;
use clap::Args;
use phonoprint_corpus::RatioScale;
use phonoprint_experiment::{Measured, Output, ScoreFiles};

use crate::command::options::CostArgs;
use crate::command::terminal::{print, print_json};

/// Compute error rates from any system's score files
///
/// This gives the equal error rate (EER), the minimum and actual detection costs, and the
/// log-likelihood-ratio cost (Cllr). The last two mean little unless the scores are likelihood ratios.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint eval results/sample/scores/svm-lattice.1.tsv
  phonoprint eval scores.txt --key trials.txt --p-target 0.05 --c-miss 1 --out plots
  phonoprint eval ours.txt theirs.txt --name Ours --name Theirs --key trials.txt --speakers utt2spk --out plots")]
pub struct Eval {
    /// A score file for each system; - is standard input
    #[arg(default_value = "-")]
    scores: Vec<PathBuf>,
    /// A system's name; give it once for each file [default: the file's name]
    #[arg(long)]
    name: Vec<String>,
    /// A manifest or Kaldi utt2spk file that gives each side's speaker, which confidence intervals and tests between
    /// systems need
    #[arg(long, value_name = "FILE")]
    speakers: Option<PathBuf>,
    /// A file that says which trials are targets (same speaker), if the score files do not. Trials are matched by name
    #[arg(long)]
    key: Option<PathBuf>,
    /// The score column's name or number, where there are several
    #[arg(long)]
    column: Option<String>,
    /// State that the scores are likelihood ratios, so that the actual detection cost and Cllr apply
    #[arg(long)]
    calibrated: bool,
    /// How the ratios are written: ln, log10, log2 or ratio [default: as their heading says, else ln]
    #[arg(long, requires = "calibrated")]
    scale: Option<RatioScale>,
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
        let files = ScoreFiles {
            paths: self.scores,
            names: self.name,
            key: self.key,
            column: self.column,
            speakers: self.speakers,
            are_calibrated: self.calibrated,
            scale: self.scale,
            costs: self.costs.or(Costs::default())?,
        };
        let Measured { report, provenance } = files.measure()?;
        for note in &provenance.notes {
            tracing::warn!("{}", phonoprint_report::printable(note));
        }
        if let Some(folder) = &self.out {
            let mut output = Output::new(folder);
            output.add_files(report.files(&provenance));
            output.add_to_folder()?;
        }
        if !self.json {
            return print(report.table() + &report.table_of_comparisons());
        }
        for note in report.notes() {
            tracing::warn!("{note}");
        }
        match Vec::from_iter(report.results())[..] {
            [result] => print_json(result),
            _ => print(report.json(&provenance)),
        }
    }
}
