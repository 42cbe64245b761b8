//! Cohort normalisation of a cosine. The cohort is kept as vectors, and one table of products with
//! them serves both Z-norm and T-norm.

use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::Side;
use rayon::prelude::*;
use score_fusion::{CohortStatistics, Line};

use super::cohort_lines::{line_of, mean_line};
use crate::models::cosine::{ScoredModel, Table};
use crate::stored::{Cohort, CohortCosine, CohortMethod, Cosine, CosineModel, Enrolment, Layers};
use crate::{Evidence, Model, System, TrialScores, Trials};

/// What scoring needs of a batch's sides.
struct Sides {
    vectors: Layers,
    table: Table,
    by_test: Vec<Option<Line>>,
}

impl CohortCosine {
    pub(super) fn new(cosine: &Cosine, cohort: Cohort, method: CohortMethod) -> Result<Self> {
        let size = cohort.sides.len();
        let both = [cohort.sides, cohort.as_tests.unwrap_or_default()].concat();
        Ok(Self {
            cosine: cosine.clone(),
            vectors: Arc::new(cosine.vectors(&both)?),
            size,
            first_test: both.len() - size,
            method,
        })
    }

    fn table(&self, sides: &Layers) -> Result<Table> {
        self.cosine.table(sides, &self.vectors)
    }

    /// The statistics of the cohort against the model of some of the table's rows.
    fn of_model(&self, table: &Table, rows: &[usize], squares: &[f64]) -> Option<CohortStatistics> {
        let tests = self.first_test..self.first_test + self.size;
        let statistics = || self.method.statistics(&table.scores(rows, squares, tests));
        self.method.by_model.then(statistics)
    }

    /// The statistics of each of `sides`, the table's rows, against the cohort's models.
    fn of_tests(&self, table: &Table, sides: &Layers) -> Vec<Option<CohortStatistics>> {
        let of_side = |row: usize| {
            let scores = || table.scores(&[row], &sides.squares(row), 0..self.size);
            self.method
                .by_test
                .then(|| self.method.statistics(&scores()))
        };
        (0..sides.rows()).into_par_iter().map(of_side).collect()
    }

    /// Each trial's raw score, changed by `finish` with the line that normalises it.
    fn score_with<T: Send>(
        &self,
        trials: &Trials,
        finish: fn(f64, Line) -> T,
    ) -> Result<Vec<Vec<T>>> {
        let sides = trials.work_on_sides(&self.vectors, |sides| {
            let vectors = self.cosine.vectors(sides)?;
            let table = self.table(&vectors)?;
            let by_test = self
                .of_tests(&table, &vectors)
                .into_iter()
                .map(line_of)
                .collect();
            Ok(Sides {
                vectors,
                table,
                by_test,
            })
        })?;
        let scored = self.cosine.score_vectors(&sides.vectors, &trials.models)?;
        let normalise = |(model, scored): (&Model, ScoredModel)| {
            let by_model = line_of(match CosineModel::of(model)? {
                Some(enrolled) => enrolled.cohort,
                None => self.of_model(&sides.table, &model.enrolment, &scored.squares),
            });
            let finish =
                |(raw, &test): (f64, &usize)| finish(raw, mean_line(by_model, sides.by_test[test]));
            Ok(scored
                .scores
                .into_iter()
                .zip(&model.tests)
                .map(finish)
                .collect())
        };
        trials
            .models
            .par_iter()
            .zip(scored)
            .map(normalise)
            .collect()
    }
}

impl System for CohortCosine {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        self.score_with(trials, |raw, line| line.apply(raw))
    }

    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        let mut model = self.cosine.model(sides)?;
        let rows = Vec::from_iter(0..sides.len());
        model.cohort = self.of_model(&self.table(&model.vectors)?, &rows, &model.squares);
        Ok(Enrolment::Cosine(model))
    }

    fn has_compact_models(&self) -> bool {
        true
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let line = self.score_with(trial, |_, line| line)?[0][0];
        Ok(self.cosine.explain(trial)?.mapped(line))
    }
}
