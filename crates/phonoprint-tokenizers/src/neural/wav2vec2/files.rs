//! A model's files, in a folder or on the Hugging Face hub.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use crate::error::read_model_file;
use crate::fingerprint::Fingerprint;
use crate::neural::hub::{Environment, Hub, is_hub_name};
use crate::{Error, NeuralSettings};

/// Hands out a model's files, and adds each to the fingerprint.
pub(super) struct Repository<'a> {
    name: PathBuf,
    /// `None` if the name is a folder.
    hub: Option<Hub>,
    fingerprint: &'a mut Fingerprint,
}

impl<'a> Repository<'a> {
    pub(super) fn open(
        settings: &NeuralSettings,
        fingerprint: &'a mut Fingerprint,
    ) -> Result<Self, Error> {
        let name = PathBuf::from(&settings.model);
        let hub = if name.is_dir() {
            None
        } else if is_hub_name(&settings.model) {
            let environment = Environment::read(|name| std::env::var(name).ok())
                .map_err(|reason| Error::model(&name, reason))?;
            Some(Hub::new(&settings.model, &settings.revision, environment))
        } else {
            let reason = "is neither a folder nor a Hugging Face name such as owner/model";
            return Err(Error::model(&name, reason));
        };
        Ok(Self {
            name,
            hub,
            fingerprint,
        })
    }

    /// The first of these files that the model has. One already downloaded needs no network.
    pub(super) fn first_of(&mut self, files: &[&str]) -> Result<PathBuf, Error> {
        let path = match files.iter().find_map(|file| self.at_hand(file)) {
            Some(path) => path,
            None => self
                .download(files)
                .map_err(|reason| Error::model(&self.name, reason))?,
        };
        self.fingerprint.content(&path)?;
        Ok(path)
    }

    fn download(&self, files: &[&str]) -> Result<PathBuf, String> {
        let absent = format!("{}; name a wav2vec 2.0 CTC model", files.join(" or "));
        let Some(hub) = &self.hub else {
            return Err(format!("the folder has no {absent}"));
        };
        for file in files {
            let found = hub.download(file).map_err(|error| {
                format!("is not a folder, and its {file} cannot be downloaded: {error}")
            })?;
            if let Some(path) = found {
                return Ok(path);
            }
        }
        Err(format!("the hub has no such model with {absent}"))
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
            Some(hub) => hub.at_hand(file),
            None => Some(self.name.join(file)).filter(|path| path.is_file()),
        }
    }
}
