//! Opening a store, and turning material into a side that the store will judge.

use std::path::Path;

use phonoprint_config::Streams;
use phonoprint_corpus::{Argument, folded};
use phonoprint_extract::{Error, ErrorKind, Extractor, Needs, REVISION, Result, SideInputs};
use phonoprint_systems::stored::Conditions;
use phonoprint_systems::{Calibrated, load_calibrated};
use score_fusion::Reading;

use crate::commands::StoredCommand;
use crate::disk::{self, damaged, io_error};
use crate::format::{BackgroundSummary, Screen, SystemFile};
use crate::habits::Tally;
use crate::known_material::KnownMaterial;
use crate::recognisers::Recognisers;
use crate::records::Records;
use crate::sample::Sample;
use crate::screen::refusal;
use crate::speakers::Speakers;
use crate::{streams, version1};

/// An open store. Threads can share it.
///
/// It holds the fitted system in memory. Speakers and material are read anew by each call, so it
/// sees what other processes enrol and remove.
pub struct Store {
    pub(crate) name: String,
    pub(crate) system: Calibrated,
    pub(crate) reports_ratio_as_score: bool,
    pub(crate) streams: Streams,
    pub(crate) recognisers: Recognisers,
    pub(crate) needs: Needs,
    pub(crate) background: BackgroundSummary,
    pub(crate) known_material: KnownMaterial,
    pub(crate) speakers: Speakers,
    pub(crate) conditions: Conditions,
    pub(crate) screens: Vec<Screen>,
    pub(crate) extraction_revision: u32,
    pub(crate) validation_checksum: Option<String>,
}

impl Store {
    /// Opens the store in `folder`, checking its version and its system.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        disk::read_version(folder)?;
        let folder = std::path::absolute(folder).map_err(io_error(folder))?;
        let path = folder.join(disk::SYSTEM);
        let records = Records::read(&path, 1, 1)?;
        let records = records.ok_or_else(|| damaged(&path, "the file is missing"))?;
        let mut record = if records.is_version_1() {
            SystemFile::from(records.get::<version1::SystemFile>(0)?)
        } else {
            records.get(0)?
        };
        let known_material = KnownMaterial::open(&mut record.background, &folder)?;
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
            name: record.name,
            system: load_calibrated(record.system),
            reports_ratio_as_score: record.reports_ratio_as_score,
            streams,
            recognisers: Recognisers {
                digests: digests.collect(),
                allowed: Vec::new(),
            },
            needs: needs.collect(),
            background: record.background,
            known_material,
            speakers: Speakers {
                store: folder,
                system: records.checksum(),
            },
            conditions: record.conditions,
            screens: record.screens,
            extraction_revision: record.extraction_revision,
            validation_checksum: record.validation,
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
        if self.known_material.holds(side.hashes())? {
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
