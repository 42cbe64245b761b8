//! An open store.

use std::path::Path;

use phonoprint_error::Result;
use phonoprint_extract::{ContentHashes, Extractor, Workspace};
use phonoprint_report::Validation;
use tempfile::TempDir;

use crate::StoredCommand;
use crate::disk::header::io_error;
use crate::disk::speaker_files::SpeakerFiles;
use crate::disk::{header, layers, ready_made};
use crate::model::layer::Model;
use crate::population::layer::Population;
use crate::references::layer::References;

/// What a store with references says of its validation.
pub(crate) const NOT_OF_REFERENCES: &str = "The method’s error rates were measured on people from the collection of \
    speech that it was built with (the background), and not on the people who were chosen for comparison in this case \
    (the \
    references). Each reference gave one sample, so they show how often strangers are confused, but not how often two \
    samples of one such person are taken for two people.";

/// An open store. Threads can share it.
///
/// It holds its model and its population in memory. Speakers and material are read anew by each call, so
/// it sees what other processes enrol and remove.
pub struct Store {
    pub(crate) model: Model,
    pub(crate) population: Population,
    /// They take the background's place as the population.
    pub(crate) references: Option<References>,
    pub(crate) speakers: SpeakerFiles,
    /// Whether the caller has stated that samples come as the background's did.
    pub(crate) has_same_conditions: bool,
    /// Whether its references are other than those in its folder.
    pub(crate) has_unsaved_references: bool,
    /// Its folder, if it is the ready-made model.
    unpacked: Option<TempDir>,
}

impl Store {
    /// Opens the store in `folder`, checking its version, its model and its population.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        header::read_version(folder)?;
        let folder = std::path::absolute(folder).map_err(io_error(folder))?;
        let (model, population, seal) = layers::read(&folder)?;
        let model = Model::open(model, &folder)?;
        let mut population = Population::open(population, &model)?;
        let references = layers::read_references(&folder, &seal)?;
        population.leeway = references
            .as_ref()
            .map_or(population.leeway, |own| own.leeway);
        Ok(Self {
            references: references
                .map(|file| References::open(file, &population))
                .transpose()?,
            population,
            model,
            speakers: SpeakerFiles {
                store: folder,
                seal,
            },
            has_same_conditions: false,
            has_unsaved_references: false,
            unpacked: None,
        })
    }

    /// Opens the model for recordings that is inside the program. It gives ratios only
    /// [with references](Self::with_references), and enrols speakers only once it is [adapted](Self::adapt).
    pub fn ready_made() -> Result<Self> {
        let folder = ready_made::unpack()?;
        let store = Self::open(folder.path())?;
        Ok(Self {
            unpacked: Some(folder),
            ..store
        })
    }

    /// States that samples come as the background's did: in the same language and style, by the same channel and
    /// through the same processing. A store of lattices, phones, posteriors or vectors cannot check that, so without
    /// this or references it gives scores and no ratios. Its answers repeat the statement. It lifts no other refusal.
    pub fn state_same_conditions(&mut self) {
        self.has_same_conditions = true;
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
        let mut validation = self.population.validate(&self.model)?;
        validation
            .notes
            .extend(self.references.iter().map(|_| NOT_OF_REFERENCES.into()));
        Ok(validation)
    }

    pub(crate) fn is_ready_made(&self) -> bool {
        self.unpacked.is_some()
    }

    pub(crate) fn extractor<'a>(&'a self, workspace: &'a Workspace) -> Extractor<'a> {
        Extractor::new(&self.model.streams, workspace)
    }

    /// Whether the model or the population was fitted on any of some material.
    pub(crate) fn was_fitted_on(&self, material: &ContentHashes) -> Result<bool> {
        Ok(self.model.material.holds(material)? || self.population.material.holds(material)?)
    }
}
