//! An open store's model, and the sides that it extracts.

use std::path::{Path, PathBuf};

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{Extractor, Needs, REVISION, Side, SideInputs, Streams};

use crate::StoredCommand;
use crate::disk::format::ModelFile;
use crate::disk::known_material::KnownMaterial;
use crate::disk::layers::MODEL_HASHES;
use crate::disk::streams;

pub(crate) struct Model {
    pub file: ModelFile,
    /// The store's folder.
    pub folder: PathBuf,
    pub streams: Streams,
    /// The tokens of the commands that the caller has allowed.
    pub allowed: Vec<String>,
    /// The material that it was fitted on.
    pub material: KnownMaterial,
}

impl Model {
    pub fn open(file: ModelFile, folder: &Path) -> Result<Self> {
        Ok(Self {
            folder: folder.into(),
            streams: streams::unpack(&file.streams, folder)?,
            allowed: Vec::new(),
            material: KnownMaterial::open(file.material.clone(), folder.join(MODEL_HASHES))?,
            file,
        })
    }

    /// What its system reads of each side.
    pub fn needs(&self) -> Needs {
        self.file
            .views
            .iter()
            .map(|needed| Needs::of(needed.view.clone(), needed.order))
            .collect()
    }

    pub fn commands(&self) -> Result<Vec<StoredCommand>> {
        let mut commands = Vec::new();
        for (name, stream) in &self.streams {
            let digest = self.recogniser(name).unwrap_or_default();
            commands.extend(StoredCommand::of(stream, digest, &self.folder)?);
        }
        Ok(commands)
    }

    /// Extracts a side just as those that it was fitted on were extracted, or refuses. Nothing is
    /// skipped: every file must be usable.
    pub fn extract(
        &self,
        inputs: &SideInputs,
        needs: &Needs,
        extractor: &Extractor,
    ) -> Result<Side> {
        self.check_extraction(extractor)?;
        let mut extracted = extractor.extract(std::slice::from_ref(inputs), needs)?;
        let Some(side) = extracted
            .sides
            .remove(0)
            .filter(|_| extracted.skipped.is_empty())
        else {
            let reasons = Vec::from_iter(extracted.skipped.into_iter().map(|each| each.reason));
            return Err(Error::new(ErrorKind::Missing, reasons.join("\n")));
        };
        let known = &self.file.loop_lattices;
        if let Some(stream) = known.symmetric_difference(&extracted.loop_lattices).next() {
            let (ours, other) = ("the phone loop", "another recogniser");
            let (theirs, needed) = if known.contains(stream) {
                (other, ours)
            } else {
                (ours, other)
            };
            return Err(Error::refusal(format!(
                "the lattices of {} in stream {stream:?} are from {theirs}, and the background's \
                 from {needed}; decode the recording with the background's tokenizer",
                side.id
            )));
        }
        Ok(side)
    }

    /// The name of a stream of `needs` that `other` does not make the same features of, if there is one.
    pub fn unlike_stream<'a>(&self, other: &Self, needs: &'a Needs) -> Option<&'a str> {
        let settings = |model: &Self, name: &str| {
            let stream = model.streams.get(name)?;
            let recogniser = model.recogniser(name).map(String::from);
            let of_loop = model.file.loop_lattices.contains(name);
            let revision = model.file.extraction_revision;
            Some((
                stream.feature_settings(),
                stream.attachments.clone(),
                recogniser,
                of_loop,
                revision,
            ))
        };
        needs
            .streams()
            .into_iter()
            .find(|name| settings(self, name) != settings(other, name))
    }

    /// The digest that a stream's recogniser had in training.
    fn recogniser(&self, stream: &str) -> Option<&str> {
        self.file.streams.get(stream)?.recogniser.as_deref()
    }

    /// Whether its recognisers may run, and would give what they gave in training. Nothing is run.
    fn check_extraction(&self, extractor: &Extractor) -> Result<()> {
        let revision = self.file.extraction_revision;
        if revision != REVISION {
            let problem = format!(
                "the store's features are of extraction revision {revision}, and this release makes those \
                 of revision {REVISION}; use the release that trained it, or train it again"
            );
            return Err(Error::at(ErrorKind::Store, &self.folder, problem));
        }
        for command in self.commands()? {
            if !self.allowed.contains(&command.token) {
                return Err(command.not_allowed());
            }
        }
        for (name, stream) in &self.streams {
            if stream.transcript.is_some() {
                return Err(Error::refusal(format!(
                    "stream {name:?} was trained on given transcripts, and new speech has only \
                     recognised words; train the store again without `transcript`"
                )));
            }
            if extractor.recogniser_digest(name)?.as_deref() != self.recogniser(name) {
                return Err(Error::refusal(format!(
                    "the recogniser of stream {name:?} is not the one that the store was trained \
                     with, since its program or model has changed; install that one, or train the \
                     store again"
                )));
            }
        }
        Ok(())
    }
}
