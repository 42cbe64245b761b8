//! From samples to a ratio, or to the reason why there are no grounds for one.

use std::iter::zip;

use phonoprint_error::{Error, Result};
use phonoprint_systems::{Comparison, Rated};
use score_fusion::PanelCase;

use super::examined::Examined;
use super::grounds;
use super::scoring::{Scorer, Scores};
use crate::disk::format::{Prepared, SpeakerSummary};
use crate::references::likeness::check_likeness;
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

/// A comparison that is not refused.
struct Admitted {
    speaker: SpeakerSummary,
    prepared: Prepared,
    finding: Finding,
}

impl<'a> Rater<'a> {
    pub fn new(store: &'a Store, test: &Examined) -> Result<Self> {
        let (scorer, population) = (Scorer::new(&test.sample), &store.population);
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
        self.rate_all(vec![speaker])?.remove(0)
    }

    /// Each speaker's rating, or why their comparison is refused. They are scored in one batch.
    pub fn rate_all(&self, speakers: Vec<Speaker>) -> Result<Vec<Result<Rating>>> {
        let mut all = Vec::new();
        for speaker in speakers {
            speaker.summary.refuse_own(&self.scorer.sample.whole)?;
            all.push(self.admit(speaker));
        }
        let (population, prepared) = (
            &self.store.population,
            Vec::from_iter(all.iter().flatten().map(|own| &own.prepared)),
        );
        let scores = self.scorer.score(population, &prepared)?;
        let of_known = match &self.store.references {
            Some(references) => references.against_known(population, &prepared)?,
            None => vec![Vec::new(); prepared.len()],
        };
        let mut scores = zip(scores, of_known);
        let rate = |admitted: Result<Admitted>| {
            let admitted = admitted?;
            let (scores, of_known) = scores.next().expect("each admitted speaker is scored");
            self.rating(admitted, scores, of_known)
        };
        Ok(all.into_iter().map(rate).collect())
    }

    fn admit(&self, mut speaker: Speaker) -> Result<Admitted> {
        let population = &self.store.population;
        let prepared = speaker
            .prepared
            .take()
            .map_or_else(|| prepare(population, &speaker), Ok)?;
        let speaker = speaker.summary;
        population.refuse_uncalibrated(speaker.group.as_ref())?;
        Ok(Admitted {
            finding: population.finding(
                &prepared.measures,
                prepared.length.clone(),
                prepared.pieces,
            )?,
            speaker,
            prepared,
        })
    }

    /// `of_known` has the speaker's scores against any references.
    fn rating(&self, admitted: Admitted, scores: Scores, of_known: Vec<f64>) -> Result<Rating> {
        let (
            Store {
                model,
                population,
                references,
                ..
            },
            mut comparison,
        ) = (self.store, scores.comparison);
        let Admitted {
            speaker,
            prepared,
            finding,
        } = admitted;
        let oddness =
            Vec::from_iter(zip(&prepared.oddness, &self.oddness).map(|(one, other)| one + other));
        let mut withheld = grounds::lacking(self.store);
        let (ratio, with_references) = if let Some(references) = references {
            let case = references.case(
                population,
                &comparison,
                of_known,
                self.of_references.clone(),
            );
            let questioned = &self.scorer.sample.whole;
            withheld = withheld
                .or_else(|| references.party(&case, [&speaker.hashes, questioned.hashes()]))
                .or(check_likeness(
                    references,
                    population,
                    &case,
                    &oddness,
                    &prepared.measures,
                    questioned,
                )?);
            (references.rate(population, &case), Some(case))
        } else {
            comparison.group.clone_from(&speaker.group);
            withheld = withheld.or_else(|| grounds::unlike_background(population, &oddness));
            (population.calibrator.rate(&comparison), None)
        };
        let SpeakerSummary {
            name, group, sides, ..
        } = speaker;
        Ok(Rating {
            speaker: RatedSpeaker { name, group, sides },
            score: if model.file.reports_ratio_as_score {
                ratio.llr
            } else {
                scores.whole
            },
            ratio,
            withheld,
            comparison,
            with_references,
            known: finding,
        })
    }
}
