//! A model's files, in a folder or on the Hugging Face hub.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::hub::Hub;
use crate::error::read_model_file;
use crate::fingerprint::Fingerprint;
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
        if name.is_dir() {
            return Ok(Self {
                name,
                hub: None,
                fingerprint,
            });
        }
        if !is_hub_name(&settings.model) {
            return Err(Error::model(
                &name,
                "is neither a folder nor a Hugging Face name such as owner/model",
            ));
        }
        Ok(Self {
            name,
            hub: Some(Hub::new(settings)),
            fingerprint,
        })
    }

    /// The first of these files that the model has. One already downloaded needs no network.
    pub(super) fn first_of(&mut self, files: &[&str]) -> Result<PathBuf, Error> {
        let mut found = files.iter().find_map(|file| self.at_hand(file));
        for (hub, file) in self
            .hub
            .iter()
            .flat_map(|hub| files.iter().map(move |file| (hub, file)))
        {
            if found.is_none() {
                found = hub.download(file).map_err(|error| {
                    let remedy =
                        "check the name and the network, or name a folder that holds the model";
                    Error::model(
                        &self.name,
                        format!(
                            "is not a folder, and downloading its {file} failed ({error}); {remedy}"
                        ),
                    )
                })?;
            }
        }
        let path = found.ok_or_else(|| {
            let place = if self.hub.is_some() {
                "the hub has no such model with"
            } else {
                "the folder has no"
            };
            Error::model(
                &self.name,
                format!(
                    "{place} {}; name a wav2vec 2.0 CTC model",
                    files.join(" or ")
                ),
            )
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
            Some(hub) => hub.at_hand(file),
            None => Some(self.name.join(file)).filter(|path| path.is_file()),
        }
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/')
        .is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}
