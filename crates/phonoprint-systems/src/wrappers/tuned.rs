//! Choosing the values of `"auto"` keys inside the background, for each enrolment size.
//!
//! Each key in turn is moved over its grid with the others held, and the value with the lowest minCllr
//! on the background's own trials is kept.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use phonoprint_settings::Axis;
use phonoprint_streams::{Needs, Side};
use serde::{Deserialize, Serialize};

use crate::split::{InnerTrials, for_size};
use crate::{Context, Error, Evidence, Recipe, Result, Scores, System, Trials, VectorRecipe};

type Build = dyn Fn(BTreeMap<String, f64>) -> phonoprint_settings::Result<Arc<dyn Recipe>> + Send + Sync;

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
        self.axes.iter().zip(point).map(|(axis, &place)| (axis.name.clone(), axis.grid[place])).collect()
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
        let mut costs: HashMap<Point, Vec<f64>> = HashMap::new();
        let mut tuned = Tuned { systems: Vec::new(), choices: Vec::new() };
        let mut fitted: Vec<Point> = Vec::new();
        for (index, &size) in inner.sizes.iter().enumerate() {
            let best = self.best(|point| {
                if !costs.contains_key(point) {
                    let scores = inner.score(&*(self.build)(self.values(point))?, context)?;
                    let cost = |&size: &usize| {
                        let (scores, labels) = inner.labelled(&scores, size);
                        Ok(eval_metrics::Scores::from_labelled(scores.into_iter().zip(labels))?.min_cllr())
                    };
                    costs.insert(point.clone(), inner.sizes.iter().map(cost).collect::<Result<_>>()?);
                }
                Ok(costs[point][index])
            })?;
            tracing::debug!("for {size} sides, \"auto\" chose {:?}", self.values(&best));
            let position = fitted.iter().position(|point| *point == best).unwrap_or(fitted.len());
            if position == fitted.len() {
                tuned.systems.push((self.build)(self.values(&best))?.fit(background, context)?);
                fitted.push(best);
            }
            tuned.choices.push((size, position));
        }
        Ok(Arc::new(tuned))
    }
}

#[derive(Serialize, Deserialize)]
struct Tuned {
    systems: Vec<Arc<dyn System>>,
    /// Enrolment sizes, each with the position of its system.
    choices: Vec<(usize, usize)>,
}

#[typetag::serde(name = "tuned")]
impl System for Tuned {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let choices: Vec<usize> =
            trials.models.iter().map(|model| *for_size(&self.choices, model.enrolment.len())).collect();
        let mut scores = vec![Vec::new(); choices.len()];
        for (position, system) in self.systems.iter().enumerate().filter(|entry| choices.contains(&entry.0)) {
            let own = system.score(&trials.only(|model, _| choices[model] == position))?;
            let places = scores.iter_mut().zip(&choices).filter(|place| *place.1 == position);
            places.zip(own).for_each(|((place, _), scores)| *place = scores);
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.systems[*for_size(&self.choices, trial.models[0].enrolment.len())].explain(trial)
    }
}
