//! From samples to ratios that hold for their conditions and lengths.
//!
//! The calibration knows sides up to some length, and models of up to some number of sides. More
//! speech is rated in several trials within those limits, and their log ratios are averaged. If each
//! ratio is sound then so is that mean, however much the trials depend on each other: by Jensen's
//! inequality, it misleads no more than they do.

use phonoprint_corpus::Identity;
use phonoprint_extract::{Needs, Result, Side};
use phonoprint_systems::{Assessment, Comparison, Rated, Ratio, ReadyTests, Trials, stored};
use score_fusion::Reading;

use crate::Store;
use crate::finding::Finding;
use crate::format::{Models, Prepared, SpeakerSummary};
use crate::sample::Sample;
use crate::screen::refusal;
use crate::speaker::{Claimant, Speaker};

/// One speaker's ratio against the questioned speech.
pub(crate) struct Rating {
    /// The system's score of all the known sides against all the questioned speech.
    pub score: f64,
    pub ratio: Rated,
    /// What the ratio is made of.
    pub comparison: Comparison,
    pub known: Finding,
}

/// Questioned speech, ready for any number of speakers to be rated against it.
pub(crate) struct Rater<'a> {
    store: &'a Store,
    test: &'a Sample,
    reading: Option<&'a Reading>,
    /// The whole test and then its pieces, if the system has models.
    ready: Option<ReadyTests<'a>>,
}

/// A speaker's rating, or why their comparison is refused.
pub(crate) type Outcome = Result<Rating>;

/// A comparison that is not refused.
struct Claim {
    group: Option<String>,
    /// The known sides, with only their measures.
    measured: Vec<Side>,
    assessment: Assessment,
    known: Finding,
}

impl Store {
    /// Does the work on a speaker's samples that does not depend on a test, if they pass the checks.
    pub(crate) fn prepare(&self, samples: &[Sample]) -> Result<Prepared> {
        let measuring = self.conditions.views.iter();
        let measuring: Needs = measuring.map(|view| Needs::of(view.clone(), 0)).collect();
        let mut measures = Vec::new();
        for sample in samples {
            self.check(sample)?;
            measures.push(stored::Side::of(
                &sample.whole.reduced(&measuring, Identity::default()),
            )?);
        }
        let wholes = Vec::from_iter(samples.iter().map(|sample| sample.whole.clone()));
        let parts = self
            .parts(samples)
            .into_iter()
            .map(|sides| self.system.enrolled(&sides));
        // If any model is lacking, as where a solver does not converge, the sides themselves are scored.
        let parts = parts.collect::<Result<Option<Vec<_>>, _>>()?;
        let models = self.system.enrolled(&wholes)?.zip(parts);
        let models = models.map(|(whole, parts)| Models { whole, parts });
        Ok(Prepared {
            length: self.length(samples)?,
            pieces: samples.iter().map(|sample| sample.rated().len()).sum(),
            measures,
            models,
        })
    }

    pub(crate) fn rater<'a>(
        &'a self,
        test: &'a Sample,
        reading: Option<&'a Reading>,
    ) -> Result<Rater<'a>> {
        let sides = [std::slice::from_ref(&test.whole), &test.pieces].concat();
        let ready = self.system.ready_tests(&sides)?;
        Ok(Rater {
            store: self,
            test,
            reading,
            ready,
        })
    }

    /// The sides of each model that the calibration can rate. There are none if it can rate the whole.
    fn parts(&self, samples: &[Sample]) -> Vec<Vec<Side>> {
        let pieces: Vec<&Side> = samples.iter().flat_map(Sample::rated).collect();
        let models = pieces.len().div_ceil(self.system.most_sides());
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
}

impl Rater<'_> {
    pub fn rate(&self, claimant: &Claimant) -> Result<Outcome> {
        match claimant {
            Claimant::Prepared(summary, prepared) => self.rate_prepared(summary, prepared),
            Claimant::Whole(speaker) => {
                Ok(self.rate_whole(std::slice::from_ref(speaker))?.remove(0))
            }
        }
    }

    /// Rates speakers from their features, all in one batch if the system has no models.
    pub fn rate_whole(&self, speakers: &[Speaker]) -> Result<Vec<Outcome>> {
        let mut trials = casework_trials();
        let mut outcomes = Vec::new();
        let mut claims = Vec::new();
        for speaker in speakers {
            let (summary, samples) = (&speaker.summary, speaker.samples());
            summary.refuse_own(&self.test.whole)?;
            let prepared = self.store.prepare(&samples);
            if let Ok(
                prepared @ Prepared {
                    models: Some(_), ..
                },
            ) = &prepared
            {
                outcomes.push(self.rate_prepared(summary, prepared)?);
                continue;
            }
            match prepared.and_then(|prepared| self.claim(summary, &prepared)) {
                Ok(claim) => {
                    let first = trials.models.len();
                    self.add_trials(&summary.name, &samples, &mut trials);
                    claims.push((
                        outcomes.len() + claims.len(),
                        claim,
                        first..trials.models.len(),
                    ));
                }
                Err(error) => outcomes.push(Err(error)),
            }
        }
        if !claims.is_empty() {
            let ratios = self.store.system.ratios(&trials)?;
            for (place, claim, models) in claims {
                outcomes.insert(place, Ok(self.rating(claim, &ratios[models].concat())?));
            }
        }
        Ok(outcomes)
    }

    fn rate_prepared(&self, speaker: &SpeakerSummary, prepared: &Prepared) -> Result<Outcome> {
        speaker.refuse_own(&self.test.whole)?;
        let claim = match self.claim(speaker, prepared) {
            Ok(claim) => claim,
            Err(error) => return Ok(Err(error)),
        };
        let (Some(tests), Some(models)) = (&self.ready, &prepared.models) else {
            return Err(phonoprint_systems::Error::ForeignModel.into());
        };
        let group = speaker.group.as_deref();
        let mut ratios = tests.ratios(&models.whole, group)?;
        if !models.parts.is_empty() {
            ratios.truncate(1);
        }
        let first_rated = usize::from(!self.test.pieces.is_empty());
        for part in &models.parts {
            ratios.extend(&tests.ratios(part, group)?[first_rated..]);
        }
        self.rating(claim, &ratios).map(Ok)
    }

    /// Adds the trial of the whole sides, and then those that are rated in its place.
    fn add_trials(&self, name: &str, samples: &[Sample], trials: &mut Trials) {
        let wholes = || samples.iter().map(|sample| &sample.whole);
        trials.add(name, wholes(), [&self.test.whole]);
        let parts = self.store.parts(samples);
        if parts.is_empty() && !self.test.pieces.is_empty() {
            trials.add(name, wholes(), &self.test.pieces);
        }
        for sides in &parts {
            trials.add(name, sides, self.test.rated());
        }
    }

    fn claim(&self, speaker: &SpeakerSummary, prepared: &Prepared) -> Result<Claim> {
        let store = self.store;
        store.refuse_uncalibrated(speaker.group.as_ref())?;
        let mut readings = Vec::new();
        let measured = Vec::from_iter(
            prepared
                .measures
                .iter()
                .map(|side| side.load(Identity::default())),
        );
        for side in &measured {
            readings.extend(store.conditions.read(side)?);
        }
        let readings = Vec::from_iter(&readings);
        let Some(assessment) = store.conditions.assess(&readings, self.reading) else {
            return Err(refusal(format!(
                "{} and the speech of {:?} depart from the store's conditions in the same way, which would \
                 count as being one speaker; {}",
                self.test.whole.id,
                speaker.name,
                store.cure(None)
            )));
        };
        let known = Finding {
            conditions: store.condition_names(&readings),
            length: prepared.length.clone(),
            pieces: prepared.pieces,
        };
        Ok(Claim {
            group: speaker.group.clone(),
            measured,
            assessment,
            known,
        })
    }

    /// The first of `ratios` is that of the whole sides. Any others are rated in its place.
    fn rating(&self, claim: Claim, ratios: &[Ratio]) -> Result<Rating> {
        if !ratios.iter().all(|ratio| ratio.score.is_finite()) {
            let name = &self.test.whole.id;
            return Err(refusal(format!(
                "{name} gives a score that is no number; check the material"
            )));
        }
        let comparison = Comparison {
            known: claim.measured,
            questioned: self.test.whole.clone(),
            group: claim.group,
            parts: ratios[usize::from(ratios.len() > 1)..].to_vec(),
            assessment: claim.assessment,
        };
        Ok(Rating {
            score: ratios[0].score,
            ratio: self.store.system.rate(&self.store.conditions, &comparison),
            comparison,
            known: claim.known,
        })
    }
}

/// An empty batch, in which a solver that does not converge is an error.
pub(crate) fn casework_trials() -> Trials {
    let mut trials = Trials::default();
    trials.must_converge = true;
    trials
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_solver_must_converge_in_casework() {
        assert!(super::casework_trials().must_converge);
    }
}
