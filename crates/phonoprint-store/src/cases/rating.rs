//! From samples to ratios that hold for their conditions and lengths.
//!
//! The calibration knows sides up to some length, and models of up to some number of sides. More
//! speech is rated in several trials within those limits, and their log ratios are averaged. If each
//! ratio is sound then so is that mean, however much the trials depend on each other: by Jensen's
//! inequality, it misleads no more than they do.

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;
use phonoprint_systems::{Circumstances, Comparison, Rated, Scored, Trials, stored};
use score_fusion::Quantity;

use super::examined::Examined;
use crate::disk::format::{Models, Prepared, SpeakerSummary};
use crate::speakers::prepared::prepare;
use crate::speakers::speaker::Speaker;
use crate::{Finding, Store};

/// One speaker's ratio against the questioned speech.
pub(crate) struct Rating {
    pub speaker: RatedSpeaker,
    /// The score of all the known sides against all the questioned speech, as a run of the system gives it.
    /// For a system whose score is its ratio, it is the log of that.
    pub score: f64,
    pub ratio: Rated,
    /// What the ratio is made of.
    pub comparison: Comparison,
    pub known: Finding,
}

/// What an answer says of its speaker.
pub(crate) struct RatedSpeaker {
    pub name: String,
    pub group: Option<String>,
    pub sides: usize,
}

/// Questioned speech, ready for any number of speakers to be rated against it.
pub(crate) struct Rater<'a> {
    store: &'a Store,
    test: &'a Examined,
    /// They have no models. Their clones share the work on the test.
    trials: Trials,
}

/// A comparison that is not refused.
struct Admitted {
    speaker: SpeakerSummary,
    prepared: Prepared,
    circumstances: Circumstances,
    finding: Finding,
}

impl<'a> Rater<'a> {
    pub fn new(store: &'a Store, test: &'a Examined) -> Self {
        let trials = Trials::of_case([&test.sample.whole].into_iter().chain(&test.sample.pieces));
        Self {
            store,
            test,
            trials,
        }
    }

    pub fn rate(&self, speaker: Speaker) -> Result<Rating> {
        self.rate_all(vec![speaker])?.remove(0)
    }

    /// Each speaker's rating, or why their comparison is refused. They are scored in one batch.
    pub fn rate_all(&self, speakers: Vec<Speaker>) -> Result<Vec<Result<Rating>>> {
        let (mut trials, mut all) = (self.trials.clone(), Vec::new());
        for speaker in speakers {
            speaker.summary.refuse_own(&self.test.sample.whole)?;
            let admitted = self.admit(speaker);
            if let Ok(own) = &admitted {
                for (enrolled, tests) in self.pairings(&own.prepared.models) {
                    trials.add_enrolled(&own.speaker.name, &enrolled.model, tests);
                }
            }
            all.push(admitted);
        }
        let parts = match trials.models.is_empty() {
            true => Vec::new(),
            false => self.store.population.system.score_parts(&trials)?,
        };
        let parts = Vec::from_iter(parts.iter().map(|part| part.concat()));
        let scores = &mut (0..).map(|trial: usize| parts.iter().map(|part| part[trial]).collect());
        let rate = |admitted: Result<Admitted>| match admitted {
            Ok(own) => self.rating(own, scores).map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        };
        all.into_iter().map(rate).collect()
    }

    /// Each model with its tests: the trial of the whole sides, and then any that are rated in its place.
    fn pairings<'m>(&self, models: &'m Models) -> Vec<(&'m stored::Enrolled, &[Side])> {
        let test = &self.test.sample;
        let mut all = vec![(&models.whole, std::slice::from_ref(&test.whole))];
        if models.parts.is_empty() && !test.pieces.is_empty() {
            all.push((&models.whole, &test.pieces));
        }
        all.extend(models.parts.iter().map(|part| (part, test.rated())));
        all
    }

    fn admit(&self, mut speaker: Speaker) -> Result<Admitted> {
        let population = &self.store.population;
        let prepared = speaker
            .prepared
            .take()
            .map_or_else(|| prepare(population, &speaker), Ok)?;
        let speaker = speaker.summary;
        population.refuse_uncalibrated(speaker.group.as_ref())?;
        let (known, questioned) = (&prepared.measures, &self.test.sample.whole);
        Ok(Admitted {
            circumstances: population.conditions.circumstances(known, questioned)?,
            finding: population.finding(known, prepared.length.clone(), prepared.pieces)?,
            speaker,
            prepared,
        })
    }

    /// Takes the speaker's own from the batch's `scores`.
    fn rating(
        &self,
        admitted: Admitted,
        scores: &mut impl Iterator<Item = Vec<f64>>,
    ) -> Result<Rating> {
        let Admitted {
            speaker: SpeakerSummary {
                name, group, sides, ..
            },
            prepared,
            circumstances,
            finding,
        } = admitted;
        let (calibrator, mut trials) = (&self.store.population.calibrator, Vec::new());
        for (enrolled, tests) in self.pairings(&prepared.models) {
            for (test, scores) in tests.iter().zip(&mut *scores) {
                let quantity = Quantity {
                    sides: enrolled.sides,
                    enrolment: enrolled.speech,
                    test: calibrator.speech(test),
                };
                trials.push(Scored { scores, quantity });
            }
        }
        if !trials
            .iter()
            .flat_map(|trial| &trial.scores)
            .all(|score| score.is_finite())
        {
            let problem = "gives a score that is no number; check the material";
            return Err(Error::refusal(format!(
                "{} {problem}",
                self.test.sample.whole.id
            )));
        }
        let whole = trials[0].scores[0];
        if trials.len() > 1 {
            trials.remove(0);
        }
        let comparison = Comparison {
            group: group.clone(),
            trials,
            circumstances,
        };
        let ratio = calibrator.rate(&comparison);
        Ok(Rating {
            speaker: RatedSpeaker { name, group, sides },
            score: if self.store.model.file.reports_ratio_as_score {
                ratio.llr
            } else {
                whole
            },
            ratio,
            comparison,
            known: finding,
        })
    }
}
