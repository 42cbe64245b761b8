//! The steps that are learned from the background's scatter: NAP, WCCN and PCA.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::batch::Batch;
use super::step::Step;
use crate::error::{Error, Result};
use crate::matrix::rows_by_speaker;
use crate::projections::linalg::{Dense, Lower, add_scaled, dot, scale, top_directions};

pub(super) fn nap(background: &mut Batch, speakers: &[usize], directions: usize) -> Result<Step> {
    let noise = background.scatter_noise();
    within_speakers("NAP", background, speakers, |deviations, _| {
        Ok(Step::Remove {
            directions: top_directions(deviations, directions, noise)?,
        })
    })
}

/// What W has outside the frame is spread evenly over the dimensions there. That is nothing, unless
/// the frame holds only the leading directions.
pub(super) fn wccn(
    background: &mut Batch,
    speakers: &[usize],
    shrinkage: f64,
    dimensions: usize,
) -> Result<Step> {
    let mut outside = 0.0;
    if let Some(remainder) = &background.remainder {
        let zeros = || vec![0.0; dimensions];
        let groups = rows_by_speaker(speakers);
        let scatters = groups
            .par_iter()
            .map_init(zeros, |sums, rows| remainder.scatter(rows, sums));
        outside = scatters.collect::<Vec<f64>>().iter().sum::<f64>().max(0.0);
    }
    within_speakers("WCCN", background, speakers, |deviations, freedom| {
        let trace = (dot(&deviations.values, &deviations.values) + outside) / freedom;
        let ridge = shrinkage * trace / dimensions as f64;
        let weight = (1.0 - shrinkage) / freedom;
        let outside_dimensions = dimensions.saturating_sub(deviations.columns).max(1);
        Ok(Step::Whiten {
            factor: Lower::factor_scatter(deviations, weight, ridge)?,
            gain: (ridge + weight * outside / outside_dimensions as f64)
                .sqrt()
                .recip(),
        })
    })
}

/// The background is already centred.
pub(super) fn pca(background: &Batch, components: usize) -> Result<Step> {
    let (rows, noise) = (&background.coordinates, background.scatter_noise());
    if dot(&rows.values, &rows.values) > noise {
        let directions = top_directions(rows, components, noise)?;
        if directions.rows > 0 {
            return Ok(Step::Keep { directions });
        }
    }
    Err(Error::NoVariation)
}

/// Calls `learn` with each row's deviation from its speaker's mean, and their degrees of freedom.
/// The means are subtracted in place and added back, which saves a copy of the background.
fn within_speakers(
    step: &'static str,
    background: &mut Batch,
    speakers: &[usize],
    learn: impl FnOnce(&Dense, f64) -> Result<Step>,
) -> Result<Step> {
    let noise = background.scatter_noise();
    let rows = &mut background.coordinates;
    let members = rows_by_speaker(speakers);
    let mean = |members: &Vec<usize>| {
        let mut sum = rows.combine(members.iter().map(|&row| (row, 1.0)));
        scale(&mut sum, (members.len() as f64).recip());
        (speakers[members[0]], sum)
    };
    let means: BTreeMap<_, _> = members.iter().map(mean).collect();

    rows.for_each_row(|index, row| add_scaled(row, -1.0, &means[&speakers[index]]));
    if dot(&rows.values, &rows.values) <= noise {
        return Err(Error::NoWithinSpeakerVariation { step });
    }
    let learned = learn(rows, (rows.rows - means.len()) as f64);
    rows.for_each_row(|index, row| add_scaled(row, 1.0, &means[&speakers[index]]));
    learned
}
