//! The steps that are learned from the background's scatter: NAP, WCCN and PCA.

use std::collections::BTreeMap;

use super::batch::Batch;
use super::step::Step;
use crate::error::{Error, Result};
use crate::linalg::{Dense, Lower, add_scaled, dot, scale, top_directions};

pub(super) fn nap(background: &mut Batch, speakers: &[usize], directions: usize) -> Result<Step> {
    let noise = background.scatter_noise();
    within_speakers("NAP", background, speakers, |deviations, _| {
        Ok(Step::Remove {
            directions: top_directions(deviations, directions, noise)?,
        })
    })
}

/// Outside the frame W is zero, so there S⁻¹ is the inverse of the ridge.
pub(super) fn wccn(
    background: &mut Batch,
    speakers: &[usize],
    shrinkage: f64,
    dimensions: usize,
) -> Result<Step> {
    within_speakers("WCCN", background, speakers, |deviations, freedom| {
        let trace = dot(&deviations.values, &deviations.values) / freedom;
        let ridge = shrinkage * trace / dimensions as f64;
        let factor = Lower::factor_scatter(deviations, (1.0 - shrinkage) / freedom, ridge)?;
        Ok(Step::Whiten {
            factor,
            gain: ridge.sqrt().recip(),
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
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (row, &speaker) in speakers.iter().enumerate() {
        members.entry(speaker).or_default().push(row);
    }
    let mean = |(speaker, members): (usize, Vec<usize>)| {
        let mut sum = rows.combine(members.iter().map(|&row| (row, 1.0)));
        scale(&mut sum, (members.len() as f64).recip());
        (speaker, sum)
    };
    let means: BTreeMap<_, _> = members.into_iter().map(mean).collect();

    rows.for_each_row(|index, row| add_scaled(row, -1.0, &means[&speakers[index]]));
    if dot(&rows.values, &rows.values) <= noise {
        return Err(Error::NoWithinSpeakerVariation { step });
    }
    let learned = learn(rows, (rows.rows - means.len()) as f64);
    rows.for_each_row(|index, row| add_scaled(row, 1.0, &means[&speakers[index]]));
    learned
}
