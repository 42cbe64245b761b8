//! From a comparison's scores to the ratio that a store gives: calibrated, corrected for its
//! conditions, weakened by doubt, averaged over its parts and bounded.

use eval_metrics::Bounds;
use phonoprint_extract::Side;
use score_fusion::Line;

use super::correction::ORIGINAL;
use super::tried::Assessed;
use crate::stored::{Calibrator, Conditions, Correction};
use crate::{Assessment, Ratio};

/// One known speaker against one questioned sample.
#[derive(Clone)]
pub struct Comparison {
    /// The known sides, with at least the views that measure their conditions.
    pub known: Vec<Side>,
    /// The questioned side, likewise.
    pub questioned: Side,
    /// The population that impostors come from.
    pub group: Option<String>,
    /// The trials whose log ratios are averaged. There is at least one.
    pub parts: Vec<Ratio>,
    /// The samples' conditions.
    pub assessment: Assessment,
}

/// A comparison's natural-log likelihood ratio.
#[derive(Debug, Clone, Copy)]
pub struct Rated {
    /// Within the bounds.
    pub llr: f64,
    /// The same before the bounds, which only serves to rank.
    pub unbounded: f64,
    /// The same as `llr` without the doubt about the conditions.
    pub undoubted: f64,
    /// The score that the calibration makes a ratio of 1, unless it takes no score for evidence.
    pub neutral_score: Option<f64>,
    /// What the background supports for this group and these conditions.
    pub bounds: Bounds,
}

/// All that was learned about ratios from one set of trials.
#[derive(Clone, Copy)]
pub(super) struct Scale<'a> {
    pub calibrator: &'a Calibrator,
    pub correction: Option<&'a Correction>,
    pub keeps_original: bool,
}

impl Calibrator {
    /// The ratio of a comparison, given the `conditions` that were learned with it.
    pub fn rate(&self, conditions: &Conditions, comparison: &Comparison) -> Rated {
        let scale = Scale {
            calibrator: self,
            correction: conditions.correction.as_ref(),
            keeps_original: conditions.keeps_original,
        };
        scale.rate(comparison, &comparison.assessment, 0.0)
    }
}

impl Scale<'_> {
    /// The ratio if the comparison had this `assessment`, and `score_error` were added to each score.
    pub fn rate(
        &self,
        comparison: &Comparison,
        assessment: &Assessment,
        score_error: f64,
    ) -> Rated {
        let group = comparison.group.as_deref();
        let ratio = |part: &Ratio| {
            self.calibrator
                .ratio_at(group, part.quantity, part.score + score_error)
        };
        self.combine(
            &Vec::from_iter(comparison.parts.iter().map(ratio)),
            assessment,
        )
    }

    /// The ratio of a held-out trial, unless it is refused.
    pub fn rate_trial(&self, trial: &Assessed) -> Option<Rated> {
        let (tried, assessment) = (&trial.tried, trial.assessment.as_ref()?);
        let ratio = self
            .calibrator
            .ratio_at(tried.group(), tried.quantity, tried.score);
        Some(self.combine(&[ratio], assessment))
    }

    fn combine(&self, parts: &[Ratio], assessment: &Assessment) -> Rated {
        let conditions = assessment.conditions();
        let is_kept = self.keeps_original && conditions == ORIGINAL;
        let correction = self.correction.filter(|_| !is_kept);
        let mut line = Line {
            slope: 1.0,
            shift: 0.0,
        };
        if let Some(correction) = correction {
            line = correction.calibration.line(conditions);
        }
        let (mut corrected, mut trusted) = (0.0, 0.0);
        let (mut slope, mut shift) = (0.0, 0.0);
        for part in parts {
            let llr = correction.map_or(part.unbounded, |correction| {
                correction.apply(part.unbounded, assessment)
            });
            corrected += llr;
            trusted += if is_kept {
                llr
            } else {
                assessment.doubt.apply(llr)
            };
            slope += part.slope * line.slope;
            shift += line.apply(part.unbounded) - part.slope * line.slope * part.score;
        }
        let narrower = correction.and_then(|correction| match conditions {
            ORIGINAL => correction.original_bounds,
            _ => correction.altered_bounds,
        });
        let bounds = narrower.map_or(parts[0].bounds, |narrower| narrower.within(parts[0].bounds));
        let count = parts.len() as f64;
        Rated {
            llr: bounds.limit(trusted / count),
            unbounded: trusted / count,
            neutral_score: (slope > 0.0).then(|| -shift / slope),
            undoubted: bounds.limit(corrected / count),
            bounds,
        }
    }
}
