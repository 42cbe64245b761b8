//! The pages that `--report` writes.

use std::path::{Path, PathBuf};

use phonoprint_corpus::write_privately;

/// Only a name that ends in `.html` is taken, so that a slip cannot overwrite a recording.
pub fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let name = text.to_lowercase();
    if name.ends_with(".html") || name.ends_with(".htm") {
        Ok(text.into())
    } else {
        Err("give a name that ends in .html")
    }
}

/// A page may hold clips and names, so it is written for its owner alone.
pub fn write_page(path: &Path, html: &str) -> anyhow::Result<()> {
    write_privately(path, |out| out.write_all(html.as_bytes()))?;
    tracing::info!("wrote {}", path.display());
    Ok(())
}
