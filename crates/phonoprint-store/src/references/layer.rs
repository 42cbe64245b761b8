//! An open store's references, and the ratios that they give.

use std::iter::zip;

use eval_metrics::Bounds;
use phonoprint_corpus::Identity;
use phonoprint_error::Result;
use phonoprint_systems::{Comparison, Rated};
use score_fusion::{CohortStatistics, Panel, PanelCase};

use super::strangers::Strangers;
use crate::cases::sample::Sample;
use crate::cases::scoring::{Scorable, Scorer, Scores};
use crate::disk::format::{ReferencesFile, StoredReference};
use crate::population::layer::Population;
use crate::speakers::prepared::prepare_samples;

pub(crate) struct References {
    pub file: ReferencesFile,
    pub panel: Panel,
    pub members: Vec<Member>,
    /// How each value of their conditions' descriptions varies among them.
    pub conditions: Vec<CohortStatistics>,
    strangers: Strangers,
}

/// One reference, as a known speaker and as a questioned sample.
pub(crate) struct Member {
    pub known: Scorable,
    pub scorer: Scorer,
}

impl Member {
    pub fn new(
        population: &Population,
        StoredReference { side, .. }: &StoredReference,
    ) -> Result<Self> {
        let identity = Identity {
            id: side.name.clone(),
            speaker: side.name.clone(),
            ..Identity::default()
        };
        let sample = Sample::of_stored(side, &identity);
        Ok(Self {
            known: Scorable::new(
                population,
                prepare_samples(population, std::slice::from_ref(&sample))?,
            )?,
            scorer: Scorer::new(population, &sample)?,
        })
    }
}

impl References {
    pub fn open(file: ReferencesFile, population: &Population) -> Result<Self> {
        let members = file.speakers.iter().map(|own| Member::new(population, own));
        Ok(Self::new(members.collect::<Result<_>>()?, file))
    }

    pub fn new(members: Vec<Member>, file: ReferencesFile) -> Self {
        let described = Vec::from_iter(members.iter().flat_map(|own| &own.scorer.described));
        let values = described
            .first()
            .map_or(0, |own| own.description.values.len());
        let of_value = |at: usize| {
            CohortStatistics::of(&Vec::from_iter(
                described.iter().map(|own| own.description.values[at]),
            ))
        };
        Self {
            conditions: (0..values).map(of_value).collect(),
            strangers: Strangers::new(&file.strangers),
            panel: Panel::new(&file.scores),
            file,
            members,
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Each reference's score against a questioned sample.
    pub fn against_questioned(
        &self,
        population: &Population,
        questioned: &Scorer,
    ) -> Result<Vec<f64>> {
        let known = Vec::from_iter(self.members.iter().map(|own| &own.known));
        Ok(self.standardise(population, &questioned.score(population, &known)?))
    }

    /// For each of the `known` speakers, their score against each reference.
    pub fn against_known(
        &self,
        population: &Population,
        known: &[&Scorable],
    ) -> Result<Vec<Vec<f64>>> {
        let mut rows = vec![Vec::new(); known.len()];
        for member in &self.members {
            let column = self.standardise(population, &member.scorer.score(population, known)?);
            zip(&mut rows, column).for_each(|(row, score)| row.push(score));
        }
        Ok(rows)
    }

    /// A comparison whose samples have those scores, as the panel takes it.
    pub fn case(
        &self,
        population: &Population,
        comparison: &Comparison,
        of_known: Vec<f64>,
        of_questioned: Vec<f64>,
    ) -> PanelCase {
        PanelCase {
            score: self.strangers.score(population, comparison),
            of_known,
            of_questioned,
            strangers: self.strangers.like(comparison),
        }
    }

    pub fn rate(&self, population: &Population, case: &PanelCase) -> Rated {
        let (bounds, unbounded) = (self.bounds(population), self.panel.llr(case));
        Rated {
            llr: bounds.limit(unbounded),
            unbounded,
            bounds,
        }
    }

    /// Each reference, with their unbounded log ratios against the known and the questioned speech of a case.
    pub fn each_with_llrs(
        &self,
        case: &PanelCase,
    ) -> impl Iterator<Item = (&StoredReference, [f64; 2])> {
        let llrs = |scores| self.panel.llrs_of_references(scores, case.strangers);
        let both = zip(llrs(&case.of_known), llrs(&case.of_questioned));
        zip(&self.file.speakers, both.map(Into::into))
    }

    /// The references test a ratio only up to the number of their pairs. They hold no trial of one speaker, so an
    /// exclusion goes no further than their number. Nothing passes the background's own bounds.
    pub fn bounds(&self, population: &Population) -> Bounds {
        let Bounds { lower, upper } = population.calibrator.bounds();
        Bounds {
            lower: lower.max(-(self.len() as f64).ln()),
            upper: upper.min(self.panel.pairs().ln()),
        }
    }

    fn standardise(&self, population: &Population, scores: &[Scores]) -> Vec<f64> {
        let score = |own: &Scores| self.strangers.score(population, &own.comparison);
        scores.iter().map(score).collect()
    }
}
