#![doc = include_str!("../README.md")]

use std::path::Path;

pub use eval_metrics::Costs;
pub use phonoprint_config::Config;
pub use phonoprint_corpus::{Argument, Span};
use phonoprint_experiment::Experiment;
pub use phonoprint_experiment::{Checked, Outcome, Score};
pub use phonoprint_extract::{Cache, Cancellation, Error, ErrorKind, Progress, Result, Workspace};
pub use phonoprint_report::{Evidence, Explanation, Occurrence, ResultMetrics, Skipped};
use phonoprint_store::Background;
pub use phonoprint_store::{
    Candidate, Enrolled, Identification, Material, Store, Trained, Verdict,
};
use phonoprint_systems::Plan;

/// Runs every system of a config, and returns the scores and metrics.
///
/// Nothing is written but the workspace's cache. [`Outcome::write`] writes a results folder.
pub fn run(config: &Config, workspace: &Workspace) -> Result<Outcome> {
    Experiment::new(config)?.run(workspace)
}

/// Checks a config against its manifest, its lists and every file, without the long work.
pub fn check(config: &Config, workspace: &Workspace) -> Result<Checked> {
    Experiment::new(config)?.check(workspace)
}

/// What to [`train`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Training<'a> {
    /// The system's name. It is needed if the config has several.
    pub system: Option<&'a str>,
    /// A fold to leave out of the background, so that its speakers can be enrolled.
    pub exclude_fold: Option<&'a str>,
}

/// Fits a system and its calibration on the config's manifest, and makes a [`Store`] in `folder`,
/// which must be new or empty.
pub fn train(
    config: &Config,
    training: Training,
    folder: impl AsRef<Path>,
    workspace: &Workspace,
) -> Result<Trained> {
    let plan = Plan::new(config, config.system(training.system)?);
    let experiment = Experiment::new(config)?;
    let background = Background {
        sides: &experiment.background(training.exclude_fold, &plan.recipe.needs())?,
        enrol_sides: experiment.enrol_sides(),
    };
    phonoprint_store::train(config, &plan, &background, folder.as_ref(), workspace)
}
