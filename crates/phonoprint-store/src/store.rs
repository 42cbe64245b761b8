//! An open store.

use std::path::Path;

use phonoprint_error::Result;
use phonoprint_extract::{ContentHashes, Extractor, Workspace};
use phonoprint_report::Validation;

use crate::StoredCommand;
use crate::disk::header::io_error;
use crate::disk::speaker_files::SpeakerFiles;
use crate::disk::{header, layers};
use crate::model::layer::Model;
use crate::population::layer::Population;

/// An open store. Threads can share it.
///
/// It holds its model and its population in memory. Speakers and material are read anew by each call, so
/// it sees what other processes enrol and remove.
pub struct Store {
    pub(crate) model: Model,
    pub(crate) population: Population,
    pub(crate) speakers: SpeakerFiles,
}

impl Store {
    /// Opens the store in `folder`, checking its version, its model and its population.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        header::read_version(folder)?;
        let folder = std::path::absolute(folder).map_err(io_error(folder))?;
        let (model, population, seal) = layers::read(&folder)?;
        let model = Model::open(model, &folder)?;
        Ok(Self {
            population: Population::open(population, &model)?,
            model,
            speakers: SpeakerFiles {
                store: folder,
                seal,
            },
        })
    }

    /// The names of the streams that it reads.
    pub fn streams(&self) -> impl Iterator<Item = &str> {
        self.model.streams.keys().map(String::as_str)
    }

    /// The names of the conditions that it covers, the background's own first. There are none if it was
    /// trained without a look at conditions.
    pub fn conditions(&self) -> &[String] {
        &self.population.conditions.names
    }

    /// The programs that it names, other than the known recognisers. It runs none of them until it is
    /// [allowed](Self::allow_command).
    pub fn commands(&self) -> Result<Vec<StoredCommand>> {
        self.model.commands()
    }

    /// Lets the command with this [token](StoredCommand::token) run. Show the command to the user
    /// first, since a store may come from anyone.
    pub fn allow_command(&mut self, token: &str) {
        self.model.allowed.push(token.trim().into());
    }

    /// Its own error rates on held-out speakers, for each condition and length that it covers.
    pub fn validate(&self) -> Result<Validation> {
        self.population.validate(&self.model)
    }

    pub(crate) fn extractor<'a>(&'a self, workspace: &'a Workspace) -> Extractor<'a> {
        Extractor::new(&self.model.streams, workspace)
    }

    /// Whether the model or the population was fitted on any of some material.
    pub(crate) fn was_fitted_on(&self, material: &ContentHashes) -> Result<bool> {
        Ok(self.model.material.holds(material)? || self.population.material.holds(material)?)
    }
}
