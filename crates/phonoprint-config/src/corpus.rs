//! The `[corpus]` table: where the data is.

use std::path::{Path, PathBuf};

use phonoprint_extract::OnFault;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

/// Where the data is.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct CorpusSpec {
    /// Where data paths start. A relative root starts at the config's folder when written there,
    /// and at the working directory when given with `--set`.
    #[schemars(extend("default" = "."))]
    pub root: PathBuf,
    /// The manifest, or a Kaldi data directory.
    #[schemars(extend("default" = "manifest.tsv"))]
    pub manifest: PathBuf,
    /// What to do about a file that is damaged or holds no speech. Those skipped are listed in the
    /// results.
    #[schemars(extend("default" = "error"))]
    bad_files: OnFault,
    /// The manifest's column that names each side's session, if that is not `session`. For a Kaldi
    /// data directory, `"recording"` or `"file"` says that each is an occasion of its own.
    pub sessions: Option<String>,
    /// Let two speakers have the same material, which is otherwise an error. The error rates are then
    /// not to be trusted, so this is for made-up corpora that measure speed.
    #[serde(default)]
    pub allow_shared_material: bool,
}

impl CorpusSpec {
    /// Reads the table and makes its paths absolute. A relative root starts at `folder`.
    pub(crate) fn read(section: &mut Section, folder: &Path) -> Result<Self> {
        let mut corpus: Self = section.read()?;
        let root = Path::new(".").join(folder).join(&corpus.root);
        corpus.root = root.canonicalize().map_err(|cause| {
            let root = root.display();
            let problem =
                format!("is {root}, which cannot be opened: {cause}; point it at the data");
            section.error("root", problem)
        })?;
        corpus.manifest = corpus.root.join(&corpus.manifest);
        Ok(corpus)
    }

    /// Whether unusable files are left out and listed.
    pub fn skips_bad_files(&self) -> bool {
        self.bad_files == OnFault::Skip
    }
}
