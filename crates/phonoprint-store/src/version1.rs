//! Format version 1, and its migration. A file is migrated in memory whenever it is read.
//!
//! Its records of systems need no code here. Version 2 has the same, except that it gives names to
//! the members of pairs, and MessagePack reads a record from a pair as well as from a map.

use std::collections::BTreeMap;
use std::path::PathBuf;

use phonoprint_extract::ContentHashes;
use phonoprint_systems::stored;
use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::format::{self, BackgroundSummary, EnrolledSide, NeededView, Screen, SpeakerSummary};
use crate::speaker::Speaker;

/// The one revision of extraction that version 1 was written with.
const EXTRACTION_REVISION: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct SystemFile {
    name: String,
    settings: String,
    streams: BTreeMap<String, Stream>,
    needs: Needs,
    system: stored::System,
    calibrator: stored::Calibrator,
    reports_ratio_as_score: bool,
    screens: Vec<Screen>,
    background: BackgroundSummary,
}

#[derive(Deserialize)]
struct Stream {
    settings: String,
    /// The corpus root on the machine that trained the store.
    root: PathBuf,
    attachments: BTreeMap<String, ByteBuf>,
    recogniser: Option<String>,
}

#[derive(Deserialize)]
struct Needs {
    wanted: Vec<NeededView>,
}

#[derive(Deserialize)]
pub(crate) struct SpeakerFile {
    name: String,
    group: Option<String>,
    sides: Vec<Side>,
    marks: ContentHashes,
    system: String,
}

#[derive(Deserialize)]
struct Side {
    identity: Identity,
    views: Vec<stored::SideView>,
}

/// Its other fields were always empty.
#[derive(Deserialize)]
struct Identity {
    id: String,
}

impl From<SystemFile> for format::SystemFile {
    fn from(mut old: SystemFile) -> Self {
        forget_groups(&mut old.system);
        let streams = old.streams.into_iter().map(|(name, stream)| {
            let stream = format::Stream {
                settings: stream.settings,
                attachments: stream.attachments,
                recogniser: stream.recogniser,
                outside_root: Some(stream.root),
            };
            (name, stream)
        });
        Self {
            name: old.name,
            settings: old.settings,
            extraction_revision: EXTRACTION_REVISION,
            streams: streams.collect(),
            views: old.needs.wanted,
            system: stored::Calibrated {
                inner: Box::new(old.system),
                calibrator: old.calibrator,
            },
            reports_ratio_as_score: old.reports_ratio_as_score,
            screens: old.screens,
            background: old.background,
            conditions: stored::Conditions::default(),
            validation: None,
        }
    }
}

/// Version 1 gave a speaker's group to the store's own calibration only. The calibrated parts of a
/// fusion never saw it, so they give the same scores without their groups.
fn forget_groups(system: &mut stored::System) {
    match system {
        stored::System::Calibrated(part) => {
            part.calibrator.groups.clear();
            forget_groups(&mut part.inner);
        }
        stored::System::Fusion(fusion) => fusion.parts.iter_mut().for_each(forget_groups),
        stored::System::CohortNorm(norm) => {
            for member in &mut norm.members {
                forget_groups(&mut member.system);
            }
        }
        // No other system can hold a fusion.
        _ => {}
    }
}

impl From<SpeakerFile> for Speaker {
    fn from(old: SpeakerFile) -> Self {
        let summary = SpeakerSummary {
            name: old.name,
            group: old.group,
            sides: old.sides.len(),
            hashes: old.marks,
            system: old.system,
        };
        let sides = old.sides.into_iter().map(|side| EnrolledSide {
            name: side.identity.id,
            features: stored::Side { views: side.views },
            pieces: Vec::new(),
        });
        Self {
            summary,
            sides: sides.collect(),
        }
    }
}
