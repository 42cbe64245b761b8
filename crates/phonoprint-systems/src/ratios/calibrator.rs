//! Learning the map from scores to likelihood ratios, from the background's own trials.
//!
//! Target trials cross sessions, and impostors come from the speaker's group. Half of the trials use
//! shortened sides, so that the effect of the amount of speech is measured even where all sides are
//! equally long.

use std::collections::BTreeMap;

use eval_metrics::Bounds;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side, View};
use score_fusion::{Calibration, CalibrationTrial, Line, Quantity};

use super::tried::{Census, Observed, Tried, by_group, quantity, speech};
use crate::inner_trials::InnerTrials;
use crate::stored::{Calibrator, GroupCalibration};
use crate::{Evidence, Model, TrialScores, Trials};

/// The enrolment sizes that calibration learns at, whichever sizes are evaluated.
pub(crate) const ENROLMENT_LADDER: [usize; 5] = [1, 2, 4, 8, 16];
/// Impostor trials kept for each model. More cost time and teach little.
const IMPOSTORS_PER_MODEL: usize = 40;
/// A side is taken whole, as its first half or as its last quarter, by turns.
const LENGTHS: usize = 3;

/// A score with its calibrated natural-log likelihood ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ratio {
    /// The score before calibration.
    pub score: f64,
    /// The speech that it rests on.
    pub quantity: Quantity,
    /// The ratio, within the bounds.
    pub llr: f64,
    /// The ratio before the bounds were applied. It only serves to rank.
    pub unbounded: f64,
    /// The least and greatest ratio that the background can support.
    pub bounds: Bounds,
    /// How much `unbounded` rises with the score.
    pub slope: f64,
}

/// The trials to learn from. Another system's scores are known only for whole sides, so with those
/// `can_shorten` is false.
pub(crate) fn trials(background: &[Side], needs: &Needs, can_shorten: bool) -> Result<InnerTrials> {
    let mut inner = InnerTrials::new(background, &ENROLMENT_LADDER)?;
    for part in &mut inner.parts {
        let all = std::mem::take(&mut part.trials);
        for (index, model) in all.models.iter().enumerate() {
            let step = model.tests.len().div_ceil(IMPOSTORS_PER_MODEL).max(1);
            let mut tests = Vec::new();
            for (turn, (test, is_target)) in (index..).zip(all.tests(model).zip(all.labels(model)))
            {
                if is_target || turn % step == 0 {
                    tests.push(test);
                }
            }
            part.trials
                .add(&model.name, all.enrolment(model), tests.iter().copied());
            if can_shorten {
                let enrolment = all
                    .enrolment(model)
                    .map(|side| shortened(side, needs, index));
                let turns = (index / LENGTHS..).zip(tests);
                let tests = turns.map(|(turn, side)| shortened(side, needs, turn));
                part.trials.add(&model.name, enrolment, tests);
            }
        }
    }
    Ok(inner)
}

/// A side that lacks the portion whose turn it is stays whole.
pub(crate) fn shortened<'a>(side: &'a Side, needs: &Needs, turn: usize) -> &'a Side {
    let portion = match turn % LENGTHS {
        0 => None,
        1 => side.half(needs),
        _ => side.quarter(needs),
    };
    portion.unwrap_or(side)
}

/// The view in which the amount of speech is measured.
pub(crate) fn measure(needs: &Needs) -> Option<&View> {
    needs.views().find(|view| view.measures_speech())
}

/// The trials of all the parts of `inner`, with their `scores`.
pub(crate) fn tried<'a>(
    inner: &'a InnerTrials,
    scores: &[TrialScores],
    needs: &Needs,
) -> Vec<Tried<'a>> {
    let parts = inner.parts.iter().zip(scores).enumerate();
    parts
        .flat_map(|(number, (part, scores))| {
            Tried::all(&part.trials, scores, measure(needs), number)
        })
        .collect()
}

impl Calibrator {
    /// Learns from `trials`, which are those of the `census` or a sample of them.
    pub(crate) fn learn(trials: &[Tried], census: &Census, measure: Option<&View>) -> Result<Self> {
        let labelled = |trial: &Tried| CalibrationTrial {
            score: trial.score,
            quantity: trial.quantity,
            is_target: trial.is_target,
        };
        let all = Vec::from_iter(trials.iter().map(labelled));
        let calibration = Calibration::learn(&all, census.everyone.speakers)?;
        let mut groups = BTreeMap::new();
        for (group, own) in by_group(trials) {
            let (own, observed) = (
                Vec::from_iter(own.into_iter().map(labelled)),
                &census.groups[group],
            );
            // A group with one class of trial has nothing of its own to learn from.
            if let Ok(calibration) = calibration.specialise(&own, observed.speakers) {
                groups.insert(group.into(), population(calibration, &own, observed)?);
            }
        }
        Ok(Self {
            measure: measure.cloned(),
            within_groups: population(calibration, &all, &census.everyone)?,
            groups,
        })
    }

    /// The ratio for the `score` of a model against `test`, with impostors from the model's group.
    pub(crate) fn ratio(&self, trials: &Trials, model: &Model, test: &Side, score: f64) -> Ratio {
        let quantity = quantity(self.measure.as_ref(), trials, model, test);
        self.ratio_at(trials.first_side(model).group.as_deref(), quantity, score)
    }

    /// Whether `group` has a calibration of its own.
    pub fn knows(&self, group: &str) -> bool {
        self.groups.contains_key(group)
    }

    /// A side's speech over the most that the calibration can be trusted with in one side. It is 0 if
    /// the system reads only vectors.
    pub fn share_of_longest(&self, side: &Side) -> f64 {
        let speech = self.measure.as_ref().map_or(0.0, |view| side.speech(view));
        speech / self.within_groups.calibration.longest_side()
    }

    /// The bounds of its ratios where no group is named, before any correction for conditions.
    pub fn bounds(&self) -> Bounds {
        self.within_groups.bounds
    }

    /// The most sides in a model that the calibration has learned from.
    pub fn most_sides(&self) -> usize {
        self.within_groups.calibration.most_sides()
    }

    /// The evidence for the ratio of the one trial in `trial`, given the `evidence` for its score.
    pub fn explain(&self, trial: &Trials, evidence: Evidence) -> Evidence {
        let model = &trial.models[0];
        let ratio = self.ratio(trial, model, &trial.sides[model.tests[0]], evidence.total());
        evidence.mapped(Line {
            slope: ratio.slope,
            shift: ratio.llr - ratio.slope * ratio.score,
        })
    }

    /// The amount of speech in a side, as the calibration measures it.
    pub fn speech(&self, side: &Side) -> f64 {
        speech(self.measure.as_ref(), side)
    }

    /// The ratio for a `score` on so much speech, with impostors from `group`.
    pub fn ratio_at(&self, group: Option<&str>, quantity: Quantity, score: f64) -> Ratio {
        let population = group.and_then(|group| self.groups.get(group));
        let GroupCalibration {
            calibration,
            bounds,
        } = population.unwrap_or(&self.within_groups);
        let line = calibration.line(quantity);
        let unbounded = line.apply(score);
        Ratio {
            score,
            quantity,
            llr: bounds.limit(unbounded),
            unbounded,
            bounds: *bounds,
            slope: line.slope,
        }
    }
}

fn population(
    calibration: Calibration,
    trials: &[CalibrationTrial],
    observed: &Observed,
) -> Result<GroupCalibration> {
    let ratio = |trial: &CalibrationTrial| {
        (
            calibration.line(trial.quantity).apply(trial.score),
            trial.is_target,
        )
    };
    Ok(GroupCalibration {
        bounds: observed
            .bounds(trials.iter().map(ratio))
            .map_err(Error::system)?,
        calibration,
    })
}
