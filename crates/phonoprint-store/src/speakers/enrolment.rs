//! Enrolling, listing and removing speakers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Instant;

use phonoprint_corpus::{folded, normalise_label};
use phonoprint_error::{Error, Result};
use phonoprint_extract::{CacheKind, ContentHashes, Extractor, Workspace};
use serde::Serialize;

use super::prepared::prepare_to_save;
use super::speaker::Speaker;
use crate::cases::examined::Examined;
use crate::cases::sample::Sample;
use crate::disk::format::SpeakerSummary;
use crate::disk::header;
use crate::disk::speaker_files::{Depth, SpeakerFiles};
use crate::{Material, Store};

/// The sides of a list are saved in batches, since saving a speaker takes longer the more sides they
/// have. A batch ends at this many sides, or once reading it has taken this many times as long as
/// saving the one before.
const MOST_IN_A_BATCH: usize = 256;
const READING_OVER_SAVING: u32 = 4;

/// What becomes of a side that its speaker is already enrolled on.
#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Refused,
    /// It counts as enrolled, so that a list can be run again after an interruption.
    Accepted,
}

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

/// Everyone enrolled in the store in `folder`, by name. Its model is not read, unless something
/// is amiss.
pub fn list(folder: impl AsRef<Path>) -> Result<Listing> {
    let folder = folder.as_ref();
    header::read_version(folder)?;
    let speakers = SpeakerFiles::of_unopened(folder);
    let listing = listing(&speakers);
    if !listing
        .as_ref()
        .is_ok_and(|listing| listing.damaged.is_empty())
    {
        // The fault may be the population's, whose checksum each speaker's file names.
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
    SpeakerFiles::of_unopened(folder.as_ref()).remove(name)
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
        let sample = self.new_sample(name, group, material, &self.extractor(&own));
        let enrolled = self
            .add_all(vec![sample], Repeats::Refused)
            .and_then(|mut all| all.remove(0));
        // No one could remove a speaker from the cache who never came into the store.
        if let (Err(_), Some(cache)) = (&enrolled, own.cache())
            && matches!(self.speakers.find(name, Depth::Whole), Ok(None))
        {
            cache.clear(CacheKind::Decoded)?;
            cache.clear(CacheKind::Extracted)?;
        }
        enrolled
    }

    /// Enrols each side in turn, and returns what became of each. One that is refused stops no other,
    /// and one that its speaker is already enrolled on is not added again. If the work is cancelled or
    /// the store cannot be locked, all that are left get that error. Nothing is cached.
    pub fn enrol_all(
        &self,
        sides: &[NewSide],
        workspace: &Workspace,
    ) -> Result<Vec<Result<Enrolled>>> {
        workspace.cancellation().check()?;
        let mut outcomes = Vec::new();
        if let Err(error) = self.enrol_each(sides, workspace, |outcome| outcomes.push(outcome)) {
            outcomes.resize(sides.len(), Err(error));
        }
        Ok(outcomes)
    }

    /// As [`enrol_all`](Self::enrol_all), but hands each outcome to `take` as soon as the side is on
    /// disk. It fails where that gives an error to all that are left.
    pub fn enrol_each(
        &self,
        sides: &[NewSide],
        workspace: &Workspace,
        mut take: impl FnMut(Result<Enrolled>),
    ) -> Result<()> {
        let task = workspace.start("enrolling", sides.len())?;
        let within = workspace.for_one_of_many();
        let extractor = self.extractor(&within);
        let (mut batch, mut due) = (Vec::new(), Instant::now());
        for (number, side) in (1..).zip(sides) {
            let group = side.group.as_deref();
            batch.push(self.new_sample(&side.speaker, group, &side.material, &extractor));
            task.advance(1)?;
            let now = Instant::now();
            if now >= due || batch.len() == MOST_IN_A_BATCH || number == sides.len() {
                let outcomes = self.add_all(std::mem::take(&mut batch), Repeats::Accepted)?;
                outcomes.into_iter().for_each(&mut take);
                due = Instant::now() + READING_OVER_SAVING * now.elapsed();
            }
        }
        Ok(())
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
        if self.is_ready_made() || self.has_unsaved_references {
            return Err(Error::request(
                "this store is not saved in a folder, so no one can be enrolled in it; adapt it into a new folder, \
                 and enrol speakers there",
            ));
        }
        if name.trim().is_empty() {
            return Err(Error::request("the speaker's name is empty; give one"));
        }
        let group = self.population.group(group)?;
        Ok(Examined::new(self, material, name, group.as_deref(), extractor)?.sample)
    }

    /// Adds the samples under one lock, and reads and saves each of their speakers once.
    fn add_all(
        &self,
        samples: Vec<Result<Sample>>,
        repeats: Repeats,
    ) -> Result<Vec<Result<Enrolled>>> {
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
        let all = self.speakers.summaries(Depth::Summary)?;
        for error in all.damaged {
            tracing::warn!("{error}");
        }
        let mut related = all.readable;
        related
            .retain(|other| hashes.touches(&other.hashes) || names.contains(&folded(&other.name)));
        let mut changed = BTreeMap::new();
        let add = |sample: Result<Sample>| self.add_side(&sample?, &related, &mut changed, repeats);
        let mut outcomes = Vec::from_iter(samples.into_iter().map(add));
        for mut speaker in changed.into_values() {
            let prepared = prepare_to_save(&self.population, &mut speaker);
            let saved = prepared.and_then(|()| self.speakers.save(&mut speaker, &lock));
            if let Err(error) = saved {
                let is_theirs = |own: &Enrolled| own.speaker == speaker.summary.name;
                let theirs = outcomes
                    .iter_mut()
                    .filter(|own| own.as_ref().is_ok_and(is_theirs));
                theirs.for_each(|outcome| *outcome = Err(error.clone()));
            }
        }
        Ok(outcomes)
    }

    /// Adds a side to its speaker among those who are `changed` and not yet saved.
    fn add_side(
        &self,
        sample: &Sample,
        saved: &[SpeakerSummary],
        changed: &mut BTreeMap<String, Speaker>,
        repeats: Repeats,
    ) -> Result<Enrolled> {
        let name = &sample.whole.speaker;
        for other in saved.iter().chain(changed.values().map(|own| &own.summary)) {
            other.refuse_double(name, &sample.whole)?;
        }
        let key = normalise_label(name).into_owned();
        let mut speaker = match changed.remove(&key) {
            Some(speaker) => speaker,
            None => (self.speakers.find(name, Depth::Whole)?)
                .unwrap_or_else(|| Speaker::new(name, None)),
        };
        let added = if repeats == Repeats::Accepted && speaker.has(sample) {
            tracing::info!("{name:?} is already enrolled on {}", sample.whole.id);
            speaker.join_group(sample)
        } else {
            speaker.add(sample)
        };
        let outcome = added.map(|()| listed(&speaker.summary));
        if !speaker.sides.is_empty() {
            changed.insert(key, speaker);
        }
        outcome
    }
}

fn listing(speakers: &SpeakerFiles) -> Result<Listing> {
    let all = speakers.summaries(Depth::CheckedSummary)?;
    Ok(Listing {
        speakers: all.readable.iter().map(listed).collect(),
        damaged: all.damaged,
    })
}

fn listed(speaker: &SpeakerSummary) -> Enrolled {
    Enrolled {
        speaker: speaker.name.clone(),
        group: speaker.group.clone(),
        sides: speaker.sides,
    }
}
