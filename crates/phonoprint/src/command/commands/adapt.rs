//! `adapt`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use phonoprint_report::{in_numbers, printable};

use crate::command::options::StoreOrReadyMade;
use crate::command::terminal::{self, print_answer};

/// Make a store that weighs cases against reference speakers of your choice
///
/// References are ten or more people who are not involved in the case, and are like it in sex,
/// language, style of speech and recording channel. The new store's likelihood ratios are relative to
/// them, in place of the speakers that it was trained on.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint adapt --references others/ --out store
  phonoprint adapt store --references calls/*.wav --out store-for-calls

Enrolled speakers are kept, and the first store is not changed.")]
pub struct Adapt {
    #[command(flatten)]
    store: StoreOrReadyMade,
    /// The reference speakers: one file for each, or a folder with a file or a subfolder for each
    #[arg(long, required = true, num_args = 1.., value_name = "PATH")]
    references: Vec<PathBuf>,
    /// The new store's folder
    #[arg(long, value_name = "NEW")]
    out: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Adapt {
    pub fn run(self) -> Result<()> {
        let store = self.store.open()?;
        let references = store.find_references(&self.references)?;
        let adapted = store.adapt(&references, &self.out, &terminal::workspace())?;
        let [least, greatest] = adapted.llr_bounds.map(in_numbers);
        let text = format!(
            "adapted to {} references into {}, which gives ratios from {least} to {greatest}\nreferences: {}\nenrolled speakers kept: {}\n",
            adapted.references.len(),
            self.out.display(),
            printable(&adapted.references.join(", ")),
            adapted.speakers
        );
        print_answer(self.json, &adapted, text)
    }
}
