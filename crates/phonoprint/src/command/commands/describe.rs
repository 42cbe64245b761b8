//! `describe`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::Material;
use crate::command::options::SelectionArgs;
use crate::command::page::{check_outputs, page_path, write_page, write_textgrids};
use crate::command::terminal::{self, print, print_answer};

/// Measure the pitch, formants, sibilants, tempo and voice quality of recordings
///
/// This needs no store, and compares nothing. Each figure comes with the amount of speech that it was
/// measured on and, where there is enough, a 95% interval.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint describe interview.m4a call.amr
  phonoprint describe recordings/*.wav --csv > measures.csv
  phonoprint describe interview.wav --segments turns.rttm --speaker-label suspect --report suspect.html --textgrid grids")]
pub struct Describe {
    /// The recordings, each of one speaker
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each figure
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write a self-contained page, with charts, clips and spectrograms
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// Leave the clips and spectrograms out of the page, since they are personal data
    #[arg(long)]
    no_clips: bool,
    /// Write a Praat TextGrid of each recording's phones and measured points into this folder
    #[arg(long, value_name = "DIR")]
    textgrid: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Describe {
    pub fn run(self) -> Result<()> {
        check_outputs(self.report.as_deref(), self.textgrid.as_deref())?;
        self.selection.check_segments(self.files.len())?;
        let sample = |file: &PathBuf| {
            Ok((
                file.display().to_string(),
                self.selection
                    .clone()
                    .choose_from(Material::from_path(file))?,
            ))
        };
        let samples = self.files.iter().map(sample).collect::<Result<Vec<_>>>()?;
        let description = crate::describe(
            &samples,
            self.report.is_some() && !self.no_clips,
            &terminal::workspace(),
        )?;
        if let Some(folder) = &self.textgrid {
            write_textgrids(folder, &description.textgrids())?;
        }
        if let Some(path) = &self.report {
            write_page(path, &description.html())?;
        }
        if self.csv {
            return print(description.csv());
        }
        print_answer(self.json, &description, &description)
    }
}
