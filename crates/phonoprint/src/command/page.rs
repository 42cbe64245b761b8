//! The pages that `--report` writes, and the files of `--textgrid`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use phonoprint_corpus::{check_writable, create_private_folder, write_privately};

use crate::File;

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

/// Finds a place that cannot be written to, before the work.
pub fn check_outputs(page: Option<&Path>, grids: Option<&Path>) -> anyhow::Result<()> {
    if let Some(folder) = grids {
        // The folder is made if it is missing, so the first step down from one that exists is tried.
        let inside = std::path::absolute(folder)?.join("evidence.TextGrid");
        let missing = inside.ancestors().take_while(|path| !path.exists());
        check_writable(missing.last().unwrap_or(&inside))?;
    }
    let page = page.filter(|page| page.exists() || page.parent() != grids);
    Ok(page.map_or(Ok(()), check_writable)?)
}

/// Writes TextGrids into a `folder`. Someone may have added their own notes to an earlier one, so none is changed.
pub fn write_textgrids(folder: &Path, grids: &[File]) -> anyhow::Result<()> {
    for grid in grids {
        let path = folder.join(&grid.name);
        ensure!(
            !fs::read(&path).is_ok_and(|earlier| earlier != grid.content.as_bytes()),
            "{}: exists already, with other content; choose another folder, or remove it",
            path.display()
        );
    }
    let problem = "cannot make this folder; choose another";
    create_private_folder(folder).context(format!("{}: {problem}", folder.display()))?;
    for grid in grids {
        write_privately(&folder.join(&grid.name), |out| {
            out.write_all(grid.content.as_bytes())
        })?;
    }
    Ok(())
}
