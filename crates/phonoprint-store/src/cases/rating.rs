//! From samples to a ratio, or to the reason why there are no grounds for one.

use std::iter::zip;

use phonoprint_error::{Error, Result};
use phonoprint_systems::{Comparison, Rated};
use score_fusion::PanelCase;

use super::examined::Examined;
use super::grounds;
use super::scoring::{Scorable, Scorer, Scores};
use crate::disk::format::SpeakerSummary;
use crate::references::likeness::check_likeness;
use crate::references::party::check_parties;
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
    /// Why the ratio must not be given, if it must not. The message completes "there is no ratio, since".
    pub withheld: Option<Error>,
    /// What the ratio is made of.
    pub comparison: Comparison,
    /// What the samples score against the store's references, if it has any.
    pub with_references: Option<PanelCase>,
    pub known: Finding,
}

/// What an answer says of its speaker.
pub(crate) struct RatedSpeaker {
    pub name: String,
    /// The group that they are compared with. A store with references has none.
    pub group: Option<String>,
    pub sides: usize,
}

/// Questioned speech, ready for any number of speakers to be rated against it.
pub(crate) struct Rater<'a> {
    store: &'a Store,
    scorer: Scorer,
    oddness: Vec<f64>,
    /// What each of the store's references scores against it.
    of_references: Vec<f64>,
}

/// A speaker who has passed the store's checks, ready to be rated against any number of samples.
pub(crate) struct Known {
    speaker: SpeakerSummary,
    scorable: Scorable,
    finding: Finding,
    /// What they score against each of the store's references.
    of_references: Vec<f64>,
}

impl Known {
    /// Each speaker, or why they are refused. They are scored against the references in one batch.
    pub fn all(store: &Store, speakers: Vec<Speaker>) -> Result<Vec<Result<Self>>> {
        let population = &store.population;
        let admit = |mut speaker: Speaker| {
            let prepared = speaker
                .prepared
                .take()
                .map_or_else(|| prepare(population, &speaker), Ok)?;
            population.refuse_uncalibrated(speaker.summary.group.as_ref())?;
            Ok(Self {
                finding: population.finding(
                    &prepared.measures,
                    prepared.length.clone(),
                    prepared.pieces,
                )?,
                scorable: Scorable::new(population, prepared)?,
                speaker: speaker.summary,
                of_references: Vec::new(),
            })
        };
        let mut all = Vec::from_iter(speakers.into_iter().map(admit));
        if let Some(references) = &store.references {
            let admitted = Vec::from_iter(all.iter().flatten().map(|own| &own.scorable));
            let rows = references.against_known(population, &admitted)?;
            zip(all.iter_mut().flatten(), rows).for_each(|(own, row)| own.of_references = row);
        }
        Ok(all)
    }
}

impl<'a> Rater<'a> {
    pub fn new(store: &'a Store, test: &Examined) -> Result<Self> {
        let population = &store.population;
        let scorer = Scorer::new(population, &test.sample)?;
        Ok(Self {
            store,
            oddness: population.oddness(std::slice::from_ref(&test.sample))?,
            of_references: match &store.references {
                Some(references) => references.against_questioned(population, &scorer)?,
                None => Vec::new(),
            },
            scorer,
        })
    }

    pub fn rate(&self, speaker: Speaker) -> Result<Rating> {
        let speakers = vec![speaker];
        self.refuse_enrolled(&speakers)?;
        self.rate_admitted(&Known::all(self.store, speakers)?)?
            .remove(0)
    }

    /// Refuses questioned speech that one of the `speakers` was enrolled from.
    pub fn refuse_enrolled(&self, speakers: &[Speaker]) -> Result<()> {
        speakers
            .iter()
            .try_for_each(|speaker| speaker.summary.refuse_own(&self.scorer.sample.whole))
    }

    /// The rating of each speaker who has passed the store's checks, or why they have not.
    pub fn rate_admitted(&self, all: &[Result<Known>]) -> Result<Vec<Result<Rating>>> {
        let mut ratings = self
            .rate_known(&Vec::from_iter(all.iter().flatten()))?
            .into_iter();
        let next = |known: &Result<Known>| match known {
            Ok(_) => Ok(ratings.next().expect("each admitted speaker is rated")),
            Err(error) => Err(error.clone()),
        };
        Ok(all.iter().map(next).collect())
    }

    /// The speakers are scored in one batch.
    pub fn rate_known(&self, speakers: &[&Known]) -> Result<Vec<Rating>> {
        let scorable = Vec::from_iter(speakers.iter().map(|own| &own.scorable));
        let scores = self.scorer.score(&self.store.population, &scorable)?;
        Ok(zip(speakers, scores)
            .map(|(known, scores)| self.rating(known, scores))
            .collect())
    }

    fn rating(
        &self,
        known: &Known,
        Scores {
            whole,
            mut comparison,
        }: Scores,
    ) -> Rating {
        let Store {
            model,
            population,
            references,
            ..
        } = self.store;
        let Known {
            speaker, scorable, ..
        } = known;
        let oddness = Vec::from_iter(
            zip(&scorable.prepared.oddness, &self.oddness).map(|(one, other)| one + other),
        );
        let mut withheld = grounds::lacking(self.store);
        let (ratio, with_references) = if let Some(references) = references {
            let case = references.case(
                population,
                &comparison,
                known.of_references.clone(),
                self.of_references.clone(),
            );
            withheld = withheld
                .or_else(|| {
                    check_parties(
                        references,
                        &case,
                        [&speaker.hashes, self.scorer.sample.whole.hashes()],
                    )
                })
                .or_else(|| {
                    check_likeness(
                        references,
                        population,
                        &case,
                        &oddness,
                        scorable,
                        &self.scorer,
                    )
                });
            (references.rate(population, &case), Some(case))
        } else {
            comparison.group.clone_from(&speaker.group);
            withheld = withheld.or_else(|| grounds::unlike_background(population, &oddness));
            (population.calibrator.rate(&comparison), None)
        };
        Rating {
            speaker: RatedSpeaker {
                name: speaker.name.clone(),
                group: comparison.group.clone(),
                sides: speaker.sides,
            },
            score: if model.file.reports_ratio_as_score {
                ratio.llr
            } else {
                whole
            },
            ratio,
            withheld,
            comparison,
            with_references,
            known: known.finding.clone(),
        }
    }
}
