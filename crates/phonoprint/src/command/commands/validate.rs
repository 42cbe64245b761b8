//! `validate`.

use std::path::PathBuf;

use crate::Store;
use anyhow::Result;
use clap::Args;
use phonoprint_corpus::check_writable;

use crate::command::page::{page_path, write_page};
use crate::command::terminal::print_answer;

/// Show a store's own error rates, for each condition and length that it covers
#[derive(Args)]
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
