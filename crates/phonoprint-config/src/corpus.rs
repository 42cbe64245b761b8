//! The `[corpus]` table: where the data is.

use std::path::{Path, PathBuf};

use phonoprint_extract::OnFault;
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

/// Where the data is.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct CorpusSpec {
    /// The folder from which all paths to data start. A relative `root` in the config starts at the config's own
    /// folder, and one given with `--set` starts at the working directory.
    #[schemars(extend("default" = "."))]
    pub root: PathBuf,
    /// The [manifest](formats.md#manifest), which is the table that lists the utterances with their sides and speakers.
    /// A Kaldi data directory can stand in its place.
    #[schemars(extend("default" = "manifest.tsv"))]
    pub manifest: PathBuf,
    /// Whether a file that is damaged or holds no speech stops the run or is skipped. Skipped files are listed in the
    /// results.
    #[schemars(extend("default" = "error"))]
    bad_files: OnFault,
    /// The manifest's column that names each side's session (its occasion of recording), if that column is not called
    /// `session`. For a Kaldi data directory, `"recording"` or `"file"` makes each recording or file a session of its
    /// own.
    pub sessions: Option<String>,
    /// Allow the same speech to be listed under two speakers, which is otherwise an error. The error rates then mean
    /// nothing, so use this only for made-up corpora that measure speed.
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
