//! An open store's population.

use std::path::PathBuf;

use phonoprint_corpus::{Argument, folded};
use phonoprint_error::{Error, Result};
use phonoprint_extract::Needs;
use phonoprint_systems::AnySystem;
use phonoprint_systems::stored::{Calibrator, Conditions};

use super::content::Content;
use crate::disk::format::{BackgroundSummary, Leeway, PopulationFile, Screen};
use crate::disk::known_material::KnownMaterial;
use crate::disk::layers::POPULATION_HASHES;
use crate::disk::validation_file::ValidationFile;
use crate::model::layer::Model;

pub(crate) struct Population {
    /// The model's system, with this population's cohorts.
    pub system: AnySystem,
    /// What that reads of each side, and the views that measure its condition.
    pub needs: Needs,
    pub calibrator: Calibrator,
    pub conditions: Conditions,
    pub screens: Vec<Screen>,
    pub contents: Vec<Content>,
    /// References widen it.
    pub leeway: Leeway,
    pub background: BackgroundSummary,
    /// Its material, unless that is the model's.
    pub material: KnownMaterial,
    /// Why it gives scores but no ratios, if it does.
    pub withholds_ratios: Option<String>,
    folder: PathBuf,
    validation: Option<String>,
}

impl Population {
    pub fn open(file: PopulationFile, model: &Model) -> Result<Self> {
        let mut system = model.file.system.clone();
        system.swap_cohorts(&mut file.cohorts.into_iter());
        Ok(Self {
            system,
            needs: Needs::from_iter([model.needs(), Needs::of_each(&file.conditions.views)]),
            leeway: Leeway {
                most_misfit: file.conditions.most_misfit(),
                unknown_tokens: 1.0,
                has_other_counts: false,
            },
            contents: file.contents,
            calibrator: file.calibrator,
            conditions: file.conditions,
            screens: file.screens,
            background: file.background,
            material: KnownMaterial::open(file.material, model.folder.join(POPULATION_HASHES))?,
            withholds_ratios: file.withholds_ratios,
            folder: model.folder.clone(),
            validation: file.validation,
        })
    }

    /// Its held-out trials and its plain values, if it has kept any.
    pub fn validation_file(&self) -> Result<Option<ValidationFile>> {
        let read = |checksum| ValidationFile::read(&self.folder, checksum);
        self.validation.as_deref().map(read).transpose()
    }

    /// Refuses a population that gave the calibration no trials of its own.
    pub fn refuse_uncalibrated(&self, group: Option<&String>) -> Result<()> {
        match group {
            Some(group) if !self.calibrator.knows(group) => Err(Error::refusal(format!(
                "the background has too few speakers of the group {group:?} to calibrate a ratio \
                 for it; train on more of them"
            ))),
            _ => Ok(()),
        }
    }

    /// The background's own spelling of a group.
    pub fn group(&self, name: Option<&str>) -> Result<Option<String>> {
        let Some(name) = name else {
            return Ok(None);
        };
        let groups = &self.background.groups;
        let alike = || groups.iter().find(|group| folded(group) == folded(name));
        if let Some(group) = groups.get(name).or_else(alike) {
            self.refuse_uncalibrated(Some(group))?;
            return Ok(Some(group.clone()));
        }
        let message = format!(
            "the background has no group {name:?}, only {groups:?}; choose one, or train on the \
             right population"
        );
        Err(Error::request(message).cured_by(Argument::Group))
    }

    /// What qualifies all that is learned from its background.
    pub fn caveats(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.background.has_sessions {
            let note = "The background marks no sessions, so a speaker's samples there may share a device and a room. The \
                        ratio may be overstated, so it is not put in words.";
            notes.push(note.into());
        }
        notes
    }
}
