//! Opening a store, enrolling speakers, and turning material into a side that the store will judge.

use std::path::Path;

use phonoprint_config::Streams;
use phonoprint_corpus::{Argument, folded};
use phonoprint_extract::{
    CacheKind, Error, ErrorKind, Extractor, Needs, REVISION, Result, SideInputs, Workspace,
};
use phonoprint_systems::stored::Conditions;
use phonoprint_systems::{Calibrated, load_calibrated};
use score_fusion::Reading;
use serde::Serialize;

use crate::commands::StoredCommand;
use crate::disk::{self, damaged, io_error};
use crate::format::{BackgroundSummary, Screen, SpeakerFile, SystemFile};
use crate::habits::Tally;
use crate::recognisers::Recognisers;
use crate::sample::Sample;
use crate::screen::refusal;
use crate::speakers::Speakers;
use crate::{Material, streams, version1};

/// An open store. Threads can share it.
///
/// It holds the fitted system in memory. Speakers and material are read anew by each call, so it
/// sees what other processes enrol and remove.
pub struct Store {
    pub(crate) system: Calibrated,
    pub(crate) reports_ratio_as_score: bool,
    pub(crate) streams: Streams,
    pub(crate) recognisers: Recognisers,
    pub(crate) needs: Needs,
    pub(crate) background: BackgroundSummary,
    pub(crate) speakers: Speakers,
    pub(crate) conditions: Conditions,
    pub(crate) screens: Vec<Screen>,
    pub(crate) extraction_revision: u32,
}

/// A speaker as the store lists them.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Enrolled {
    /// Their name.
    pub speaker: String,
    /// The population that they are compared with, if one was given.
    pub group: Option<String>,
    /// How many sides they are enrolled on.
    pub sides: usize,
}

/// Who is enrolled.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Listing {
    /// Everyone whose file can be read, by name.
    pub speakers: Vec<Enrolled>,
    /// An error for each speaker's file that cannot. It stops no one else.
    pub damaged: Vec<Error>,
}

/// Deletes all that the store in `folder` and the workspace's cache hold of a speaker. The store is
/// not opened, so this works however damaged it is.
pub fn remove(folder: impl AsRef<Path>, name: &str, workspace: &Workspace) -> Result<()> {
    let store = folder.as_ref().to_owned();
    let system = disk::stated_checksum(&store.join(disk::SYSTEM)).unwrap_or_default();
    // The cache comes first, so that a failure there can be mended by the same call.
    if let Some(cache) = workspace.cache() {
        cache.remove_speaker(name)?;
    }
    Speakers { store, system }.remove(name)
}

impl Store {
    /// Opens the store in `folder`, checking its version and its system.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        disk::read_version(folder)?;
        let folder = std::path::absolute(folder).map_err(io_error(folder))?;
        let path = folder.join(disk::SYSTEM);
        let read = disk::read::<SystemFile, version1::SystemFile>(&path)?;
        let disk::Checked {
            mut record,
            checksum,
        } = read.ok_or_else(|| damaged(&path, "the file is missing"))?;
        let streams = streams::unpack(&record.streams, &folder)?;
        // Version 1 has no names of conditions. What it has of the background's counts is learned now.
        for screen in record
            .screens
            .iter_mut()
            .filter(|_| record.conditions.names.is_empty())
        {
            let counts = record.system.inner.background_counts(&screen.view);
            if let Some(stream) = streams.get(&screen.view.stream) {
                screen.learn_counts(
                    stream,
                    &Vec::from_iter(counts.iter().map(|counts| Tally::of(counts))),
                );
            }
        }
        let streams_by_name = record.streams.into_iter();
        let digests = streams_by_name.filter_map(|(name, stream)| Some((name, stream.recogniser?)));
        let needs = record
            .views
            .into_iter()
            .map(|needed| Needs::of(needed.view, needed.order));
        Ok(Self {
            system: load_calibrated(record.system),
            reports_ratio_as_score: record.reports_ratio_as_score,
            streams,
            recognisers: Recognisers {
                digests: digests.collect(),
                allowed: Vec::new(),
            },
            needs: needs.collect(),
            background: record.background,
            speakers: Speakers {
                store: folder,
                system: checksum,
            },
            conditions: record.conditions,
            screens: record.screens,
            extraction_revision: record.extraction_revision,
        })
    }

    /// The names of the streams that it reads.
    pub fn streams(&self) -> impl Iterator<Item = &str> {
        self.streams.keys().map(String::as_str)
    }

    /// The names of the conditions that it covers, the background's own first. A store of version 1
    /// has none.
    pub fn conditions(&self) -> &[String] {
        &self.conditions.names
    }

    /// The programs that it names, other than the known recognisers. It runs none of them until it is
    /// [allowed](Self::allow_command).
    pub fn commands(&self) -> Result<Vec<StoredCommand>> {
        self.recognisers
            .commands(&self.streams, &self.speakers.store)
    }

    /// Lets the command with this [token](StoredCommand::token) run. Show the command to the user
    /// first, since a store may come from anyone.
    pub fn allow_command(&mut self, token: &str) {
        self.recognisers.allowed.push(token.trim().into());
    }

    /// Adds one side to a speaker, who may be new. `group` is the background's group that they are
    /// to be compared with. Once this returns, the enrolment is on disk.
    pub fn enrol(
        &self,
        name: &str,
        group: Option<&str>,
        material: &Material,
        workspace: &Workspace,
    ) -> Result<Enrolled> {
        if name.trim().is_empty() {
            return Err(Error::new(
                ErrorKind::Request,
                "the speaker's name is empty; give one",
            ));
        }
        let group = self.group(group)?;
        let inputs = material.inputs(&self.streams, name, group.as_deref())?;
        let own = workspace.for_speaker(Some(name));
        let accepted = self.accept(&inputs, &Extractor::new(&self.streams, &own));
        let enrolled = accepted.and_then(|(sample, _)| self.add_side(name, group, &sample));
        // No one could remove a speaker from the cache who never came into the store.
        if let (Err(_), Some(cache)) = (&enrolled, own.cache())
            && matches!(self.speakers.find(name), Ok(None))
        {
            cache.clear(CacheKind::Decoded)?;
            cache.clear(CacheKind::Extracted)?;
        }
        enrolled
    }

    fn add_side(&self, name: &str, group: Option<String>, sample: &Sample) -> Result<Enrolled> {
        let lock = self.speakers.lock()?;
        let (others, damaged) = self.speakers.all()?;
        for other in others {
            other.refuse_double(name, &sample.whole)?;
        }
        for error in damaged {
            tracing::warn!("{error}");
        }
        let mut speaker = self
            .speakers
            .find(name)?
            .unwrap_or_else(|| SpeakerFile::new(name, None));
        if let (Some(old), Some(new)) = (&speaker.group, &group)
            && old != new
        {
            let message = format!(
                "{name:?} is in the group {old:?}, not {new:?}; to change that, remove and enrol \
                 them again"
            );
            return Err(Error::new(ErrorKind::Request, message));
        }
        speaker.group = speaker.group.or(group);
        speaker.add(sample)?;
        self.speakers.save(&mut speaker, &lock)?;
        Ok(listed(speaker))
    }

    /// Everyone enrolled, by name.
    pub fn list(&self) -> Result<Listing> {
        let (speakers, damaged) = self.speakers.all()?;
        let speakers = speakers.into_iter().map(listed).collect();
        Ok(Listing { speakers, damaged })
    }

    /// Extracts a side, refusing what the background cannot judge or already holds. Nothing is
    /// skipped: every file must be usable. The reading says which condition it is in.
    pub(crate) fn accept(
        &self,
        inputs: &SideInputs,
        extractor: &Extractor,
    ) -> Result<(Sample, Option<Reading>)> {
        if self.extraction_revision != REVISION {
            let problem = format!(
                "the store's features are of extraction revision {}, and this release makes those \
                 of revision {REVISION}; use the release that trained it, or train it again",
                self.extraction_revision
            );
            return Err(Error::at(ErrorKind::Store, &self.speakers.store, problem));
        }
        self.recognisers
            .check(&self.streams, &self.speakers.store, extractor)?;
        let mut extracted = extractor.extract(std::slice::from_ref(inputs), &self.needs)?;
        let Some(side) = extracted
            .sides
            .remove(0)
            .filter(|_| extracted.skipped.is_empty())
        else {
            let reasons: Vec<_> = extracted
                .skipped
                .into_iter()
                .map(|each| each.reason)
                .collect();
            return Err(Error::new(ErrorKind::Missing, reasons.join("\n")));
        };
        let known = &self.background.loop_lattices;
        if let Some(stream) = known.symmetric_difference(&extracted.loop_lattices).next() {
            let (ours, other) = ("the phone loop", "another recogniser");
            let (theirs, needed) = if known.contains(stream) {
                (other, ours)
            } else {
                (ours, other)
            };
            return Err(refusal(format!(
                "the lattices of {} in stream {stream:?} are from {theirs}, and the background's \
                 from {needed}; decode the recording with the background's tokenizer",
                side.id
            )));
        }
        if side.hashes().is_among(&self.background.hashes) {
            return Err(refusal(format!(
                "{} holds material that is in the store's background; train a store that leaves \
                 out this speaker, or their fold",
                side.id
            )));
        }
        let sample = self.in_pieces(side, inputs, extractor)?;
        let reading = self.check(&sample)?;
        Ok((sample, reading))
    }

    /// Refuses a population that gave the calibration no trials of its own.
    pub(crate) fn refuse_uncalibrated(&self, group: Option<&String>) -> Result<()> {
        match group {
            Some(group) if !self.system.knows(group) => Err(refusal(format!(
                "the background has too few speakers of the group {group:?} to calibrate a ratio \
                 for it; train on more of them"
            ))),
            _ => Ok(()),
        }
    }

    /// The background's own spelling of a group.
    pub(crate) fn group(&self, name: Option<&str>) -> Result<Option<String>> {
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
        Err(Error::new(ErrorKind::Request, message).cured_by(Argument::Group))
    }
}

fn listed(speaker: SpeakerFile) -> Enrolled {
    Enrolled {
        speaker: speaker.name,
        group: speaker.group,
        sides: speaker.sides.len(),
    }
}
