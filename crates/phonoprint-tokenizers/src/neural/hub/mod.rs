//! One model on the Hugging Face hub, all of whose files come from one commit.
//!
//! Files are kept in the cache of Python's `huggingface_hub`, in its layout.
//!
//! The crate hf-hub is not used, because its version 1.0 lacks two things that the docs promise. It
//! truncates its `.incomplete` file, so a broken download starts again from the first byte. And it
//! reads neither `HF_HUB_OFFLINE` nor `TRANSFORMERS_OFFLINE`.

mod download;
mod environment;
mod onnx;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::PathBuf;

use phonoprint_corpus::write_atomically;
use phonoprint_process::FileLock;

use self::download::{Download, Outcome, cannot_save};
pub(super) use self::environment::Environment;
pub use self::onnx::onnx_from_hub;

const COMMIT_DIGITS: usize = 40;

pub(super) struct Hub {
    environment: Environment,
    model: String,
    revision: String,
    /// The model's folder in the cache.
    folder: PathBuf,
}

impl Hub {
    pub(super) fn new(model: &str, revision: &str, environment: Environment) -> Self {
        let name = format!("models--{}", model.replace('/', "--"));
        Self {
            model: model.to_owned(),
            revision: revision.to_owned(),
            folder: environment.cache.join(name),
            environment,
        }
    }

    /// The file, if it needs no download.
    pub(super) fn at_hand(&self, file: &str) -> Option<PathBuf> {
        Some(self.snapshot(&self.commit()?).join(file)).filter(|path| path.is_file())
    }

    /// `None` if the model has no such file. An error gives its cause and remedy.
    pub(super) fn download(&self, file: &str) -> Result<Option<PathBuf>, String> {
        self.refuse_offline()?;
        // The revision becomes part of a path. Git allows neither of these in a name.
        if self.revision.contains("..") || self.revision.starts_with(['/', '\\']) {
            return Err(format!(
                "{:?} is no branch, tag or commit; correct `revision`",
                self.revision
            ));
        }
        let failed = |cause| cannot_save(&self.folder, cause);
        let blobs = self.folder.join("blobs");
        fs::create_dir_all(&blobs).map_err(failed)?;
        let _lock = FileLock::acquire(&blobs.join("lock")).map_err(|cause| cause.to_string())?;
        // Another process may have fetched it while this one waited.
        if let Some(path) = self.at_hand(file) {
            return Ok(Some(path));
        }
        let known = self.commit();
        let revision = known.as_ref().unwrap_or(&self.revision).replace('/', "%2F");
        let (endpoint, model) = (&self.environment.endpoint, &self.model);
        let fetched = blobs.join(file.replace('/', "--"));
        let token = self.environment.token()?;
        let download = Download {
            url: &format!("{endpoint}/{model}/resolve/{revision}/{file}"),
            token: token.as_deref(),
            path: &fetched,
        };
        let Outcome::Fetched { commit } = download.run()? else {
            return Ok(None);
        };
        let commit = known.or_else(|| as_commit(&commit?));
        let commit =
            commit.ok_or("the server names no commit, as a hub does; check HF_ENDPOINT")?;
        let path = self.snapshot(&commit).join(file);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(failed)?;
        fs::rename(fetched, &path).map_err(failed)?;
        if self.commit().is_none() {
            let reference = self.reference();
            fs::create_dir_all(reference.parent().unwrap_or(&self.folder)).map_err(failed)?;
            write_atomically(&reference, |out| out.write_all(commit.as_bytes()))
                .map_err(|error| error.to_string())?;
        }
        Ok(Some(path))
    }

    fn refuse_offline(&self) -> Result<(), String> {
        if self.environment.is_offline {
            return Err(format!(
                "offline mode is on, and {} does not hold it; unset HF_HUB_OFFLINE and \
                 TRANSFORMERS_OFFLINE, or name a copy of the model on this machine",
                self.environment.cache.display()
            ));
        }
        Ok(())
    }

    /// The commit that the revision is, or stood for when the cache last learnt of it.
    fn commit(&self) -> Option<String> {
        as_commit(&self.revision).or_else(|| as_commit(&fs::read_to_string(self.reference()).ok()?))
    }

    /// The file that holds the commit of a branch or tag.
    fn reference(&self) -> PathBuf {
        self.folder.join("refs").join(&self.revision)
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }
}

/// Whether it has the form `owner/model`.
pub fn is_hub_name(name: &str) -> bool {
    name.split_once('/')
        .is_some_and(|(owner, model)| is_plain(owner) && is_plain(model))
}

/// Whether a word is safe as one part of an address or of a path.
fn is_plain(word: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.chars().all(is_allowed)
}

fn as_commit(text: &str) -> Option<String> {
    let text = text.trim();
    let is_commit =
        text.len() == COMMIT_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_commit.then(|| text.to_lowercase())
}
