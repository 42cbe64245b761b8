//! The work on a speaker that does not depend on a test.

use std::sync::Arc;

use phonoprint_corpus::Identity;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};
use phonoprint_systems::stored;
use phonoprint_systems::stored::Calibrator;

use super::speaker::Speaker;
use crate::cases::one_speaker::refuse_different_people;
use crate::cases::sample::Sample;
use crate::disk::format::{Models, Prepared};
use crate::population::layer::Population;

/// Enrols a speaker's sides, if they pass the population's checks.
pub(crate) fn prepare(population: &Population, speaker: &Speaker) -> Result<Prepared> {
    let samples = &speaker.samples();
    for sample in samples {
        population.check(sample)?;
    }
    refuse_different_people(population, samples, speaker.summary.group.as_ref())?;
    prepare_samples(population, samples)
}

/// Enrols samples that have passed them.
pub(crate) fn prepare_samples(population: &Population, samples: &[Sample]) -> Result<Prepared> {
    let (calibrator, measuring) = (
        &population.calibrator,
        Needs::of_each(&population.conditions.views),
    );
    let measures = |sample: &Sample| sample.whole.reduced(&measuring, Identity::default());
    let enrol = |sides: Vec<Side>| {
        Ok(stored::Enrolled {
            sides: sides.len(),
            speech: sides.iter().map(|side| calibrator.speech(side)).sum(),
            model: Arc::new(population.system.enrol(&sides)?),
        })
    };
    Ok(Prepared {
        length: population.length(samples)?,
        pieces: samples.iter().map(|sample| sample.rated().len()).sum(),
        measures: samples.iter().map(measures).collect(),
        oddness: population.oddness(samples)?,
        models: Models {
            whole: enrol(samples.iter().map(|sample| sample.whole.clone()).collect())?,
            parts: parts(calibrator, samples)
                .into_iter()
                .map(enrol)
                .collect::<Result<_>>()?,
        },
    })
}

/// Makes the same checks, and keeps the work with the speaker if it can be stored.
pub(crate) fn prepare_to_save(population: &Population, speaker: &mut Speaker) -> Result<()> {
    let prepared = prepare(population, speaker)?;
    speaker.prepared = population.system.has_compact_models().then_some(prepared);
    Ok(())
}

/// The sides of each model that the calibration can rate. There are none if it can rate the whole.
fn parts(calibrator: &Calibrator, samples: &[Sample]) -> Vec<Vec<Side>> {
    let pieces: Vec<&Side> = samples.iter().flat_map(Sample::rated).collect();
    let models = pieces.len().div_ceil(calibrator.most_sides());
    if models == 1 && pieces.len() == samples.len() {
        return Vec::new();
    }
    // Pieces are dealt out in turn, so that each model has some of every side.
    let dealt = |first| {
        pieces
            .iter()
            .copied()
            .skip(first)
            .step_by(models)
            .cloned()
            .collect()
    };
    (0..models).map(dealt).collect()
}
