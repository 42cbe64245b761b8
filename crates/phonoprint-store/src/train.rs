//! Fitting a system and its calibration into a new store.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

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
    let folder = &checked_folder(folder)?;
    if let Some(stream) = &plan.spec.outside_scores {
        return Err(phonoprint_systems::Error::OutsideScores(stream.clone()).into());
    }
    let needs = plan.uncalibrated.needs();
    if let Some(name) = needs
        .streams()
        .into_iter()
        .find(|name| config.streams[*name].transcript.is_some())
    {
        let message = format!(
            "stream {name:?} aligns given transcripts, which a store does not have of new speech; \
             train without `transcript`, so that recognised words are aligned throughout"
        );
        return Err(Error::new(ErrorKind::Config, message));
    }
    let mut extractor = Extractor::new(&config.streams, workspace);
    extractor.skips_bad_files = config.corpus.skips_bad_files();
    let extracted = extractor.extract(background.sides, &needs.clone().with_portions())?;
    extracted.repeats.refuse_across_speakers(&config.corpus)?;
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
        screens: Screen::all(&config.streams, &needs, &sides)?,
        background: summary(&sides, extracted.loop_lattices),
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

/// The absolute path of a folder in which a store can be made. This is found out by trying.
fn checked_folder(folder: &Path) -> Result<PathBuf> {
    let refuse =
        |problem: &str| Error::at(ErrorKind::Output, folder, problem).cured_by(Argument::Out);
    let unwritable = |cause| {
        refuse(&format!(
            "cannot make a store there: {cause}; choose another folder"
        ))
    };
    if folder.symlink_metadata().is_ok() {
        if !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(refuse(
                "exists already, and may hold enrolments; choose another folder, or remove it",
            ));
        }
        // The new store takes the place of the empty folder, wherever a link may lead.
        let empty = folder.canonicalize().map_err(unwritable)?;
        let rehearsal = tempfile::tempdir_in(empty.parent().unwrap_or(&empty));
        let inside = rehearsal.and_then(|beside| {
            let inside = empty.join(".rehearsal");
            fs::rename(beside.path(), &inside).map(|()| inside)
        });
        inside.and_then(fs::remove_dir).map_err(unwritable)?;
        return Ok(empty);
    }
    let new = std::path::absolute(folder).map_err(unwritable)?;
    let absent: Vec<&Path> = new.ancestors().take_while(|path| !path.exists()).collect();
    let made = fs::create_dir_all(&new);
    for path in absent {
        let _ = fs::remove_dir(path);
    }
    made.map_err(unwritable)?;
    Ok(new)
}

fn summary(sides: &[Side], loop_lattices: BTreeSet<String>) -> BackgroundSummary {
    let speakers: BTreeSet<&String> = sides.iter().map(|side| &side.speaker).collect();
    BackgroundSummary {
        sides: sides.len(),
        speakers: speakers.len(),
        groups: sides.iter().filter_map(|side| side.group.clone()).collect(),
        has_sessions: sides.iter().all(|side| side.session.is_some()),
        hashes: ContentHashes::union(sides.iter().map(Side::hashes)),
        loop_lattices,
    }
}

/// The store appears whole, by a rename of the folder that `fill` is given, and is open to its
/// owner alone.
fn create(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let _uninterrupted = hold_off_exit();
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent).map_err(io_error(parent))?;
    let parent = &parent.canonicalize().map_err(io_error(parent))?;
    let staging = scratch_folder_in(parent, ".phonoprint-unfinished").map_err(io_error(parent))?;
    fill(staging.path())?;
    fs::rename(staging.path(), folder).map_err(io_error(folder))?;
    sync_folder(parent).map_err(Error::output)
}
