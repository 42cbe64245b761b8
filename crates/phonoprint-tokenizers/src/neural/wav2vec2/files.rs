//! A model's files, in a folder or on the Hugging Face hub.

use std::path::{Path, PathBuf};

use hf_hub::api::sync::{ApiBuilder, ApiError, ApiRepo};
use hf_hub::{Cache, CacheRepo, Repo, RepoType};
use serde::de::DeserializeOwned;

use crate::error::read_model_file;
use crate::fingerprint::Fingerprint;
use crate::{Error, NeuralSettings};

/// Hands out a model's files, and adds each to the fingerprint.
pub(super) struct Repository<'a> {
    name: PathBuf,
    /// `None` if the name is a folder.
    hub: Option<(CacheRepo, ApiRepo)>,
    fingerprint: &'a mut Fingerprint,
}

impl<'a> Repository<'a> {
    pub(super) fn open(settings: &NeuralSettings, fingerprint: &'a mut Fingerprint) -> Result<Self, Error> {
        let name = PathBuf::from(&settings.model);
        if name.is_dir() {
            return Ok(Self { name, hub: None, fingerprint });
        }
        if !is_hub_name(&settings.model) {
            return Err(Error::model(
                &name,
                "is neither a folder nor a Hugging Face name such as owner/model",
            ));
        }
        let cache =
            std::env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |path| Cache::new(path.into()));
        let mut builder = ApiBuilder::from_cache(cache.clone()).with_retries(2);
        if let Ok(endpoint) = std::env::var("HF_ENDPOINT") {
            builder = builder.with_endpoint(endpoint.trim_end_matches('/').to_owned());
        }
        let api = builder.build().map_err(|error| Error::model(&name, error))?;
        let repo = Repo::with_revision(settings.model.clone(), RepoType::Model, settings.revision.clone());
        Ok(Self { name, hub: Some((cache.repo(repo.clone()), api.repo(repo))), fingerprint })
    }

    /// The first of these files that the model has. One already downloaded needs no network.
    pub(super) fn first_of(&mut self, files: &[&str]) -> Result<PathBuf, Error> {
        let mut found = files.iter().find_map(|file| self.at_hand(file));
        for file in files {
            if found.is_none() {
                found = self.download(file)?;
            }
        }
        let path = found.ok_or_else(|| {
            let place =
                if self.hub.is_some() { "the hub has no such model with" } else { "the folder has no" };
            Error::model(&self.name, format!("{place} {}; name a wav2vec 2.0 CTC model", files.join(" or ")))
        })?;
        self.fingerprint.content(&path)?;
        Ok(path)
    }

    pub(super) fn json<T: DeserializeOwned>(&mut self, files: &[&str]) -> Result<T, Error> {
        let path = self.first_of(files)?;
        serde_json::from_slice(&read_model_file(&path)?).map_err(|error| Error::model(&path, error))
    }

    /// An error about one of the model's files.
    pub(super) fn fault(&self, file: &str, reason: impl std::fmt::Display) -> Error {
        Error::model(&self.name.join(file), reason)
    }

    fn at_hand(&self, file: &str) -> Option<PathBuf> {
        match &self.hub {
            Some((cache, _)) => cache.get(file),
            None => Some(self.name.join(file)).filter(|path| path.is_file()),
        }
    }

    fn download(&self, file: &str) -> Result<Option<PathBuf>, Error> {
        let Some((_, api)) = &self.hub else {
            return Ok(None);
        };
        match api.download(file) {
            Ok(path) => Ok(Some(path)),
            Err(ApiError::RequestError(error)) if matches!(*error, ureq::Error::Status(404, _)) => Ok(None),
            Err(error) => Err(download_failed(&self.name, file, &error)),
        }
    }
}

fn download_failed(name: &Path, file: &str, error: &ApiError) -> Error {
    let remedy = "check the name and the network, or name a folder that holds the model";
    Error::model(name, format!("is not a folder, and downloading its {file} failed ({error}); {remedy}"))
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}
