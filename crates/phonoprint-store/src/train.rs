//! Fitting a system and its calibration into a new store.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use phonoprint_config::Config;
use phonoprint_corpus::{Argument, hold_off_exit, scratch_folder_in, sync_folder};
use phonoprint_extract::{
    ContentHashes, Error, ErrorKind, Extractor, REVISION, Result, Side, SideInputs, Workspace,
};
use phonoprint_systems::{Calibrated, Context, Plan};
use serde::Serialize;

use crate::disk::{self, io_error};
use crate::format::{BackgroundSummary, NeededView, Screen, SystemFile};
use crate::streams;

/// What a store is trained on.
pub struct Background<'a> {
    /// Where the sides are.
    pub sides: &'a [SideInputs],
    /// The enrolment sizes to tune and fuse at, beside those that every store prepares for.
    pub enrol_sides: &'a [usize],
}

/// What a new store was trained on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trained {
    /// The system's name.
    pub system: String,
    /// The number of background sides.
    pub sides: usize,
    /// The number of background speakers.
    pub speakers: usize,
}

/// Fits `plan`, one of the systems of `config`, and makes the store `folder`, which must be new or
/// empty.
pub fn train(
    config: &Config,
    plan: &Plan,
    background: &Background,
    folder: &Path,
    workspace: &Workspace,
) -> Result<Trained> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        let problem =
            "exists already, and may hold enrolments; choose another folder, or remove it";
        return Err(Error::at(ErrorKind::Output, folder, problem).cured_by(Argument::Out));
    }
    if let Some(stream) = &plan.spec.outside_scores {
        return Err(phonoprint_systems::Error::OutsideScores(stream.clone()).into());
    }
    let needs = plan.uncalibrated.needs();
    let mut extractor = Extractor::new(&config.streams, workspace);
    extractor.skips_bad_files = config.corpus.skips_bad_files();
    let extracted = extractor.extract(background.sides, &needs.clone().with_portions())?;
    for skipped in &extracted.skipped {
        tracing::warn!("left out {}: {}", skipped.input, skipped.reason);
    }
    let first_used = extracted.sides.iter().position(Option::is_some);
    let sides: Vec<Side> = extracted.sides.into_iter().flatten().collect();

    let task = workspace.start("calibrating and fitting", 1)?;
    let context = Context::new(background.enrol_sides, workspace.cancellation());
    let system = Calibrated::fit(&*plan.uncalibrated, &sides, &context, true)
        .map_err(|error| Error::from(error).in_system(&plan.spec.name))?;
    task.advance(1)?;

    let views = needs.iter().map(|need| NeededView {
        view: need.view.clone(),
        order: need.order,
    });
    let mut file = SystemFile {
        name: plan.spec.name.clone(),
        settings: plan.spec.settings(),
        extraction_revision: REVISION,
        streams: Default::default(),
        views: views.collect(),
        system: system.record()?,
        reports_ratio_as_score: plan.spec.calibrate,
        screens: Screen::all(&needs, &sides)?,
        background: summary(&sides),
    };
    create(folder, |staging| {
        let example = &background.sides[first_used.unwrap_or(0)];
        file.streams = streams::pack(&config.streams, &extractor, example, staging)?;
        disk::write(&staging.join(disk::SYSTEM), &file)?;
        disk::write_header(staging)
    })?;
    Ok(Trained {
        system: file.name,
        sides: file.background.sides,
        speakers: file.background.speakers,
    })
}

fn summary(sides: &[Side]) -> BackgroundSummary {
    let speakers: BTreeSet<&String> = sides.iter().map(|side| &side.speaker).collect();
    BackgroundSummary {
        sides: sides.len(),
        speakers: speakers.len(),
        groups: sides.iter().filter_map(|side| side.group.clone()).collect(),
        has_sessions: sides.iter().all(|side| side.session.is_some()),
        hashes: ContentHashes::union(sides.iter().map(Side::hashes)),
    }
}

/// The store appears whole, by a rename of the folder that `fill` is given, and is open to its
/// owner alone.
fn create(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let _uninterrupted = hold_off_exit();
    let folder = std::path::absolute(folder).map_err(io_error(folder))?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent).map_err(io_error(parent))?;
    let parent = &parent.canonicalize().map_err(io_error(parent))?;
    let staging = scratch_folder_in(parent, ".phonoprint-unfinished").map_err(io_error(parent))?;
    fill(staging.path())?;
    fs::rename(staging.path(), &folder).map_err(io_error(&folder))?;
    sync_folder(parent).map_err(Error::output)
}
