//! A likelihood ratio in numbers and words, and the decision that follows from it.

use std::fmt;

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_report::{ReferenceRatios, in_numbers, in_words, interval_in_words, printable};
use serde::Serialize;

use super::examined::Examined;
use super::grounds;
use super::rating::Rating;
use crate::references::finding::ratios;
use crate::references::party::doubts;
use crate::{Finding, Store};

/// The answer to one claim.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use = "a verdict may be a rejection; look at `accept`"]
pub struct Verdict {
    /// Who was claimed.
    pub speaker: String,
    /// The system's score, as `run` gives it. For a fusion whose weights were learned, it equals the `llr`.
    pub score: f64,
    /// The natural log of how much likelier the evidence is if the claim is true than if the speaker is
    /// someone else from the population.
    pub llr: f64,
    /// A 95% interval for the `llr`. It shows how far the `llr` would move with other references, or with another
    /// background of the same population that had between as many and twice as many speakers. It is absent if the store
    /// did not keep the resampled calibrations that it needs.
    pub llr_interval: Option<[f64; 2]>,
    /// The likelihood ratio itself, which is e to the power of `llr`.
    pub likelihood_ratio: f64,
    /// The ratio in words. Absent if the background marks no sessions.
    pub verbal: Option<String>,
    /// Whether accepting the claim has the lower expected cost.
    pub accept: bool,
    /// The `llr` from which a claim is accepted.
    pub threshold: f64,
    /// The prior and costs behind the threshold.
    #[serde(flatten)]
    pub costs: Costs,
    /// The least and greatest `llr` that the background or the references are large enough to test. The `llr` is kept
    /// within these limits. They are not a confidence interval.
    pub llr_bounds: [f64; 2],
    /// How many sides the speaker is enrolled on.
    pub enrol_sides: usize,
    /// The group of the background that the speaker was compared with, if one was chosen.
    pub group: Option<String>,
    /// The condition and length of the known speech.
    pub known: Finding,
    /// Those of the questioned speech.
    pub questioned: Finding,
    /// The ratio that each reference gets against each sample, if the population is that of references.
    pub references: Option<ReferenceRatios>,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

impl Verdict {
    /// Decides on a `rating` of `test` at `costs`. Where the store gives no ratios, the error has the score.
    pub(crate) fn new(
        store: &Store,
        rating: &Rating,
        test: &Examined,
        costs: Costs,
    ) -> Result<Self> {
        let Rating {
            speaker,
            score,
            ratio,
            withheld,
            comparison,
            with_references,
            known,
        } = rating;
        if let Some(reason) = withheld {
            let scale = match store.model.file.reports_ratio_as_score {
                true => {
                    " (this system's scores look like log ratios, but this one must not be read as one)"
                }
                false => "",
            };
            let refusal = Error::refusal(format!(
                "the score is {score:.6}{scale}, but there is no ratio, since {reason}"
            ));
            return Err(Error {
                score: Some(*score),
                argument: reason.argument,
                ..refusal
            });
        }
        let (group, threshold) = (speaker.group.as_deref(), costs.bayes_threshold());
        let mut notes = grounds::notes_on_ratio(store, ratio, group);
        if threshold > ratio.bounds.upper {
            let size = grounds::size_for(store, threshold, ratio.bounds.upper, group);
            notes.push(format!(
                "{OUT_OF_REACH} at this prior and these costs. {size}"
            ));
        }
        let (population, references) = (
            &store.population,
            store.references.as_ref().zip(with_references.as_ref()),
        );
        notes.extend(
            references
                .into_iter()
                .flat_map(|(own, case)| doubts(own, case)),
        );
        let resamples = &population.conditions.resamples;
        Ok(Self {
            speaker: speaker.name.clone(),
            score: *score,
            llr: ratio.llr,
            llr_interval: match references {
                Some((own, case)) => Some(resamples.interval_with_references(
                    ratio,
                    comparison,
                    own.len(),
                    own.panel.deviation(case),
                )),
                None => resamples.interval(ratio, comparison),
            },
            references: references.map(|(own, case)| ratios(own, population, case)),
            likelihood_ratio: ratio.llr.exp(),
            verbal: population
                .background
                .has_sessions
                .then(|| in_words(ratio.llr)),
            accept: ratio.llr >= threshold,
            threshold,
            costs,
            llr_bounds: [ratio.bounds.lower, ratio.bounds.upper],
            enrol_sides: speaker.sides,
            group: speaker.group.clone(),
            known: known.clone(),
            questioned: test.finding.clone(),
            notes,
        })
    }
}

/// How the note starts that says that the bounds keep the threshold out of reach.
const OUT_OF_REACH: &str = "No claim can be accepted";

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, true)
    }
}

impl Verdict {
    /// The same text without a decision, which rests on a prior that is not an expert's to choose.
    pub fn without_decision(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.write(f, false))
    }

    fn write(&self, f: &mut fmt::Formatter, decides: bool) -> fmt::Result {
        let group = self.group.as_ref().map_or(String::new(), |group| {
            format!(", group {}", printable(group))
        });
        let plural = if self.enrol_sides == 1 { "" } else { "s" };
        writeln!(
            f,
            "speaker           {} ({} side{plural}{group})",
            printable(&self.speaker),
            self.enrol_sides
        )?;
        writeln!(f, "known             {}", self.known)?;
        writeln!(f, "questioned        {}", self.questioned)?;
        writeln!(f, "score             {:.6}", self.score)?;
        writeln!(f, "llr               {:.3} (natural log)", self.llr)?;
        let verbal = self
            .verbal
            .as_ref()
            .map_or(String::new(), |words| format!(": {words}"));
        writeln!(f, "likelihood ratio  {}{verbal}", in_numbers(self.llr))?;
        if let Some(interval) = self.llr_interval {
            writeln!(
                f,
                "95% interval      {}",
                interval_in_words(interval, self.llr_bounds)
            )?;
        }
        if let Some(references) = &self.references {
            writeln!(f, "references        {}", references.summary())?;
        }
        if decides {
            let decision = if self.accept { "accept" } else { "reject" };
            writeln!(
                f,
                "decision          {decision} (threshold {:.3} at {})",
                self.threshold, self.costs
            )?;
        }
        for note in self
            .notes
            .iter()
            .filter(|note| decides || !note.starts_with(OUT_OF_REACH))
        {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
