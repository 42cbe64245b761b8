//! Format version 1, which knows nothing of conditions.
//!
//! Its records of systems need no code here. Version 2 has the same, except that it gives names to
//! the members of pairs, and MessagePack reads a record from a pair as well as from a map.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ngram_counts::Vocabulary;
use phonoprint_corpus::Identity;
use phonoprint_error::Result;
use phonoprint_extract::{ContentHashes, Features, Side, View};
use phonoprint_systems::AnySystem;
use phonoprint_systems::stored::{Calibrated, Calibrator};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::version2;
use super::version2::OldBackground;
use super::version2_ratios::OldConditions;
use crate::disk::format::{
    EnrolledSide, ModelFile, NeededView, PopulationFile, Screen, SpeakerSummary, Stream,
};
use crate::disk::streams;
use crate::population::habits::Tally;
use crate::speakers::speaker::Speaker;

/// The one revision of extraction that version 1 was written with.
const EXTRACTION_REVISION: u32 = 1;

#[derive(Deserialize)]
pub(super) struct SystemFile {
    name: String,
    settings: String,
    streams: BTreeMap<String, OldStream>,
    needs: OldNeeds,
    system: AnySystem,
    calibrator: Calibrator,
    reports_ratio_as_score: bool,
    screens: Vec<Screen>,
    background: OldBackground,
}

#[derive(Deserialize)]
struct OldStream {
    settings: String,
    /// The corpus root on the machine that trained the store.
    root: PathBuf,
    attachments: BTreeMap<String, ByteBuf>,
    recogniser: Option<String>,
}

#[derive(Deserialize)]
struct OldNeeds {
    wanted: Vec<NeededView>,
}

#[derive(Deserialize)]
pub(super) struct SpeakerFile {
    name: String,
    group: Option<String>,
    sides: Vec<OldSide>,
    marks: ContentHashes,
    system: String,
}

#[derive(Deserialize)]
struct OldSide {
    identity: OldIdentity,
    views: Vec<OldView>,
}

#[derive(Deserialize)]
struct OldView {
    view: View,
    features: Features,
}

/// Its other fields were always empty.
#[derive(Deserialize)]
struct OldIdentity {
    id: String,
}

pub(super) fn layers(mut old: SystemFile, folder: &Path) -> Result<(ModelFile, PopulationFile)> {
    forget_groups(&mut old.system);
    let with_root = |(name, stream): (String, OldStream)| {
        let stream = Stream {
            settings: stream.settings,
            attachments: stream.attachments,
            recogniser: stream.recogniser,
            outside_root: Some(stream.root),
        };
        (name, stream)
    };
    let streams = old.streams.into_iter().map(with_root).collect();
    let specs = streams::unpack(&streams, folder)?;
    for screen in &mut old.screens {
        let tallies = background_tallies(&mut old.system, &screen.view);
        if let Some(stream) = specs.get(&screen.view.stream) {
            screen.learn_counts(stream.tokens.has_words, &tallies);
        }
    }
    let (model, mut population) = version2::layers(
        version2::SystemFile {
            name: old.name,
            settings: old.settings,
            extraction_revision: EXTRACTION_REVISION,
            streams,
            views: old.needs.wanted,
            system: Calibrated {
                inner: Box::new(old.system),
                calibrator: old.calibrator,
            },
            reports_ratio_as_score: old.reports_ratio_as_score,
            screens: old.screens,
            background: old.background,
            conditions: OldConditions::default(),
            validation: None,
        },
        folder,
    )?;
    if specs
        .values()
        .any(|stream| stream.has_audio() || stream.tokens.has_words)
    {
        population.withholds_ratios = Some(format!(
            "an earlier release trained this store, so it cannot check how speech was recorded, and it \
             takes a shared topic for identity; train a new one with `phonoprint train CONFIG --out NEW \
             --enrolled-from {}`",
            shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default()
        ));
    }
    Ok((model, population))
}

/// Version 1 gave a speaker's group to the store's own calibration only. The calibrated parts of a
/// fusion never saw it, so they give the same scores without their groups.
fn forget_groups(system: &mut AnySystem) {
    if let AnySystem::Calibrated(part) = system {
        part.calibrator.groups.clear();
    }
    system.inner().into_iter().for_each(forget_groups);
}

/// What a system still shows of its background in one view: each side, if it keeps those as a cohort, or
/// else all of them together, if it has a vocabulary.
fn background_tallies(system: &mut AnySystem, view: &View) -> Vec<Tally> {
    let pooled = |vocabulary: &Vocabulary| vec![Tally::of(vocabulary.background())];
    let vectoriser = match system {
        AnySystem::Cosine(own) => &own.vectoriser,
        AnySystem::LinearSvm(own) => &own.vectoriser,
        AnySystem::KernelSvm(own) => &own.vectoriser,
        AnySystem::Plda(own) => &own.vectoriser,
        AnySystem::Llr(own) if own.view == *view => return pooled(&own.vocabulary),
        AnySystem::CohortNorm(own) => {
            let sides = own.members.iter().flat_map(|member| &member.cohort);
            let counts = sides.filter_map(|side| side.features(view).ok()?.as_counts());
            return counts.map(|counts| Tally::of(&counts)).collect();
        }
        _ => {
            let mut of_each = system
                .inner()
                .into_iter()
                .map(|inner| background_tallies(inner, view));
            return of_each
                .find(|tallies| !tallies.is_empty())
                .unwrap_or_default();
        }
    };
    let sources = vectoriser.parts.iter().map(|part| &part.source);
    let vocabulary = sources
        .filter(|source| source.view == *view)
        .find_map(|source| source.fitted.get().ok());
    vocabulary.as_deref().map(pooled).unwrap_or_default()
}

pub(super) fn speaker(old: SpeakerFile) -> Speaker {
    let summary = SpeakerSummary {
        name: old.name,
        group: old.group,
        sides: old.sides.len(),
        hashes: old.marks,
        system: old.system,
    };
    let sides = old.sides.into_iter().map(|side| {
        let views = side.views.into_iter().map(|own| (own.view, own.features));
        EnrolledSide {
            name: side.identity.id,
            features: Side::new(Identity::default(), views),
            pieces: Vec::new(),
        }
    });
    Speaker {
        summary,
        prepared: None,
        sides: sides.collect(),
    }
}
