#![doc = include_str!("../README.md")]

#[cfg(feature = "command")]
#[doc(hidden)]
pub mod command;
mod training;

use std::path::Path;

pub use eval_metrics::Costs;
pub use phonoprint_config::Config;
pub use phonoprint_corpus::{Argument, Attacker, Span, Turn};
use phonoprint_experiment::Experiment;
pub use phonoprint_experiment::{Checked, Corpus, Initialised, Outcome, Score, init};
pub use phonoprint_extract::{
    Cache, CacheLimit, Cancellation, ConditionSource, ConditionSpec, Error, ErrorKind, Progress,
    Result, TurnOptions, Workspace, turns,
};
pub use phonoprint_report::{
    Audit, Case, CaseInput, CaseSample, CaseValidation, DescribedSample, Description, Evidence,
    EvidenceKind, ExaminersText, Explanation, Exposure, Feature, FeatureGroup, File, Giveaway,
    GroupedEvidence, Linking, Occurrence, Pair, Performance, Place, ReferenceRatio,
    ReferenceRatios, ResultMetrics, Role, Skipped, Spread, TopOne, Unrated, Validation,
    ValidationRow, turns_as_rttm, turns_as_textgrid,
};
pub use phonoprint_store::{
    Adapted, Amount, Candidate, Carried, CaseReport, Claim, Enrolled, Finding, Identification,
    LeftBehind, Listing, Material, NewSide, Reference, ReportOptions, Store, StoredCommand,
    Trained, Verdict, describe, list, remove,
};
use training::PreparedTraining;
pub use training::Training;

/// Runs every system of a config, and returns the scores and metrics.
///
/// Nothing is written but the workspace's cache. [`Outcome::write`] writes a results folder.
pub fn run(config: &Config, workspace: &Workspace) -> Result<Outcome> {
    Experiment::new(config)?.run(workspace)
}

/// Attacks a config's `anonymised` speech with each of its systems, as each [`Attacker`] would.
///
/// The outcome has an [`audit`](Outcome::audit). Nothing is written but the workspace's cache.
pub fn privacy(config: &Config, workspace: &Workspace) -> Result<Outcome> {
    Experiment::new(config)?.audit(workspace)
}

/// Checks a config against its manifest, its lists and every file, without the long work.
pub fn check(config: &Config, workspace: &Workspace) -> Result<Checked> {
    Experiment::new(config)?.check(workspace)
}

/// Checks that the results of a run, or else of an audit, could be written into `folder`.
pub fn check_output(config: &Config, folder: &Path, is_audit: bool) -> Result<()> {
    Experiment::new(config)?.check_output(folder, is_audit)
}

/// Fits a system and its calibration on the config's manifest, and makes a [`Store`] in `folder`,
/// which must be new or empty.
pub fn train(
    config: &Config,
    training: Training,
    folder: impl AsRef<Path>,
    workspace: &Workspace,
) -> Result<Trained> {
    PreparedTraining::new(config, None, training)?.train(folder.as_ref(), workspace)
}

/// As [`train`], but keeps the model of the store in `model_from`, and fits only a population on the
/// config's manifest. The model's own training data is not needed, and `training` names no system.
pub fn train_population(
    config: &Config,
    model_from: impl AsRef<Path>,
    training: Training,
    folder: impl AsRef<Path>,
    workspace: &Workspace,
) -> Result<Trained> {
    let kept = Store::open(model_from)?;
    PreparedTraining::new(config, Some(&kept), training)?.train(folder.as_ref(), workspace)
}
