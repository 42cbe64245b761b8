//! Turning scores into likelihood ratios, learned from the background's own trials.
//!
//! Target trials cross sessions and impostors come from the speaker's group. Half of the trials use
//! shortened sides, so that the effect of the amount of speech is measured even where all sides are
//! equally long.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use phonoprint_extract::{Needs, Side, View};
use score_fusion::{Calibration, CalibrationTrial, Quantity};
use serde::{Deserialize, Serialize};

use crate::context::ENROLMENT_LADDER;
use crate::split::InnerTrials;
use crate::{Context, Evidence, Model, Recipe, Result, Scores, System, Trials};

/// Impostor trials kept for each model; more cost time and teach little.
const IMPOSTORS_PER_MODEL: usize = 40;

/// A calibrated natural-log likelihood ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ratio {
    /// Within the bounds.
    pub llr: f64,
    /// Before the bounds were applied. It only serves to rank.
    pub unbounded: f64,
    /// The least and greatest that the background can support.
    pub bounds: (f64, f64),
    /// How much `unbounded` rises with the score.
    pub slope: f64,
}

/// Maps one system's scores to likelihood ratios.
#[derive(Serialize, Deserialize)]
pub struct Calibrator {
    /// What the amount of speech is measured on, if anything.
    measure: Option<View>,
    within_groups: Population,
    groups: BTreeMap<String, Population>,
}

#[derive(Serialize, Deserialize)]
struct Population {
    calibration: Calibration,
    /// −ln(1 + sides tested as targets) and ln(1 + ordered pairs of different speakers): no ratio
    /// claims that something is rarer than the background could have shown.
    bounds: (f64, f64),
}

/// The trials of one population, and how many independent observations they hold.
#[derive(Default)]
struct Sample<'a> {
    trials: Vec<CalibrationTrial>,
    speakers: HashSet<&'a str>,
    target_sides: HashSet<&'a str>,
    impostor_pairs: HashSet<(&'a str, &'a str)>,
}

impl<'a> Sample<'a> {
    fn add(&mut self, trial: CalibrationTrial, model: &'a Side, test: &'a Side) {
        self.trials.push(trial);
        if trial.is_target {
            self.speakers.insert(&model.speaker);
            self.target_sides.insert(&test.id);
        } else {
            self.impostor_pairs.insert((&model.speaker, &test.speaker));
        }
    }

    fn population(&self, calibration: Calibration) -> Population {
        let bounds = (
            -(self.target_sides.len() as f64).ln_1p(),
            (self.impostor_pairs.len() as f64).ln_1p(),
        );
        Population {
            calibration,
            bounds,
        }
    }
}

impl Calibrator {
    /// Adds what calibrating `recipe` needs: its own needs, from shortened sides too.
    pub fn needs(recipe: &dyn Recipe, needs: &mut Needs) {
        needs.include(&Needs::of(|own| recipe.needs(own)).with_portions(true));
    }

    /// Learns from `recipe` fitted on parts of the background and tried on the rest.
    pub fn fit(recipe: &dyn Recipe, background: &[Side], context: &Context) -> Result<Self> {
        let needs = Needs::of(|own| recipe.needs(own));
        let measure = needs
            .views()
            .find(|view| view.form.measures_speech())
            .cloned();
        let inner = Self::trials(&needs, background)?;
        let scores = inner.score(recipe, context)?;
        let mut all = Sample::default();
        let mut groups: BTreeMap<&str, Sample> = BTreeMap::new();
        for ((_, trials), scores) in inner.parts.iter().zip(&scores) {
            for (model, scores) in trials.models.iter().zip(scores) {
                let first = &trials.sides[model.enrolment[0]];
                for (&test, &score) in model.tests.iter().zip(scores) {
                    let quantity = quantity(measure.as_ref(), trials, model, test);
                    let trial = CalibrationTrial {
                        score,
                        quantity,
                        is_target: trials.is_target(model, test),
                    };
                    all.add(trial, first, &trials.sides[test]);
                    if let Some(group) = &first.group {
                        groups
                            .entry(group)
                            .or_default()
                            .add(trial, first, &trials.sides[test]);
                    }
                }
            }
        }
        let calibration = Calibration::learn(&all.trials, all.speakers.len())?;
        let groups = groups
            .into_iter()
            .filter_map(|(group, sample)| {
                // A group with one class of trial has nothing of its own to learn from.
                let own = calibration
                    .specialise(&sample.trials, sample.speakers.len())
                    .ok()?;
                Some((group.into(), sample.population(own)))
            })
            .collect();
        Ok(Self {
            measure,
            within_groups: all.population(calibration),
            groups,
        })
    }

    /// The ratio for the `score` of a model against the side at `test`, with impostors from `group`,
    /// or from the speaker's own group, whichever that is.
    pub fn ratio(
        &self,
        trials: &Trials,
        model: &Model,
        test: usize,
        score: f64,
        group: Option<&str>,
    ) -> Ratio {
        let Population {
            calibration,
            bounds,
        } = group
            .and_then(|group| self.groups.get(group))
            .unwrap_or(&self.within_groups);
        let (slope, offset) =
            calibration.line(quantity(self.measure.as_ref(), trials, model, test));
        let unbounded = slope * score + offset;
        Ratio {
            llr: unbounded.clamp(bounds.0, bounds.1),
            unbounded,
            bounds: *bounds,
            slope,
        }
    }

    /// Whether `group` has a calibration of its own.
    pub fn knows(&self, group: &str) -> bool {
        self.groups.contains_key(group)
    }

    fn trials(needs: &Needs, background: &[Side]) -> Result<InnerTrials> {
        let mut inner = InnerTrials::new(background, &ENROLMENT_LADDER)?;
        for (_, trials) in &mut inner.parts {
            let whole = std::mem::take(trials);
            for (index, model) in whole.models.iter().enumerate() {
                let step = model.tests.len().div_ceil(IMPOSTORS_PER_MODEL).max(1);
                let tests: Vec<&Side> = (index..)
                    .zip(&model.tests)
                    .filter(|&(turn, &test)| whole.is_target(model, test) || turn % step == 0)
                    .map(|(_, &test)| &whole.sides[test])
                    .collect();
                trials.add(&model.name, whole.enrolment(model), tests.iter().copied());
                if needs.outside_scores().is_empty() {
                    let enrolment = whole
                        .enrolment(model)
                        .map(|side| shortened(side, needs, index));
                    let tests = (index / 3..)
                        .zip(tests)
                        .map(|(turn, side)| shortened(side, needs, turn));
                    trials.add(&model.name, enrolment, tests);
                }
            }
        }
        Ok(inner)
    }
}

/// By turns the whole side, its first half or its last quarter, as far as it has them.
fn shortened<'a>(side: &'a Side, needs: &Needs, turn: usize) -> &'a Side {
    let portion = match turn % 3 {
        0 => None,
        1 => side.halves(needs).first().copied(),
        _ => side.quarters(needs).pop(),
    };
    portion.unwrap_or(side)
}

fn quantity(measure: Option<&View>, trials: &Trials, model: &Model, test: usize) -> Quantity {
    let speech = |side: &Side| measure.map_or(1.0, |view| side.speech(view));
    Quantity {
        sides: model.enrolment.len(),
        enrolment: trials.enrolment(model).map(speech).sum(),
        test: speech(&trials.sides[test]),
    }
}

/// A recipe whose scores are replaced by their ratios.
pub(crate) struct Calibrating(pub Arc<dyn Recipe>);

impl Recipe for Calibrating {
    fn needs(&self, needs: &mut Needs) {
        Calibrator::needs(&*self.0, needs);
    }

    fn trains_against_background(&self) -> bool {
        self.0.trains_against_background()
    }

    fn is_calibrated(&self) -> bool {
        true
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        // Calibration trials have every size of the ladder, whichever sizes are evaluated.
        let context = &Context::with_ladder(&context.enrol_sides);
        let calibrator = Calibrator::fit(&*self.0, background, context)?;
        Ok(Arc::new(Calibrated {
            inner: self.0.fit(background, context)?,
            calibrator,
        }))
    }

    fn inner_trials(
        &self,
        background: &[Side],
        context: &Context,
        found: &mut Vec<Trials>,
    ) -> Result<()> {
        let context = &Context::with_ladder(&context.enrol_sides);
        Calibrator::trials(&Needs::of(|own| self.0.needs(own)), background)?.list(
            &[&*self.0],
            context,
            found,
        )?;
        self.0.inner_trials(background, context, found)
    }
}

#[derive(Serialize, Deserialize)]
struct Calibrated {
    inner: Arc<dyn System>,
    calibrator: Calibrator,
}

impl Calibrated {
    fn ratio(&self, trials: &Trials, model: &Model, test: usize, score: f64) -> Ratio {
        self.calibrator.ratio(
            trials,
            model,
            test,
            score,
            trials.sides[model.enrolment[0]].group.as_deref(),
        )
    }
}

#[typetag::serde(name = "calibrated")]
impl System for Calibrated {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let mut scores = self.inner.score(trials)?;
        for (model, scores) in trials.models.iter().zip(&mut scores) {
            for (&test, score) in model.tests.iter().zip(scores) {
                *score = self.ratio(trials, model, test, *score).llr;
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (model, evidence) = (&trial.models[0], self.inner.explain(trial)?);
        let score = evidence.total();
        let Ratio { llr, slope, .. } = self.ratio(trial, model, model.tests[0], score);
        Ok(evidence.mapped(slope, llr - slope * score))
    }
}
