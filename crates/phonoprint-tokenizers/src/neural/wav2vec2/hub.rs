//! One model on the Hugging Face hub.
//!
//! Files are fetched with a plain request, because hf-hub's own client needs headers that mirrors
//! omit.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use hf_hub::{Cache, CacheRepo, Repo, RepoType};

/// How long a download may stall before it is given up.
const READ_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct Hub {
    /// What Python's clients have downloaded.
    shared: CacheRepo,
    /// What this one has.
    folder: PathBuf,
    url: String,
}

impl Hub {
    pub(super) fn new(model: &str, revision: &str) -> Self {
        let cache = std::env::var_os("HF_HUB_CACHE")
            .map_or_else(Cache::from_env, |path| Cache::new(path.into()));
        let endpoint = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let repo = Repo::with_revision(model.to_owned(), RepoType::Model, revision.to_owned());
        let name = format!(
            "{}--{}",
            repo.folder_name(),
            revision.replace(['/', '\\'], "--")
        );
        let (endpoint, revision) = (endpoint.trim_end_matches('/'), revision.replace('/', "%2F"));
        Self {
            folder: cache.path().with_file_name("phonoprint").join(name),
            url: format!("{endpoint}/{model}/resolve/{revision}"),
            shared: cache.repo(repo),
        }
    }

    pub(super) fn at_hand(&self, file: &str) -> Option<PathBuf> {
        let own = Some(self.folder.join(file)).filter(|path| path.is_file());
        self.shared.get(file).or(own)
    }

    /// `None` if the model has no such file.
    pub(super) fn download(&self, file: &str) -> Result<Option<PathBuf>, Box<dyn Error>> {
        let agent = ureq::AgentBuilder::new()
            .try_proxy_from_env(true)
            .timeout_read(READ_TIMEOUT)
            .build();
        let response = match agent.get(&format!("{}/{file}", self.url)).call() {
            Err(ureq::Error::Status(404, _)) => return Ok(None),
            other => other?,
        };
        std::fs::create_dir_all(&self.folder)?;
        let path = self.folder.join(file);
        let mut body = response.into_reader();
        phonoprint_corpus::write_atomically(&path, |out| std::io::copy(&mut body, out).map(drop))?;
        Ok(Some(path))
    }
}
