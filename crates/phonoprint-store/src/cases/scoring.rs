//! Scoring speakers against one sample, for the calibrator.
//!
//! The calibration knows sides up to some length, and models of up to some number of sides. More
//! speech is rated in several trials within those limits, and their log ratios are averaged. If each
//! ratio is sound then so is that mean, however much the trials depend on each other: by Jensen's
//! inequality, it misleads no more than they do.

use std::iter::zip;

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;
use phonoprint_systems::{Circumstances, Comparison, Described, Scored, Trials, stored};
use score_fusion::Quantity;

use super::sample::Sample;
use crate::disk::format::{Models, Prepared};
use crate::population::layer::Population;

/// A sample that any number of speakers are scored against.
pub(crate) struct Scorer {
    pub sample: Sample,
    /// Its condition, if the population describes any.
    pub described: Option<Described>,
    /// They have no models. Their clones share the work on the sample.
    trials: Trials,
}

/// A speaker who can be scored against any number of samples.
pub(crate) struct Scorable {
    pub prepared: Prepared,
    /// The conditions of their sides.
    pub described: Vec<Described>,
}

impl Scorable {
    pub fn new(population: &Population, prepared: Prepared) -> Result<Self> {
        let mut described = Vec::new();
        for side in &prepared.measures {
            described.extend(population.conditions.describe(side)?);
        }
        Ok(Self {
            prepared,
            described,
        })
    }
}

/// What one speaker scores.
pub(crate) struct Scores {
    /// The score of all the known sides against all of the sample, as a run of the system gives it.
    pub whole: f64,
    /// It names no group.
    pub comparison: Comparison,
}

impl Scorer {
    pub fn new(population: &Population, sample: &Sample) -> Result<Self> {
        Ok(Self {
            trials: Trials::of_case([&sample.whole].into_iter().chain(&sample.pieces)),
            described: population.conditions.describe(&sample.whole)?,
            sample: sample.clone(),
        })
    }

    /// The scores of each of the `speakers`, who are scored in one batch.
    pub fn score(&self, population: &Population, speakers: &[&Scorable]) -> Result<Vec<Scores>> {
        if speakers.is_empty() {
            return Ok(Vec::new());
        }
        let (system, mut trials) = (&population.system, self.trials.clone());
        for (enrolled, tests) in speakers
            .iter()
            .flat_map(|own| self.pairings(&own.prepared.models))
        {
            trials.add_enrolled("the known speaker", &enrolled.model, tests);
        }
        let parts = Vec::from_iter(
            system
                .score_parts(&trials)?
                .iter()
                .map(|part| part.concat()),
        );
        if !parts.iter().flatten().all(|score| score.is_finite()) {
            let (name, problem) = (
                &self.sample.whole.id,
                "gives a score that is not a finite number; check its files",
            );
            return Err(Error::refusal(format!("{name} {problem}")));
        }
        let wholes = match parts.len() > 1 || system.score_is_its_part() {
            true => parts[0].clone(),
            false => system.score(&trials)?.concat(),
        };
        let (mut all, mut first) = (Vec::new(), 0);
        for speaker in speakers {
            let scored = |(quantity, at): (Quantity, usize)| Scored {
                scores: parts.iter().map(|part| part[at]).collect(),
                quantity,
            };
            let mut own = Vec::from_iter(
                zip(
                    self.quantities(population, &speaker.prepared.models),
                    first..,
                )
                .map(scored),
            );
            let whole = wholes[first];
            first += own.len();
            if own.len() > 1 {
                own.remove(0);
            }
            let comparison = Comparison {
                group: None,
                trials: own,
                circumstances: Circumstances::of(speaker.described.iter(), self.described.as_ref()),
            };
            all.push(Scores { whole, comparison });
        }
        Ok(all)
    }

    /// Each model with its tests: the trial of the whole sides, and then any that are rated in its place.
    fn pairings<'m>(&self, models: &'m Models) -> Vec<(&'m stored::Enrolled, &[Side])> {
        let test = &self.sample;
        let mut all = vec![(&models.whole, std::slice::from_ref(&test.whole))];
        if models.parts.is_empty() && !test.pieces.is_empty() {
            all.push((&models.whole, &test.pieces));
        }
        all.extend(models.parts.iter().map(|part| (part, test.rated())));
        all
    }

    /// The speech in each of those trials.
    fn quantities(&self, population: &Population, models: &Models) -> Vec<Quantity> {
        let mut all = Vec::new();
        for (enrolled, tests) in self.pairings(models) {
            all.extend(tests.iter().map(|test| Quantity {
                sides: enrolled.sides,
                enrolment: enrolled.speech,
                test: population.calibrator.speech(test),
            }));
        }
        all
    }
}
