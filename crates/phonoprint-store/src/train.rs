//! Fitting a system and its calibration into a new store.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use phonoprint_config::Config;
use phonoprint_corpus::{Argument, hold_off_exit, scratch_folder_in, sync_folder};
use phonoprint_extract::{
    ContentHashes, Error, ErrorKind, Extractor, Needs, REVISION, Result, Side, SideInputs,
    Workspace, measuring_views,
};
use phonoprint_systems::{Calibrated, Context, Plan};
use serde::Serialize;

use crate::disk::{self, io_error};
use crate::evidence::Lexicon;
use crate::format::{BackgroundSummary, NeededView, Population, Screen, SystemFile};
use crate::validation_file::ValidationFile;
use crate::{Carried, OtherFiles, Store, conditions, records, streams};

/// What a store is trained on.
pub struct Background<'a> {
    /// Where the sides are.
    pub sides: &'a [SideInputs],
    /// The enrolment sizes to tune and fuse at, beside those that every store prepares for.
    pub enrol_sides: &'a [usize],
    /// Where the sides are in each of the config's conditions that has `files`.
    pub other_files: &'a [OtherFiles],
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
    /// The conditions that it covers, the background's own first.
    pub conditions: Vec<String>,
    /// What became of an earlier store's speakers, if one was given.
    #[serde(flatten)]
    pub enrolled: Option<Carried>,
}

/// Fits `plan`, one of the systems of `config`, and makes the store `folder`, which must be new or
/// empty. It takes over those speakers of an `earlier` store that it can.
pub fn train(
    config: &Config,
    plan: &Plan,
    background: &Background,
    earlier: Option<&Store>,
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
    let views = measuring_views(&config.streams, &needs);
    let changes = conditions::changes(config, plan, &views)?;
    let with_measures = |needs: Needs| {
        Needs::from_iter(
            [needs]
                .into_iter()
                .chain(views.iter().map(|view| Needs::of(view.clone(), 0))),
        )
    };
    let for_training = with_measures(needs.clone().with_portions());

    let mut extractor = Extractor::new(&config.streams, workspace);
    extractor.skips_bad_files = config.corpus.skips_bad_files();
    let extracted = extractor.extract(background.sides, &for_training)?;
    extracted.repeats.refuse_across_speakers(&config.corpus)?;
    for skipped in &extracted.skipped {
        tracing::warn!("left out {}: {}", skipped.input, skipped.reason);
    }
    let used = background.sides.iter().zip(extracted.sides);
    let (inputs, sides): (Vec<&SideInputs>, Vec<Side>) = used
        .filter_map(|(inputs, side)| Some((inputs, side?)))
        .unzip();
    let in_system = |error: Error| error.in_system(&plan.spec.name);
    let altered = conditions::alter(
        &sides,
        &inputs,
        &changes,
        background.other_files,
        &extractor,
        &for_training,
    )
    .map_err(in_system)?;

    let task = workspace.start("calibrating and fitting", 1)?;
    let context = Context::new(background.enrol_sides, workspace.cancellation());
    let fitted =
        Calibrated::fit_in_conditions(&*plan.uncalibrated, &sides, &altered, &views, &context)
            .map_err(|error| in_system(error.into()))?;
    task.advance(1)?;

    let test_forms = sides
        .iter()
        .map(Side::as_test)
        .filter(|_| !inputs[0].test_inputs.is_empty());
    let others: Vec<&Side> = altered
        .iter()
        .flat_map(|each| &each.sides)
        .chain(test_forms)
        .collect();
    let screens = Screen::all(&config.streams, &needs, &sides, &others)?;
    let lexicon = Lexicon::new(&config.streams, &for_training, &screens, &sides[0])?;
    let population = Population::survey(&lexicon, &sides, &altered, &views, &needs)?;
    let views = for_training.iter().map(|need| NeededView {
        view: need.view.clone(),
        order: need.order,
    });
    let mut file = SystemFile {
        name: plan.spec.name.clone(),
        settings: plan.spec.settings(),
        extraction_revision: REVISION,
        streams: Default::default(),
        views: views.collect(),
        system: fitted.system.record()?,
        reports_ratio_as_score: plan.spec.calibrate,
        screens,
        background: summary(&sides, extracted.loop_lattices),
        conditions: fitted.conditions,
        validation: None,
    };
    let mut enrolled = None;
    create(folder, |staging| {
        file.streams = streams::pack(&config.streams, &extractor, inputs[0], staging)?;
        file.background.put_hashes_aside(staging)?;
        file.validation = Some(ValidationFile::write(
            staging,
            &population,
            &fitted.validation,
        )?);
        let path = staging.join(disk::SYSTEM);
        records::write(&path, &[records::encode(&path, &file)?])?;
        disk::write_header(staging)?;
        if let Some(earlier) = earlier {
            enrolled = Some(Store::open(staging)?.carry_from(earlier)?);
        }
        Ok(())
    })?;
    Ok(Trained {
        system: file.name,
        sides: file.background.sides,
        speakers: file.background.speakers,
        conditions: file.conditions.names,
        enrolled,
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
    let mut group_speakers = BTreeMap::new();
    let grouped = sides
        .iter()
        .filter_map(|side| Some((side.group.as_ref()?, &side.speaker)));
    for (group, _) in BTreeSet::from_iter(grouped) {
        *group_speakers.entry(group.clone()).or_default() += 1;
    }
    BackgroundSummary {
        sides: sides.len(),
        speakers: speakers.len(),
        groups: group_speakers.keys().cloned().collect(),
        group_speakers,
        has_sessions: sides.iter().all(|side| side.session.is_some()),
        hashes: ContentHashes::union(sides.iter().map(Side::hashes)),
        hash_index: None,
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
