//! `link`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::command::options::{SelectionArgs, StoreArgs};
use crate::command::page::{check_outputs, page_path, write_page};
use crate::command::terminal::{self, print_answer};

/// Find which of many samples are one speaker's, storing and caching nothing
#[derive(Args)]
#[command(after_help = "\
Example:
  phonoprint link store calls/*.wav --report links.html

For recordings without a trained store, make one with `phonoprint adapt --references others/ --out store`.")]
pub struct Link {
    #[command(flatten)]
    store: StoreArgs,
    /// The samples, each of one speaker
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON, with every pair's ratio
    #[arg(long)]
    json: bool,
    /// Write a self-contained page with a heat map
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// State that the samples came as the background's did, as for `verify`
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
