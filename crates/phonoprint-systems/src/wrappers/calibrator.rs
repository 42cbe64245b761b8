//! Learning the map from scores to likelihood ratios, from the background's own trials.
//!
//! Target trials cross sessions, and impostors come from the speaker's group. Half of the trials use
//! shortened sides, so that the effect of the amount of speech is measured even where all sides are
//! equally long.

use std::collections::{BTreeMap, HashSet};

use phonoprint_extract::{Needs, Side, View};
use score_fusion::{Calibration, CalibrationTrial, Quantity};

use crate::inner_trials::InnerTrials;
use crate::stored::{Bounds, Calibrator, Population};
use crate::{Model, Result, TrialScores, Trials};

/// The enrolment sizes that calibration learns at, whichever sizes are evaluated.
pub(super) const ENROLMENT_LADDER: [usize; 5] = [1, 2, 4, 8, 16];
/// Impostor trials kept for each model. More cost time and teach little.
const IMPOSTORS_PER_MODEL: usize = 40;
/// A side is taken whole, as its first half or as its last quarter, by turns.
const LENGTHS: usize = 3;

/// A score with its calibrated natural-log likelihood ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ratio {
    /// The score before calibration.
    pub score: f64,
    /// The ratio, within the bounds.
    pub llr: f64,
    /// The ratio before the bounds were applied. It only serves to rank.
    pub unbounded: f64,
    /// The least and greatest ratio that the background can support.
    pub bounds: Bounds,
    /// How much `unbounded` rises with the score.
    pub slope: f64,
}

/// The trials of one population, and the independent observations that they hold.
#[derive(Default)]
struct Sample<'a> {
    trials: Vec<CalibrationTrial>,
    speakers: HashSet<&'a str>,
    target_sides: HashSet<&'a str>,
    impostor_pairs: HashSet<[&'a str; 2]>,
}

/// The trials to learn from. Another system's scores are known only for whole sides, so with those
/// `can_shorten` is false.
pub(super) fn trials(background: &[Side], needs: &Needs, can_shorten: bool) -> Result<InnerTrials> {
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
pub(super) fn shortened<'a>(side: &'a Side, needs: &Needs, turn: usize) -> &'a Side {
    let portion = match turn % LENGTHS {
        0 => None,
        1 => side.half(needs),
        _ => side.quarter(needs),
    };
    portion.unwrap_or(side)
}

impl Calibrator {
    /// Learns from the `scores` of each part of `inner`.
    pub(super) fn learn(
        inner: &InnerTrials,
        scores: &[TrialScores],
        needs: &Needs,
    ) -> Result<Self> {
        let measure = needs.views().find(|view| view.measures_speech()).cloned();
        let mut everyone = Sample::default();
        let mut by_group: BTreeMap<&str, Sample> = BTreeMap::new();
        for (part, scores) in inner.parts.iter().zip(scores) {
            for (model, scores) in part.trials.models.iter().zip(scores) {
                let first = part.trials.first_side(model);
                for (test, &score) in part.trials.tests(model).zip(scores) {
                    let trial = CalibrationTrial {
                        score,
                        quantity: quantity(measure.as_ref(), &part.trials, model, test),
                        is_target: first.speaker == test.speaker,
                    };
                    everyone.add(trial, first, test);
                    if let Some(group) = &first.group {
                        by_group.entry(group).or_default().add(trial, first, test);
                    }
                }
            }
        }
        let calibration = Calibration::learn(&everyone.trials, everyone.speakers.len())?;
        let mut groups = BTreeMap::new();
        for (group, sample) in by_group {
            // A group with one class of trial has nothing of its own to learn from.
            if let Ok(own) = calibration.specialise(&sample.trials, sample.speakers.len()) {
                groups.insert(group.into(), sample.population(own));
            }
        }
        Ok(Self {
            measure,
            within_groups: everyone.population(calibration),
            groups,
        })
    }

    /// The ratio for the `score` of a model against `test`, with impostors from the model's group.
    pub(super) fn ratio(&self, trials: &Trials, model: &Model, test: &Side, score: f64) -> Ratio {
        let quantity = quantity(self.measure.as_ref(), trials, model, test);
        self.ratio_at(trials.first_side(model).group.as_deref(), quantity, score)
    }

    /// The amount of speech in a side, as the calibration measures it.
    pub(super) fn speech(&self, side: &Side) -> f64 {
        speech(self.measure.as_ref(), side)
    }

    /// The ratio for a `score` on so much speech, with impostors from `group`.
    pub(super) fn ratio_at(&self, group: Option<&str>, quantity: Quantity, score: f64) -> Ratio {
        let population = group.and_then(|group| self.groups.get(group));
        let Population {
            calibration,
            bounds,
        } = population.unwrap_or(&self.within_groups);
        let line = calibration.line(quantity);
        let unbounded = line.apply(score);
        Ratio {
            score,
            llr: unbounded.clamp(bounds.lower, bounds.upper),
            unbounded,
            bounds: *bounds,
            slope: line.slope,
        }
    }
}

impl<'a> Sample<'a> {
    fn add(&mut self, trial: CalibrationTrial, model: &'a Side, test: &'a Side) {
        self.trials.push(trial);
        if trial.is_target {
            self.speakers.insert(&model.speaker);
            self.target_sides.insert(&test.id);
        } else {
            self.impostor_pairs.insert([&model.speaker, &test.speaker]);
        }
    }

    /// The bounds keep a ratio from claiming that something is rarer than these trials could show.
    fn population(&self, calibration: Calibration) -> Population {
        let bounds = Bounds {
            lower: -(self.target_sides.len() as f64).ln_1p(),
            upper: (self.impostor_pairs.len() as f64).ln_1p(),
        };
        Population {
            calibration,
            bounds,
        }
    }
}

fn speech(measure: Option<&View>, side: &Side) -> f64 {
    measure.map_or(1.0, |view| side.speech(view))
}

fn quantity(measure: Option<&View>, trials: &Trials, model: &Model, test: &Side) -> Quantity {
    let speech = |side: &Side| speech(measure, side);
    Quantity {
        sides: model.enrolment.len(),
        enrolment: trials.enrolment(model).map(speech).sum(),
        test: speech(test),
    }
}
