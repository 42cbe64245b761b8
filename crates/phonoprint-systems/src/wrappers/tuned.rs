//! Choosing the values of `"auto"` keys inside the background, for each enrolment size.
//!
//! Each key in turn is moved over its grid with the others held, and the value with the lowest
//! minCllr on the background's own trials is kept. A value such as α also sets the scale of the
//! scores, and folds that chose differently could not be pooled. So scores are put on the scale of
//! the grids' first values, by the line that gives each class the same mean on those trials.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use phonoprint_error::{Error, Result};
use phonoprint_extract::{Needs, Side};
use phonoprint_keys::Axis;
use score_fusion::Line;

use crate::inner_trials::InnerTrials;
use crate::stored::{AnySystem, AtSize, Choice, Tuned};
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials};

/// A position on each axis's grid.
type Point = Vec<usize>;

pub(crate) struct Tuning {
    pub inner: Arc<dyn Recipe>,
    pub axes: Vec<Axis>,
}

/// The points that have been tried, each with its outcome at every enrolment size.
struct Search<'a> {
    tuning: &'a Tuning,
    trials: InnerTrials,
    context: &'a Context,
    outcomes: HashMap<Point, BTreeMap<usize, Separation>>,
}

#[derive(Clone, Copy)]
struct Separation {
    min_cllr: f64,
    nontarget_mean: f64,
    /// How far the targets' mean lies above that.
    gap: f64,
}

impl Recipe for Tuning {
    fn needs(&self) -> Needs {
        self.inner.needs()
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let start = vec![0; self.axes.len()];
        let trials = match InnerTrials::new(background, &context.enrol_sides) {
            Err(cause) => {
                tracing::warn!("\"auto\" takes {:?} untuned: {cause}", self.values(&start));
                return self.inner.fit(background, context);
            }
            Ok(trials) => trials,
        };
        let mut search = Search {
            tuning: self,
            trials,
            context,
            outcomes: HashMap::new(),
        };
        let mut chosen: Vec<Point> = Vec::new();
        let mut choices = Vec::new();
        for enrol_sides in search.trials.sizes.clone() {
            let best = search.best(&start, enrol_sides)?;
            let reference = search.outcome(&start, enrol_sides)?;
            let Line { slope, shift } = search.outcome(&best, enrol_sides)?.line_to(reference);
            let known = chosen.iter().position(|point| *point == best);
            let system = known.unwrap_or_else(|| {
                chosen.push(best);
                chosen.len() - 1
            });
            let learned = Choice {
                system,
                slope,
                shift,
            };
            choices.push(AtSize {
                enrol_sides,
                learned,
            });
        }
        let fit = |point| {
            self.inner
                .fit(background, &context.choosing(self.values(point)))
        };
        let systems = chosen.iter().map(fit).collect::<Result<_>>()?;
        Ok(AnySystem::Tuned(Tuned {
            systems,
            choices,
            values: chosen
                .iter()
                .map(|point| self.named_values(point))
                .collect(),
        }))
    }
}

impl Tuning {
    /// The values by their keys within the system's table.
    fn named_values(&self, point: &Point) -> BTreeMap<String, f64> {
        let places = self.axes.iter().zip(point);
        places
            .map(|(axis, &place)| (axis.name.clone(), axis.grid[place]))
            .collect()
    }

    fn values(&self, point: &Point) -> BTreeMap<String, f64> {
        let places = self.axes.iter().zip(point);
        places
            .map(|(axis, &place)| (axis.key.clone(), axis.grid[place]))
            .collect()
    }
}

impl Search<'_> {
    fn best(&mut self, start: &Point, size: usize) -> Result<Point> {
        let mut best = start.clone();
        for (index, axis) in self.tuning.axes.iter().enumerate() {
            for place in 1..axis.grid.len() {
                let mut point = best.clone();
                point[index] = place;
                if self.outcome(&point, size)?.min_cllr < self.outcome(&best, size)?.min_cllr {
                    best = point;
                }
            }
        }
        Ok(best)
    }

    fn outcome(&mut self, point: &Point, size: usize) -> Result<Separation> {
        if !self.outcomes.contains_key(point) {
            let context = self.context.choosing(self.tuning.values(point));
            let scores = self.trials.score(&*self.tuning.inner, &context)?;
            let mut by_size = BTreeMap::new();
            for &size in &self.trials.sizes {
                let outcome = Separation::of(
                    self.trials.scores_at(size, &scores),
                    self.trials.labels_at(size),
                );
                by_size.insert(size, outcome?);
            }
            self.outcomes.insert(point.clone(), by_size);
        }
        Ok(self.outcomes[point][&size])
    }
}

impl Separation {
    fn of(scores: Vec<f64>, labels: Vec<bool>) -> Result<Self> {
        let scores = eval_metrics::Scores::from_labelled(scores.into_iter().zip(labels))
            .map_err(Error::system)?;
        let mean = |class: &[f64]| class.iter().sum::<f64>() / class.len() as f64;
        Ok(Self {
            min_cllr: scores.min_cllr(),
            nontarget_mean: mean(scores.nontargets()),
            gap: mean(scores.targets()) - mean(scores.nontargets()),
        })
    }

    /// The line that puts these scores on the scale of those of `reference`.
    fn line_to(self, reference: Self) -> Line {
        let both_discriminate = self.gap > 0.0 && reference.gap > 0.0;
        let slope = if both_discriminate {
            reference.gap / self.gap
        } else {
            1.0
        };
        let shift = reference.nontarget_mean - slope * self.nontarget_mean;
        Line { slope, shift }
    }
}

impl System for Tuned {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let mut scores = vec![Vec::new(); trials.models.len()];
        for (position, system) in self.systems.iter().enumerate() {
            let mut served = Trials::default();
            served.must_converge = trials.must_converge;
            let mut places = Vec::new();
            for (place, model) in trials.models.iter().enumerate() {
                if self.choice(model).system == position {
                    served.add(&model.name, trials.enrolment(model), trials.tests(model));
                    places.push(place);
                }
            }
            if places.is_empty() {
                continue;
            }
            for (place, raw) in places.into_iter().zip(system.score(&served)?) {
                let line = self.line(&trials.models[place]);
                scores[place] = raw.into_iter().map(|score| line.apply(score)).collect();
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let model = &trial.models[0];
        let evidence = self.systems[self.choice(model).system].explain(trial)?;
        Ok(evidence.mapped(self.line(model)))
    }
}

impl Tuned {
    fn choice(&self, model: &Model) -> Choice {
        *AtSize::pick(&self.choices, model.enrolment.len())
    }

    fn line(&self, model: &Model) -> Line {
        let Choice { slope, shift, .. } = self.choice(model);
        Line { slope, shift }
    }
}
