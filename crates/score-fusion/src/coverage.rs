//! Which of some known conditions a sample is in, and how well it fits there.
//!
//! Each condition is a Gaussian over measures of the samples. A sample departs from it by so many
//! deviations in each measure. Chance gives many small departures and a foreign condition a few large
//! ones, so only what exceeds half a deviation is counted.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use crate::gaussian::{Fit, Gaussian, Moments};

/// Each condition's covariance is moved this share of the way towards the mean covariance of all the conditions.
const POOLING: f64 = 0.15;
/// This share of the pooled variances is added to each covariance, and more for few samples.
const RIDGE: f64 = 0.01;
/// A departure of up to this many standard deviations is put down to chance, and only the excess is counted.
const CHANCE: f64 = 0.5;
/// The share of a measure's variance, in a sample of the usual length, that is taken to come from its limited length.
/// That share grows in proportion as a sample gets shorter.
const FROM_LENGTH: f64 = 0.3;
/// The limit on a sample's sum of squared departures is set so that this share of held-out speakers' samples pass.
const FITTING_SHARE: f64 = 0.98;
/// That limit is at least this much for each measure.
const UNUSUAL_PER_MEASURE: f64 = 2.0;
/// It is also at least this much in all, which allows for one measure that is about 6 standard deviations out.
const UNUSUAL_IN_ALL: f64 = 60.0;

/// The measures of one sample, and the amount of speech that they were taken from, in any unit.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measures {
    /// The amount of speech.
    pub amount: f64,
    /// The same measures for every sample.
    pub values: Vec<f64>,
}

/// A sample whose condition is known.
#[derive(Debug, Clone)]
pub struct KnownSample {
    /// Its measures.
    pub measures: Measures,
    /// Its condition, counted from 0 without gaps.
    pub condition: usize,
    /// The part of the speakers that its speaker is held out with, if any.
    pub part: Option<usize>,
}

/// Models of some conditions. Its serialised form is stable.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Coverage {
    models: Vec<Gaussian>,
    /// What departures are divided by, so that those of new speakers are about 1.
    spread: f64,
    usual_amount: f64,
    most_unusual: f64,
}

/// A [`Coverage`] of all speakers, and one without each part of them.
#[derive(Debug)]
pub struct LearnedCoverage {
    /// For new speakers.
    pub whole: Coverage,
    /// For trying each part's speakers as if they were new.
    pub without_part: Vec<Coverage>,
}

/// How one sample sits among the conditions.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The likeliest condition.
    pub condition: usize,
    /// How unusual it is there, as a share of the most that fits.
    pub misfit: f64,
    /// The measure in which it departs most.
    pub oddest_measure: usize,
    departures: Vec<f64>,
}

impl Coverage {
    /// Learns from samples of `parts` parts of the speakers. No measure is taken to vary by less than
    /// its `least_deviations`, which are above 0.
    pub fn learn(
        samples: &[KnownSample],
        parts: usize,
        least_deviations: &[f64],
    ) -> LearnedCoverage {
        let fit = |left_out: Option<usize>| Self::fit(samples, left_out, least_deviations);
        let mut without_part: Vec<Self> = (0..parts).map(Some).map(fit).collect();
        let held_out =
            |all: &[Self], figure: &dyn Fn(&Self, &Measures, Reading) -> f64| -> Vec<f64> {
                let with_model = samples
                    .iter()
                    .filter_map(|sample| Some((&all[sample.part?], &sample.measures)));
                with_model
                    .map(|(model, measures)| figure(model, measures, model.read(measures)))
                    .collect()
            };
        let sizes = held_out(&without_part, &|_, _, reading| {
            let departures = &reading.departures;
            (departures.iter().map(|size| size * size).sum::<f64>() / departures.len() as f64)
                .sqrt()
        });
        let spread = quantile(sizes, 0.5).max(1.0);
        without_part
            .iter_mut()
            .for_each(|model| model.spread = spread);
        let unusual = held_out(&without_part, &|model, _, reading| {
            reading.misfit * model.most_unusual
        });
        let mut whole = fit(None);
        let most_unusual = quantile(unusual, FITTING_SHARE).max(whole.most_unusual);
        for model in without_part.iter_mut().chain([&mut whole]) {
            (model.spread, model.most_unusual) = (spread, most_unusual);
        }
        LearnedCoverage {
            whole,
            without_part,
        }
    }

    /// The number of measures that a sample must have.
    pub fn measures(&self) -> usize {
        self.models[0].width()
    }

    /// Places a sample, which has the right number of measures.
    pub fn read(&self, measures: &Measures) -> Reading {
        self.read_without(measures, &[])
    }

    /// Places it as if the conditions that are `left_out` had never been met.
    pub fn read_without(&self, measures: &Measures, left_out: &[usize]) -> Reading {
        let mut fits: Vec<Fit> = self
            .models
            .iter()
            .map(|model| model.fit(&measures.values))
            .collect();
        for &condition in left_out {
            fits[condition].cost = f64::INFINITY;
        }
        let condition = cheapest(fits.iter().map(|fit| fit.cost));
        let shortness = (self.usual_amount / measures.amount).max(1.0);
        let scale = self.spread * (1.0 + FROM_LENGTH * (shortness - 1.0)).sqrt();
        let departures = fits.swap_remove(condition).departures;
        let unusual: f64 = departures
            .iter()
            .map(|size| beyond_chance(size / scale).powi(2))
            .sum();
        Reading {
            condition,
            misfit: unusual / self.most_unusual,
            oddest_measure: cheapest(departures.iter().map(|size| -size.abs())) % self.measures(),
            departures,
        }
    }

    /// So many samples from the model of a `condition`, made of standard `normal` numbers.
    pub fn draw(
        &self,
        condition: usize,
        count: usize,
        normal: impl FnMut() -> f64,
    ) -> Vec<Measures> {
        let drawn = self.models[condition].draw(count, normal).into_iter();
        drawn
            .map(|values| Measures {
                amount: self.usual_amount,
                values,
            })
            .collect()
    }

    fn fit(samples: &[KnownSample], left_out: Option<usize>, least_deviations: &[f64]) -> Self {
        let width = least_deviations.len();
        let mut rows = vec![
            Vec::new();
            samples
                .iter()
                .map(|sample| sample.condition + 1)
                .max()
                .unwrap_or(1)
        ];
        for sample in samples
            .iter()
            .filter(|sample| left_out.is_none() || sample.part != left_out)
        {
            rows[sample.condition].push(&sample.measures.values[..]);
        }
        let moments: Vec<Moments> = rows.iter().map(|rows| Moments::of(rows, width)).collect();
        let mean_at = |at: usize| {
            moments.iter().map(|own| own.covariance[at]).sum::<f64>() / moments.len() as f64
        };
        let pooled: Vec<f64> = (0..width * width).map(mean_at).collect();
        let model = |(mut own, rows): (Moments, Vec<&[f64]>)| {
            for (value, pooled) in zip(&mut own.covariance, &pooled) {
                *value += POOLING * (pooled - *value);
            }
            // A covariance needs several samples for each measure before it can be trusted.
            let ridge = RIDGE + (width as f64 / (1.0 + rows.len() as f64)).powi(2) / 4.0;
            for (at, least) in zip((0..).step_by(width + 1), least_deviations) {
                own.covariance[at] += ridge.min(1.0) * pooled[at] + least * least;
            }
            Gaussian::new(own)
        };
        Self {
            models: zip(moments, rows).map(model).collect(),
            spread: 1.0,
            usual_amount: quantile(
                samples
                    .iter()
                    .map(|sample| sample.measures.amount)
                    .collect(),
                0.5,
            ),
            most_unusual: UNUSUAL_IN_ALL.max(UNUSUAL_PER_MEASURE * width as f64),
        }
    }
}

fn beyond_chance(departure: f64) -> f64 {
    departure - departure.clamp(-CHANCE, CHANCE)
}

/// The position of the least cost.
fn cheapest(costs: impl Iterator<Item = f64>) -> usize {
    costs
        .enumerate()
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(position, _)| position)
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values
        .get((share * values.len() as f64) as usize)
        .copied()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    const WIDTH: usize = 20;

    /// Unit noise, with the first measure moved by `first` and the second by `second`.
    fn sample(rng: &mut StdRng, first: f64, second: f64) -> Measures {
        let mut values: Vec<f64> = (0..WIDTH).map(|_| gaussian(rng)).collect();
        values[0] += first;
        values[1] += second;
        Measures {
            amount: 30.0,
            values,
        }
    }

    #[test]
    fn tells_known_conditions_apart_and_finds_a_foreign_one() {
        let rng = &mut StdRng::seed_from_u64(3);
        let known = |index: usize| KnownSample {
            measures: sample(rng, 20.0 * (index % 2) as f64, 0.0),
            condition: index % 2,
            part: Some(index % 3),
        };
        let samples: Vec<KnownSample> = (0..1200).map(known).collect();
        let coverage = Coverage::learn(&samples, 3, &[1e-6; WIDTH]).whole;
        let mut read = |first, second| coverage.read(&sample(rng, first, second));

        let (plain, moved) = (read(0.0, 0.0), read(20.0, 0.0));
        assert!(plain.misfit < 1.0 && moved.misfit < 1.0);
        assert_eq!([plain.condition, moved.condition], [0, 1]);
        let foreign = read(0.0, 10.0);
        assert!(foreign.misfit > 1.0 && foreign.oddest_measure == 1);
        assert!(coverage.read_without(&sample(rng, 20.0, 0.0), &[1]).misfit > 1.0);
    }
}
