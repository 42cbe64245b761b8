//! Format version 2, which has the model and the population in one record.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use phonoprint_error::Result;
use phonoprint_extract::{Condition, ContentHashes};
use phonoprint_systems::stored::Calibrated;
use serde::Deserialize;

use super::version2_ratios::OldConditions;
use crate::disk::format::{
    BackgroundSummary, HashIndex, Hashes, ModelFile, NeededView, PopulationFile, Screen, Stream,
};

#[derive(Deserialize)]
pub(super) struct SystemFile {
    pub name: String,
    pub settings: String,
    pub extraction_revision: u32,
    pub streams: BTreeMap<String, Stream>,
    /// Those that measure conditions are among them.
    pub views: Vec<NeededView>,
    pub system: Calibrated,
    pub reports_ratio_as_score: bool,
    pub screens: Vec<Screen>,
    pub background: OldBackground,
    pub conditions: OldConditions,
    pub validation: Option<String>,
}

/// Version 1 lacks the fields that have defaults.
#[derive(Deserialize)]
pub(super) struct OldBackground {
    sides: usize,
    speakers: usize,
    groups: BTreeSet<String>,
    #[serde(default)]
    group_speakers: BTreeMap<String, usize>,
    has_sessions: bool,
    #[serde(alias = "marks")]
    hashes: ContentHashes,
    #[serde(default)]
    hash_index: Option<HashIndex>,
    #[serde(default)]
    loop_lattices: BTreeSet<String>,
}

pub(super) fn layers(mut old: SystemFile, folder: &Path) -> Result<(ModelFile, PopulationFile)> {
    old.views
        .retain(|needed| !old.conditions.views.contains(&needed.view));
    for stream in old.streams.values_mut() {
        if stream
            .settings
            .lines()
            .any(|line| line.starts_with("audio = "))
        {
            stream.settings.insert_str(0, "find_speech = false\n");
        }
    }
    let (mut system, background) = (*old.system.inner, old.background);
    let cohorts = system.swap_cohorts(&mut std::iter::empty());
    let (calibrator, conditions) =
        old.conditions
            .migrate(old.system.calibrator, old.validation.as_deref(), folder)?;
    // The styles of typing have kept their names.
    let has_style = |style: &Condition| {
        !style.is_of_audio() && conditions.names.iter().any(|name| name == style.name())
    };
    let simulates = !conditions.simulated.is_empty()
        || Condition::built_in(&conditions.views).iter().any(has_style);
    let model = ModelFile {
        name: old.name,
        settings: old.settings,
        extraction_revision: old.extraction_revision,
        streams: old.streams,
        loop_lattices: background.loop_lattices,
        views: old.views,
        system,
        reports_ratio_as_score: old.reports_ratio_as_score,
        simulates,
        material: Hashes {
            inline: background.hashes,
            index: background.hash_index,
        },
    };
    let population = PopulationFile {
        model: String::new(),
        cohorts,
        calibrator,
        conditions,
        screens: old.screens,
        contents: Vec::new(),
        background: BackgroundSummary {
            sides: background.sides,
            speakers: background.speakers,
            groups: background.groups,
            group_speakers: background.group_speakers,
            has_sessions: background.has_sessions,
        },
        material: Hashes::default(),
        validation: old.validation,
        withholds_ratios: None,
    };
    Ok((model, population))
}
