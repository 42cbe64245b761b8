//! Fitting a system and its calibration into a new store.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_experiment::Experiment;
use phonoprint_extract::{Attachments, Marks, Needs, Side, Workspace};
use phonoprint_systems::{Calibrator, Context, Plan, System};
use serde::{Deserialize, Serialize};

use crate::screen::Screen;
use crate::{Error, Result, disk};

/// The content of `system.bin`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trained {
    pub name: String,
    /// The system's table, for the record.
    pub settings: String,
    pub streams: BTreeMap<String, StoredStream>,
    pub needs: Needs,
    pub system: Arc<dyn System>,
    pub calibrator: Calibrator,
    /// Whether the config makes the ratio the score.
    pub reports_ratio_as_score: bool,
    pub screens: Vec<Screen>,
    pub background: Background,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredStream {
    /// Its table as TOML.
    pub settings: String,
    /// Where the relative paths of its recogniser start.
    pub root: PathBuf,
    pub attachments: Attachments,
    /// The digest of that recogniser.
    pub recogniser: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Background {
    pub sides: usize,
    pub speakers: usize,
    pub groups: BTreeSet<String>,
    pub has_sessions: bool,
    pub marks: Marks,
}

/// Fits `plan` on the experiment's background, less `excluded_fold`, and makes the store `folder`, which
/// must be new or empty. Returns the numbers of background sides and speakers.
pub fn train(
    experiment: &Experiment,
    plan: &Plan,
    excluded_fold: Option<&str>,
    folder: &Path,
    workspace: &Workspace,
) -> Result<(usize, usize)> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::Request(format!(
            "{} exists already, and may hold enrolments; choose another --out, or remove it",
            folder.display()
        )));
    }
    let needs = Needs::of(|needs| plan.uncalibrated.needs(needs));
    if let Some(stream) = needs.outside_scores().first() {
        return Err(phonoprint_systems::Error::OutsideScores(stream.clone()).into());
    }
    let positions = experiment.background(excluded_fold)?;
    let extracted =
        experiment.extract(&positions, &needs.clone().with_portions(true), workspace)?;
    for skipped in &extracted.skipped {
        tracing::warn!("left out {}: {}", skipped.input, skipped.reason);
    }
    let first_used = Vec::from_iter(extracted.sides.iter().position(Option::is_some));
    let examples = experiment.locate(&first_used, &needs)?;
    let sides: Vec<Side> = extracted.sides.into_iter().flatten().collect();

    let context = Context::with_ladder(experiment.enrol_sides());
    let advance = workspace.progress.start("calibrating and fitting", 2);
    let in_system = phonoprint_experiment::Error::in_system(&plan.name);
    let calibrator = Calibrator::fit(&*plan.uncalibrated, &sides, &context)
        .inspect(|_| advance(1))
        .map_err(&in_system)?;
    let system = plan
        .uncalibrated
        .fit(&sides, &context)
        .inspect(|_| advance(1))
        .map_err(&in_system)?;

    let stored = |name: &str| {
        let stream = &experiment.config.streams[name];
        let recogniser = stream.recogniser()?;
        let root = recogniser
            .as_ref()
            .map(|_| experiment.config.corpus.root.clone())
            .unwrap_or_default();
        Ok((
            name.into(),
            StoredStream {
                settings: stream
                    .settled(&examples[0].streams[name].inputs[0])
                    .to_string(),
                root,
                attachments: stream.attachments.clone(),
                recogniser,
            },
        ))
    };
    let trained = Trained {
        name: plan.name.clone(),
        settings: plan.filled.to_string(),
        streams: needs
            .streams()
            .into_iter()
            .map(stored)
            .collect::<Result<_>>()?,
        system,
        calibrator,
        reports_ratio_as_score: plan.calibrates,
        screens: Screen::all(&needs, &sides)?,
        needs: needs.clone().with_portions(false),
        background: Background {
            sides: sides.len(),
            speakers: sides
                .iter()
                .map(|side| &side.speaker)
                .collect::<BTreeSet<_>>()
                .len(),
            groups: sides.iter().filter_map(|side| side.group.clone()).collect(),
            has_sessions: sides.iter().all(|side| side.session.is_some()),
            marks: Marks::union(&extracted.marks),
        },
    };
    create(folder, &trained)?;
    Ok((trained.background.sides, trained.background.speakers))
}

/// The store appears whole, by a rename, and is open to its owner alone.
fn create(folder: &Path, trained: &Trained) -> Result<()> {
    let _uninterrupted = phonoprint_experiment::finish_writing();
    let folder = std::path::absolute(folder).map_err(Error::io(folder))?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent).map_err(Error::io(parent))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let staging = builder
        .prefix(".phonoprint-unfinished")
        .tempdir_in(parent)
        .map_err(Error::io(parent))?;
    disk::write(&staging.path().join(disk::SYSTEM), trained)?;
    disk::write_header(staging.path())?;
    fs::rename(staging.path(), &folder).map_err(Error::io(&folder))?;
    crate::speakers::sync_folder(parent)
}
