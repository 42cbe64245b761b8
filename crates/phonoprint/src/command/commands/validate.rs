//! `validate`.

use std::path::PathBuf;

use crate::Store;
use anyhow::Result;
use clap::Args;
use phonoprint_corpus::check_writable;

use crate::command::page::{page_path, write_page};
use crate::command::terminal::print_answer;

/// Show how often a store was wrong when it was tested during training
///
/// The figures come from background speakers who were held out of training. They are given for each
/// recording condition and each amount of speech that the store was tested on.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "Example:\n  phonoprint validate store --report validation.html")]
pub struct Validate {
    /// The store's folder
    store: PathBuf,
    /// Also write a self-contained page with plots
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Validate {
    pub fn run(self) -> Result<()> {
        self.report.as_deref().map_or(Ok(()), check_writable)?;
        let validation = Store::open(&self.store)?.validate()?;
        if let Some(path) = &self.report {
            write_page(path, &validation.html())?;
        }
        print_answer(self.json, &validation, &validation)
    }
}
