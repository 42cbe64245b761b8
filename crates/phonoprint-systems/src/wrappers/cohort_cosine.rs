//! Cohort normalisation of a cosine. The cohort is kept as vectors, and one table of products with
//! them serves both Z-norm and T-norm.

use phonoprint_extract::Side;
use rayon::prelude::*;
use score_fusion::{CohortStatistics, Line};

use super::cohort_lines::{line_of, mean_line};
use crate::models::cosine::{ScoredModel, Table};
use crate::stored::{CohortCosine, Enrolment, Layers};
use crate::{Evidence, Model, Result, Scorer, System, TrialScores, Trials, stored};

impl CohortCosine {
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
        let vectors = self.cosine.vectors(&trials.sides)?;
        let scored = self.cosine.score_vectors(&vectors, &trials.models)?;
        let table = self.table(&vectors)?;
        let by_test = Vec::from_iter(self.of_tests(&table, &vectors).into_iter().map(line_of));
        let normalise = |(model, scored): (&Model, ScoredModel)| {
            let by_model = line_of(self.of_model(&table, &model.enrolment, &scored.squares));
            let both = scored.scores.into_iter().zip(&model.tests);
            both.map(|(raw, &test)| finish(raw, mean_line(by_model, by_test[test])))
                .collect()
        };
        Ok(trials
            .models
            .par_iter()
            .zip(scored)
            .map(normalise)
            .collect())
    }
}

impl System for CohortCosine {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        self.score_with(trials, |raw, line| line.apply(raw))
    }

    fn enrol(&self, sides: &[Side]) -> Result<Option<Enrolment>> {
        let mut model = self.cosine.model(sides)?;
        let rows = Vec::from_iter(0..sides.len());
        model.cohort = self.of_model(&self.table(&model.vectors)?, &rows, &model.squares);
        Ok(Some(Enrolment::Cosine(model)))
    }

    fn scorer(&self, tests: &[Side]) -> Result<Option<Scorer<'_>>> {
        let tests = self.cosine.vectors(tests)?;
        let by_test = self.of_tests(&self.table(&tests)?, &tests);
        let score = move |model: &Enrolment| {
            let model = model.as_cosine()?;
            let both = self
                .cosine
                .score_model(model, &tests)?
                .into_iter()
                .zip(&by_test);
            let normalise =
                |(raw, &test)| mean_line(line_of(model.cohort), line_of(test)).apply(raw);
            Ok(both.map(normalise).collect())
        };
        Ok(Some(Box::new(score)))
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let line = self.score_with(trial, |_, line| line)?[0][0];
        Ok(self.cosine.explain(trial)?.mapped(line))
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::CohortCosine(self.clone()))
    }
}
