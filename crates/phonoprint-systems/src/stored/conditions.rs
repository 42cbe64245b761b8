//! What a store knows of its ratios beyond their calibration: conditions, uncertainty and trials.

use std::collections::BTreeMap;

use eval_metrics::Bounds;
use phonoprint_extract::View;
use score_fusion::{ConditionCalibration, Coverage, Exclusion};
use serde::{Deserialize, Serialize};

use crate::stored::Calibrator;

/// The conditions that a store covers, the background's own first. The `coverage` recognises them in
/// the measures of `views`, side by side. The `correction` is absent if there is only that one.
/// With `keeps_original`, a case in the background's own condition has its ratio as a run gives it.
#[derive(Default, Serialize, Deserialize)]
pub struct Conditions {
    pub names: Vec<String>,
    pub views: Vec<View>,
    pub coverage: Option<Coverage>,
    pub correction: Option<Correction>,
    pub keeps_original: bool,
    pub resamples: Resamples,
}

/// The correction of a ratio for its conditions, and the bounds of corrected ratios: where both
/// samples are in the background's own condition, and where either is in another.
#[derive(Serialize, Deserialize)]
pub struct Correction {
    pub calibration: ConditionCalibration,
    pub exclusion: Exclusion,
    pub original_bounds: Option<Bounds>,
    pub altered_bounds: Option<Bounds>,
}

/// What was learned from other draws of the calibration's `speakers`. There may be no `draws`. They
/// take turns among the store's own coverage and these `coverages`, each of which lacks some speakers.
#[derive(Default, Serialize, Deserialize)]
pub struct Resamples {
    pub speakers: usize,
    pub group_speakers: BTreeMap<String, usize>,
    pub draws: Vec<Resample>,
    pub coverages: Vec<Coverage>,
}

/// One draw. Its `score_error` stands for fitting the system itself on other speakers.
#[derive(Serialize, Deserialize)]
pub struct Resample {
    pub calibrator: Calibrator,
    pub correction: Option<Correction>,
    pub score_error: f64,
}

/// A trial of speakers whom neither its system nor its calibration had seen. Pairs are of the known
/// and the questioned sample, and `speech` is that of one side as the calibrator measures it. There is
/// no `ratio` where a store would refuse.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct HeldOutTrial {
    pub speakers: [u32; 2],
    pub conditions: [usize; 2],
    pub sides: usize,
    pub speech: [f32; 2],
    pub portion: Portion,
    pub ratio: Option<HeldOutRatio>,
}

/// A log ratio within the store's bounds, and before them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct HeldOutRatio {
    pub llr: f32,
    pub unbounded: f32,
}

/// How much of a side the shorter sample of a trial is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Portion {
    Whole,
    Half,
    Quarter,
}
