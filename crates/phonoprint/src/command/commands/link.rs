//! `link`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::command::options::{SelectionArgs, StoreArgs};
use crate::command::page::{check_outputs, page_path, write_page};
use crate::command::terminal::{self, print_answer};

/// Find which of many recordings or transcripts may be by the same speaker
///
/// This computes a likelihood ratio for every pair of files, and groups the files whose ratios are high
/// enough for the number of pairs. Nothing is enrolled or cached.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Example:
  phonoprint link store calls/*.wav --report links.html

For recordings without a trained store, make one with `phonoprint adapt --references others/ --out store`.")]
pub struct Link {
    #[command(flatten)]
    store: StoreArgs,
    /// The recordings or transcripts, each of which holds one speaker
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON, with every pair's ratio
    #[arg(long)]
    json: bool,
    /// Write a self-contained web page with the groups and a heat map of every pair
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// State that the samples were recorded and processed as the store's background was, where the store cannot check
    /// it
    #[arg(long)]
    same_conditions: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Link {
    pub fn run(self) -> Result<()> {
        check_outputs(self.report.as_deref(), None)?;
        let mut store = self.store.open()?;
        if self.same_conditions {
            store.state_same_conditions();
        }
        let linking = store.link(
            &self.selection.each_sample(&store, &self.files)?,
            &terminal::workspace(),
        )?;
        if let Some(path) = &self.report {
            write_page(path, &linking.html())?;
        }
        print_answer(self.json, &linking, &linking)
    }
}
