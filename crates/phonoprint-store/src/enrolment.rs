//! Enrolling, listing and removing speakers.

use std::collections::HashSet;
use std::path::Path;

use phonoprint_corpus::folded;
use phonoprint_extract::{
    CacheKind, ContentHashes, Error, ErrorKind, Extractor, Result, Workspace,
};
use serde::Serialize;

use crate::disk;
use crate::format::SpeakerSummary;
use crate::sample::Sample;
use crate::speaker::Speaker;
use crate::speakers::{Lock, Speakers};
use crate::{Material, Store};

/// So many sides of a list are extracted, and then added under one lock.
const SIDES_AT_ONCE: usize = 256;

/// One side of a list that is to be enrolled.
#[derive(Debug, Clone)]
pub struct NewSide {
    /// Whose it is.
    pub speaker: String,
    /// The background's group that they are to be compared with.
    pub group: Option<String>,
    /// Its speech.
    pub material: Material,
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

/// Everyone enrolled in the store in `folder`, by name. Its system is not read, unless something
/// is amiss.
pub fn list(folder: impl AsRef<Path>) -> Result<Listing> {
    let folder = folder.as_ref();
    disk::read_version(folder)?;
    let speakers = Speakers::of_unopened(folder);
    let listing = listing(&speakers);
    if !listing
        .as_ref()
        .is_ok_and(|listing| listing.damaged.is_empty())
    {
        // The fault may be the system's, whose checksum each speaker's file names.
        Store::open(folder)?;
    }
    listing
}

/// Deletes all that the store in `folder` and the workspace's cache hold of a speaker. The store is
/// not opened, so this works however damaged it is.
pub fn remove(folder: impl AsRef<Path>, name: &str, workspace: &Workspace) -> Result<()> {
    // The cache comes first, so that a failure there can be mended by the same call.
    if let Some(cache) = workspace.cache() {
        cache.remove_speaker(name)?;
    }
    Speakers::of_unopened(folder.as_ref()).remove(name)
}

impl Store {
    /// Adds one side to a speaker, who may be new. `group` is the background's group that they are
    /// to be compared with. Once this returns, the enrolment is on disk.
    pub fn enrol(
        &self,
        name: &str,
        group: Option<&str>,
        material: &Material,
        workspace: &Workspace,
    ) -> Result<Enrolled> {
        let own = workspace.for_speaker(Some(name));
        let sample = self.new_sample(name, group, material, &Extractor::new(&self.streams, &own));
        let enrolled = self.add_all(vec![sample]).and_then(|mut all| all.remove(0));
        // No one could remove a speaker from the cache who never came into the store.
        if let (Err(_), Some(cache)) = (&enrolled, own.cache())
            && matches!(self.speakers.find(name), Ok(None))
        {
            cache.clear(CacheKind::Decoded)?;
            cache.clear(CacheKind::Extracted)?;
        }
        enrolled
    }

    /// Enrols each side in turn, and returns what became of each. One that is refused stops no other.
    /// If the work is cancelled or the store cannot be locked, all that are left get that error. Nothing
    /// is cached.
    pub fn enrol_all(
        &self,
        sides: &[NewSide],
        workspace: &Workspace,
    ) -> Result<Vec<Result<Enrolled>>> {
        let task = workspace.start("enrolling", sides.len())?;
        let within = workspace.for_one_of_many();
        let extractor = Extractor::new(&self.streams, &within);
        let mut outcomes = Vec::new();
        let enrol_some = |some: &[NewSide]| {
            let mut samples = Vec::new();
            for side in some {
                let group = side.group.as_deref();
                samples.push(self.new_sample(&side.speaker, group, &side.material, &extractor));
                task.advance(1)?;
            }
            self.add_all(samples)
        };
        for some in sides.chunks(SIDES_AT_ONCE) {
            match enrol_some(some) {
                Ok(more) => outcomes.extend(more),
                Err(error) => {
                    outcomes.resize(sides.len(), Err(error));
                    break;
                }
            }
        }
        Ok(outcomes)
    }

    /// Everyone enrolled, by name.
    pub fn list(&self) -> Result<Listing> {
        listing(&self.speakers)
    }

    /// A side that has passed the store's checks, with its speaker and group.
    fn new_sample(
        &self,
        name: &str,
        group: Option<&str>,
        material: &Material,
        extractor: &Extractor,
    ) -> Result<Sample> {
        if name.trim().is_empty() {
            return Err(Error::new(
                ErrorKind::Request,
                "the speaker's name is empty; give one",
            ));
        }
        let inputs = material.inputs(&self.streams, name, self.group(group)?.as_deref())?;
        Ok(self.accept(&inputs, extractor)?.0)
    }

    fn add_all(&self, samples: Vec<Result<Sample>>) -> Result<Vec<Result<Enrolled>>> {
        let sides = Vec::from_iter(samples.iter().flatten().map(|sample| &sample.whole));
        if sides.is_empty() {
            return Ok(samples
                .into_iter()
                .filter_map(Result::err)
                .map(Err)
                .collect());
        }
        let hashes = ContentHashes::union(sides.iter().map(|side| side.hashes()));
        let names: HashSet<_> = sides.iter().map(|side| folded(&side.speaker)).collect();
        let lock = self.speakers.lock()?;
        let all = self.speakers.summaries(false)?;
        for error in all.damaged {
            tracing::warn!("{error}");
        }
        let mut related = all.readable;
        related
            .retain(|other| hashes.touches(&other.hashes) || names.contains(&folded(&other.name)));
        let add = |sample: Result<Sample>| {
            let summary = self.add_side(&sample?, &related, &lock)?;
            related.retain(|other| other.name != summary.name);
            related.push(summary.clone());
            Ok(listed(summary))
        };
        Ok(samples.into_iter().map(add).collect())
    }

    fn add_side(
        &self,
        sample: &Sample,
        others: &[SpeakerSummary],
        lock: &Lock,
    ) -> Result<SpeakerSummary> {
        let (name, group) = (&sample.whole.speaker, &sample.whole.group);
        for other in others {
            other.refuse_double(name, &sample.whole)?;
        }
        let found = self.speakers.find(name)?;
        let mut speaker = found.unwrap_or_else(|| Speaker::new(name, None));
        if let (Some(old), Some(new)) = (&speaker.summary.group, group)
            && old != new
        {
            let message = format!(
                "{name:?} is in the group {old:?}, not {new:?}; to change that, remove and enrol \
                 them again"
            );
            return Err(Error::new(ErrorKind::Request, message));
        }
        speaker.summary.group = speaker.summary.group.or(group.clone());
        speaker.add(sample)?;
        let prepared = self.prepare(&speaker.samples())?;
        self.speakers.save(&mut speaker, &prepared, lock)?;
        Ok(speaker.summary)
    }
}

fn listing(speakers: &Speakers) -> Result<Listing> {
    let all = speakers.summaries(true)?;
    Ok(Listing {
        speakers: all.readable.into_iter().map(listed).collect(),
        damaged: all.damaged,
    })
}

fn listed(speaker: SpeakerSummary) -> Enrolled {
    Enrolled {
        speaker: speaker.name,
        group: speaker.group,
        sides: speaker.sides,
    }
}
