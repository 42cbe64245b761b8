//! One model on the Hugging Face hub.
//!
//! Files are fetched with a plain request, because hf-hub's own client needs headers that mirrors omit.

use std::path::PathBuf;

use hf_hub::{Cache, CacheRepo, Repo, RepoType};

use crate::NeuralSettings;

pub(super) struct Hub {
    /// What Python's clients have downloaded.
    shared: CacheRepo,
    /// What this one has.
    folder: PathBuf,
    url: String,
}

impl Hub {
    pub(super) fn new(
        NeuralSettings {
            model, revision, ..
        }: &NeuralSettings,
    ) -> Self {
        let cache = std::env::var_os("HF_HUB_CACHE")
            .map_or_else(Cache::from_env, |path| Cache::new(path.into()));
        let endpoint = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let repo = Repo::with_revision(model.clone(), RepoType::Model, revision.clone());
        Self {
            folder: cache.path().with_file_name("phonoprint").join(format!(
                "{}--{}",
                repo.folder_name(),
                revision.replace(['/', '\\'], "--")
            )),
            url: format!(
                "{}/{model}/resolve/{}",
                endpoint.trim_end_matches('/'),
                revision.replace('/', "%2F")
            ),
            shared: cache.repo(repo),
        }
    }

    pub(super) fn at_hand(&self, file: &str) -> Option<PathBuf> {
        self.shared
            .get(file)
            .or_else(|| Some(self.folder.join(file)).filter(|path| path.is_file()))
    }

    /// `None` if the model has no such file.
    pub(super) fn download(
        &self,
        file: &str,
    ) -> Result<Option<PathBuf>, Box<dyn std::error::Error>> {
        let agent = ureq::AgentBuilder::new()
            .try_proxy_from_env(true)
            .timeout_read(std::time::Duration::from_secs(300))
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
