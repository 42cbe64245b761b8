//! What a store knows of its ratios beyond their calibration: conditions, uncertainty and trials.

use std::collections::BTreeMap;

use phonoprint_extract::View;
use score_fusion::{Coverage, Describer};
use serde::{Deserialize, Serialize};

use crate::stored::Calibrator;

/// The conditions that a store covers, the background's own first, and the positions of those that are
/// `simulated` for audio. The `coverage` and the `describer` read the measures of `views`, side by side.
/// There is no `describer` if there is only one condition.
#[derive(Default, Serialize, Deserialize)]
pub struct Conditions {
    pub names: Vec<String>,
    pub simulated: Vec<usize>,
    pub views: Vec<View>,
    pub coverage: Option<Coverage>,
    pub describer: Option<Describer>,
    pub resamples: Resamples,
}

/// What was learned from other draws of the calibration's `speakers`. There may be no `draws`.
#[derive(Default, Serialize, Deserialize)]
pub struct Resamples {
    pub speakers: usize,
    pub group_speakers: BTreeMap<String, usize>,
    pub draws: Vec<Resample>,
}

/// One draw. Its `score_errors`, one for each part, stand for fitting the system itself on other speakers.
#[derive(Serialize, Deserialize)]
pub struct Resample {
    pub calibrator: Calibrator,
    pub score_errors: Vec<f64>,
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
