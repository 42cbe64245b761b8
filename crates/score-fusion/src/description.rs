//! Reducing a sample's many measures to the few that tell of its condition.
//!
//! Measures also differ between speakers, and a calibration that saw those differences would take them
//! for evidence. So only the directions are kept in which samples of all conditions vary most, beside
//! how much those of the background's own condition do.

use std::iter::zip;

use faer::{Mat, MatRef, Side};
use serde::{Deserialize, Serialize};

use crate::gaussian::Moments;
use crate::logistic::{Label, Regression, dot};
use crate::{Fusion, KnownSample, Measures};

/// The greatest number of directions that a sample's measures are reduced to.
const MOST_DIRECTIONS: usize = 12;
/// This share of each measure's whole variance is added to that within the background's own condition.
const SHRINKAGE: f64 = 0.25;
/// The ridge on each standardised measure in the odds of a disguise, and on their constant.
const DISGUISE_RIDGE: f64 = 0.003;
const CONSTANT_RIDGE: f64 = 1e-6;

/// What was learned of how conditions differ. Its serialised form is stable.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Describer {
    /// Each value of a description, as a weighted sum of the measures.
    directions: Vec<Fusion>,
    /// The log odds of a disguise likewise, if one was met.
    disguise: Option<Fusion>,
}

/// What a sample's measures tell of its condition.
#[derive(Debug, Clone)]
pub struct Description {
    /// Each has a mean of 0 and a deviation of 1 over the known samples.
    pub values: Vec<f64>,
    /// The odds that the voice is disguised.
    pub disguise_odds: f64,
}

impl Describer {
    /// Learns from `samples`, of which those in the conditions `disguises` are disguised. A sample is taken
    /// to be so with `prior_odds`. No measure is taken to vary by less than its `least_deviations`.
    pub fn learn(
        samples: &[KnownSample],
        disguises: &[usize],
        prior_odds: f64,
        least_deviations: &[f64],
    ) -> Self {
        let width = least_deviations.len();
        let rows = Vec::from_iter(samples.iter().map(|sample| &sample.measures.values[..]));
        let Moments { mean, covariance } = Moments::of(&rows, width);
        let variances = zip(covariance.iter().step_by(width + 1), least_deviations);
        let deviations =
            Vec::from_iter(variances.map(|(variance, least)| variance.sqrt().max(*least)));
        let standard = |row: &&[f64]| {
            Vec::from_iter((0..width).map(|at| (row[at] - mean[at]) / deviations[at]))
        };
        let rows = Vec::from_iter(rows.iter().map(standard));
        let of_measures = |weights: &[f64], offset: f64| {
            let weights = Vec::from_iter(
                zip(weights, &deviations).map(|(weight, deviation)| weight / deviation),
            );
            Fusion {
                offset: offset - dot(&weights, &mean),
                weights,
            }
        };

        let covariance_of = |is_chosen: fn(&KnownSample) -> bool| {
            let chosen = zip(&rows, samples).filter(|(_, sample)| is_chosen(sample));
            let own = Moments::of(&Vec::from_iter(chosen.map(|(row, _)| &row[..])), width);
            MatRef::from_row_major_slice(&own.covariance, width, width).to_owned()
        };
        let leading = leading_directions(
            &covariance_of(|_| true),
            covariance_of(|sample| sample.condition == 0),
        );

        let labels = samples.iter().map(|sample| Label {
            condition: 0,
            is_target: disguises.contains(&sample.condition),
        });
        let disguise = Regression::new(labels, 0.5).ok().map(|regression| {
            let with_ones =
                Vec::from_iter(rows.iter().flat_map(|row| row.iter().copied().chain([1.0])));
            let mut ridges = vec![DISGUISE_RIDGE; width];
            ridges.push(CONSTANT_RIDGE);
            let weights = regression.solve(&with_ones, &vec![0.0; width + 1], &ridges);
            of_measures(&weights[..width], weights[width] + prior_odds.ln())
        });
        Self {
            directions: leading
                .iter()
                .flatten()
                .map(|own| of_measures(own, 0.0))
                .collect(),
            disguise,
        }
    }

    /// Describes a sample, which has the right number of measures.
    pub fn describe(&self, measures: &Measures) -> Description {
        let value = |sum: &Fusion| sum.apply(measures.values.iter().copied());
        Description {
            values: self.directions.iter().map(value).collect(),
            disguise_odds: self.disguise.as_ref().map_or(0.0, |own| value(own).exp()),
        }
    }
}

/// The directions in which the covariance of `all` most exceeds that of the `originals`, each scaled to a
/// variance of 1 in the former. There is no result if the covariances are not finite.
fn leading_directions(all: &Mat<f64>, mut originals: Mat<f64>) -> Option<Vec<Vec<f64>>> {
    let width = all.nrows();
    (0..width).for_each(|at| originals[(at, at)] += SHRINKAGE);
    let factor = originals.llt(Side::Lower).ok()?;
    let mut whitening = Mat::identity(width, width);
    factor
        .L()
        .transpose()
        .solve_upper_triangular_in_place(&mut whitening);
    let eigen = (whitening.transpose() * all * &whitening)
        .self_adjoint_eigen(Side::Lower)
        .ok()?;
    let (directions, variances) = (whitening * eigen.U(), eigen.S().column_vector());
    let leading = (0..width)
        .rev()
        .take(MOST_DIRECTIONS)
        .filter(|&at| variances[at] > 1.0);
    let scaled = |at: usize| {
        directions
            .col(at)
            .iter()
            .map(|weight| weight / variances[at].sqrt())
            .collect()
    };
    Some(leading.map(scaled).collect())
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::logistic::tests::gaussian;

    #[test]
    fn keeps_what_conditions_change_and_not_what_speakers_do() {
        // The first measure varies widely in every condition. A disguise adds 2 to the second.
        let rng = &mut StdRng::seed_from_u64(4);
        let measures = |first: f64, second: f64| Measures {
            amount: 1.0,
            values: vec![first, second],
        };
        let samples = Vec::from_iter((0..20_000).map(|at| KnownSample {
            measures: measures(50.0 * gaussian(rng), gaussian(rng) + 2.0 * (at % 2) as f64),
            condition: at % 2,
            part: None,
        }));
        let describer = Describer::learn(&samples, &[1], 0.1, &[1e-6; 2]);

        // The second has a mean of 1 and a variance of 2, and its log ratio is 2·x − 2. The ridge takes
        // about a fifteenth off that.
        let found = describer.describe(&measures(50.0, 2.0));
        assert_eq!(found.values.len(), 1);
        assert!(
            (found.values[0].abs() - 0.5_f64.sqrt()).abs() < 0.05,
            "{found:?}"
        );
        assert!(
            (found.disguise_odds.ln() - 2.0 - 0.1_f64.ln()).abs() < 0.2,
            "{found:?}"
        );
        let plain = Describer::learn(&samples, &[], 0.1, &[1e-6; 2]);
        assert_eq!(plain.describe(&measures(0.0, 2.0)).disguise_odds, 0.0);
    }
}
