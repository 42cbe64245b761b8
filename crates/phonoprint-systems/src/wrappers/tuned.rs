//! Choosing the values of `"auto"` keys inside the background, for each enrolment size.
//!
//! Each key in turn is moved over its grid with the others held, and the value with the lowest minCllr
//! on the background's own trials is kept. A value such as α also sets the scale of the scores, and
//! folds that chose differently could not be pooled. So scores are put on the scale of the grids' first
//! values, by the line that gives both classes the same mean on those trials.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use phonoprint_extract::{Needs, Side};
use phonoprint_settings::Axis;
use serde::{Deserialize, Serialize};

use crate::split::{InnerTrials, for_size};
use crate::{Context, Error, Evidence, Recipe, Result, Scores, System, Trials, VectorRecipe};

type Build =
    dyn Fn(BTreeMap<String, f64>) -> phonoprint_settings::Result<Arc<dyn Recipe>> + Send + Sync;

/// A place on each axis's grid.
type Point = Vec<usize>;

pub(crate) struct Tuning {
    pub axes: Vec<Axis>,
    /// The recipe at the first value of every grid.
    pub start: Arc<dyn Recipe>,
    pub build: Box<Build>,
}

impl Tuning {
    fn values(&self, point: &Point) -> BTreeMap<String, f64> {
        self.axes
            .iter()
            .zip(point)
            .map(|(axis, &place)| (axis.name.clone(), axis.grid[place]))
            .collect()
    }

    fn best(&self, mut cost: impl FnMut(&Point) -> Result<f64>) -> Result<Point> {
        let mut best = vec![0; self.axes.len()];
        let mut least = cost(&best)?;
        for (index, axis) in self.axes.iter().enumerate() {
            for place in 1..axis.grid.len() {
                let mut point = best.clone();
                point[index] = place;
                let there = cost(&point)?;
                if there < least {
                    (best, least) = (point, there);
                }
            }
        }
        Ok(best)
    }
}

impl Recipe for Tuning {
    fn needs(&self, needs: &mut Needs) {
        self.start.needs(needs);
    }

    fn trains_against_background(&self) -> bool {
        self.start.trains_against_background()
    }

    fn vectors(&self) -> Option<&VectorRecipe> {
        self.start.vectors()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let inner = match InnerTrials::new(background, &context.enrol_sides) {
            Err(Error::Background(cause)) => {
                tracing::warn!(
                    "\"auto\" takes {:?} untuned: {cause}",
                    self.values(&vec![0; self.axes.len()])
                );
                return self.start.fit(background, context);
            }
            other => other?,
        };
        let mut outcomes: HashMap<Point, Vec<Outcome>> = HashMap::new();
        let mut tuned = Tuned {
            systems: Vec::new(),
            choices: Vec::new(),
        };
        let mut fitted: Vec<Point> = Vec::new();
        for (index, &size) in inner.sizes.iter().enumerate() {
            let best = self.best(|point| {
                if !outcomes.contains_key(point) {
                    let scores = inner.score(&*(self.build)(self.values(point))?, context)?;
                    let by_size = inner
                        .sizes
                        .iter()
                        .map(|&size| Outcome::of(inner.labelled(&scores, size)));
                    outcomes.insert(point.clone(), by_size.collect::<Result<_>>()?);
                }
                Ok(outcomes[point][index].min_cllr)
            })?;
            tracing::debug!("for {size} sides, \"auto\" chose {:?}", self.values(&best));
            let (own, first) = (
                &outcomes[&best][index],
                &outcomes[&vec![0; best.len()]][index],
            );
            let slope = if own.gap > 0.0 && first.gap > 0.0 {
                first.gap / own.gap
            } else {
                1.0
            };
            let shift = first.nontarget_mean - slope * own.nontarget_mean;
            let system = fitted
                .iter()
                .position(|point| *point == best)
                .unwrap_or(fitted.len());
            if system == fitted.len() {
                tuned
                    .systems
                    .push((self.build)(self.values(&best))?.fit(background, context)?);
                fitted.push(best);
            }
            tuned.choices.push((
                size,
                Choice {
                    system,
                    slope,
                    shift,
                },
            ));
        }
        Ok(Arc::new(tuned))
    }
}

/// How one point of the grids did at one enrolment size.
struct Outcome {
    min_cllr: f64,
    nontarget_mean: f64,
    /// How far the targets' mean lies above that.
    gap: f64,
}

impl Outcome {
    fn of((scores, labels): (Vec<f64>, Vec<bool>)) -> Result<Self> {
        let scores = eval_metrics::Scores::from_labelled(scores.into_iter().zip(labels))?;
        let [targets, nontargets] = [scores.targets(), scores.nontargets()]
            .map(|class| class.iter().sum::<f64>() / class.len() as f64);
        Ok(Self {
            min_cllr: scores.min_cllr(),
            nontarget_mean: nontargets,
            gap: targets - nontargets,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Tuned {
    systems: Vec<Arc<dyn System>>,
    /// By enrolment size.
    choices: Vec<(usize, Choice)>,
}

/// A position in [`Tuned::systems`], and the line that its scores are mapped by.
#[derive(Serialize, Deserialize)]
struct Choice {
    system: usize,
    slope: f64,
    shift: f64,
}

#[typetag::serde(name = "tuned")]
impl System for Tuned {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let choices: Vec<&Choice> = trials
            .models
            .iter()
            .map(|model| for_size(&self.choices, model.enrolment.len()))
            .collect();
        let mut scores = vec![Vec::new(); choices.len()];
        for (position, system) in self.systems.iter().enumerate() {
            let own = trials.only(|model| choices[model].system == position);
            if own.models.is_empty() {
                continue;
            }
            let places = scores
                .iter_mut()
                .zip(&choices)
                .filter(|place| place.1.system == position);
            for ((place, choice), scores) in places.zip(system.score(&own)?) {
                place.extend(
                    scores
                        .iter()
                        .map(|score| choice.slope * score + choice.shift),
                );
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let choice = for_size(&self.choices, trial.models[0].enrolment.len());
        Ok(self.systems[choice.system]
            .explain(trial)?
            .mapped(choice.slope, choice.shift))
    }
}
