//! One model on the Hugging Face hub, all of whose files come from one commit.
//!
//! The crate hf-hub is not used because it starts a broken download again from the first byte.

mod download;
mod environment;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_corpus::{FileLock, write_atomically};

use self::download::{Download, Outcome, cannot_save};
pub(super) use self::environment::Environment;

/// Names the commit that the files in our own folder are of.
const COMMIT_FILE: &str = "commit";
const COMMIT_DIGITS: usize = 40;

pub(super) struct Hub {
    environment: Environment,
    model: String,
    revision: String,
    /// What Python's clients have downloaded.
    shared: PathBuf,
    /// What this one has.
    own: PathBuf,
}

impl Hub {
    pub(super) fn new(model: &str, revision: &str, environment: Environment) -> Self {
        let name = format!("models--{}", model.replace('/', "--"));
        let own_name = format!("{name}--{}", revision.replace(['/', '\\'], "--"));
        Self {
            model: model.to_owned(),
            revision: revision.to_owned(),
            shared: environment.cache.join(name),
            own: environment
                .cache
                .with_file_name("phonoprint")
                .join(own_name),
            environment,
        }
    }

    /// The file, if it needs no download.
    pub(super) fn at_hand(&self, file: &str) -> Option<PathBuf> {
        let snapshots = self.shared.join("snapshots");
        let shared = self
            .commit()
            .map(|commit| snapshots.join(commit).join(file));
        shared
            .into_iter()
            .chain([self.own.join(file)])
            .find(|path| path.is_file())
    }

    /// `None` if the model has no such file. An error gives its cause and remedy.
    pub(super) fn download(&self, file: &str) -> Result<Option<PathBuf>, String> {
        if self.environment.is_offline {
            return Err(format!(
                "offline mode is on, and {} does not hold it; unset HF_HUB_OFFLINE and \
                 TRANSFORMERS_OFFLINE, or name a folder that holds the model",
                self.environment.cache.display()
            ));
        }
        let failed = |cause| cannot_save(&self.own, cause);
        fs::create_dir_all(&self.own).map_err(failed)?;
        let _lock = FileLock::acquire(&self.own.join("lock")).map_err(|cause| cause.to_string())?;
        // Another process may have fetched it while this one waited.
        if let Some(path) = self.at_hand(file) {
            return Ok(Some(path));
        }
        let known = self.commit();
        let revision = known.as_ref().unwrap_or(&self.revision).replace('/', "%2F");
        let (endpoint, model) = (&self.environment.endpoint, &self.model);
        let path = self.own.join(file);
        let token = self.environment.token()?;
        let download = Download {
            url: &format!("{endpoint}/{model}/resolve/{revision}/{file}"),
            token: token.as_deref(),
            path: &path,
        };
        let Outcome::Fetched { commit } = download.run()? else {
            return Ok(None);
        };
        if let Some(commit) = known.or(commit) {
            write_atomically(&self.own.join(COMMIT_FILE), |out| {
                out.write_all(commit.as_bytes())
            })
            .map_err(|error| error.to_string())?;
        }
        Ok(Some(path))
    }

    /// The commit that the revision is, or stood for when a file was first downloaded.
    fn commit(&self) -> Option<String> {
        let stored = |path: &Path| as_commit(&fs::read_to_string(path).ok()?);
        as_commit(&self.revision)
            .or_else(|| stored(&self.own.join(COMMIT_FILE)))
            .or_else(|| stored(&self.shared.join("refs").join(&self.revision)))
    }
}

fn as_commit(text: &str) -> Option<String> {
    let text = text.trim();
    let is_commit =
        text.len() == COMMIT_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_commit.then(|| text.to_lowercase())
}
