//! Learning what the conditions of a trial's samples do to its ratio.

use phonoprint_error::Result;
use score_fusion::{ConditionCalibration, ConditionTrial, Exclusion, UnlikeTrial};

use super::tried::{Assessed, Census};
use crate::Assessment;
use crate::stored::{Calibrator, Correction};

/// Both samples in the background's own condition.
pub(super) const ORIGINAL: [usize; 2] = [0, 0];

/// A trial that a store would answer.
struct Answered {
    /// In the conditions that the store would find.
    trial: ConditionTrial,
    made_in: [usize; 2],
    assessment: Assessment,
}

impl Correction {
    /// Learns for so many `conditions` from those `trials` that a store would answer, each in the
    /// conditions that it would find.
    pub(super) fn learn(
        trials: &[Assessed],
        calibrator: &Calibrator,
        conditions: usize,
        census: &Census,
    ) -> Result<Self> {
        let answered = Vec::from_iter(trials.iter().filter_map(|each| answer(each, calibrator)));
        let as_found = Vec::from_iter(answered.iter().map(|each| each.trial));
        let calibration =
            ConditionCalibration::learn(&as_found, conditions, census.everyone.speakers)?;
        let unlike = answered
            .iter()
            .filter_map(|each| each.as_unlike(&calibration));
        let mut correction = Self {
            exclusion: Exclusion::learn(&Vec::from_iter(unlike), conditions),
            calibration,
            original_bounds: None,
            altered_bounds: None,
        };
        let bounds = |is_original: bool| {
            let own = answered
                .iter()
                .filter(|each| (each.trial.conditions == ORIGINAL) == is_original);
            let ratios = own.map(|each| {
                let corrected = correction.apply(each.trial.llr, &each.assessment);
                (each.assessment.doubt.apply(corrected), each.trial.is_target)
            });
            census.everyone.bounds(ratios).ok()
        };
        (correction.original_bounds, correction.altered_bounds) = (bounds(true), bounds(false));
        Ok(correction)
    }

    /// Corrects a log ratio that is calibrated for the background's own condition.
    pub(super) fn apply(&self, llr: f64, assessment: &Assessment) -> f64 {
        let calibrated = self.calibration.line(assessment.conditions()).apply(llr);
        self.exclusion
            .apply(calibrated, assessment.likeness.own_conditions)
    }
}

fn answer(assessed: &Assessed, calibrator: &Calibrator) -> Option<Answered> {
    let (tried, assessment) = (&assessed.tried, assessed.assessment?);
    let ratio = calibrator.ratio_at(tried.group(), tried.quantity, tried.score);
    Some(Answered {
        trial: ConditionTrial {
            llr: ratio.unbounded,
            conditions: assessment.conditions(),
            is_target: tried.is_target,
        },
        made_in: assessed.made_in,
        assessment,
    })
}

impl Answered {
    /// The trial, if just one sample was altered, and only that one is found in its condition.
    fn as_unlike(&self, calibration: &ConditionCalibration) -> Option<UnlikeTrial> {
        let altered = match self.made_in {
            [known, 0] if known > 0 => 0,
            [0, questioned] if questioned > 0 => 1,
            _ => return None,
        };
        let condition = self.made_in[altered];
        let found = self.assessment.likeness.own_conditions;
        (found[altered] == condition && found[0] != found[1]).then(|| UnlikeTrial {
            llr: calibration
                .line(self.trial.conditions)
                .apply(self.trial.llr),
            condition,
            is_target: self.trial.is_target,
        })
    }
}
