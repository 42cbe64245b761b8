//! The linear SVM on scaled vectors, whose models collapse to one weight for each column.

use std::sync::OnceLock;

use phonoprint_extract::Side;
use svm_linear::{Background, Params};

use super::cost::{params, report_unconverged};
use crate::stored::Enrolment;
use crate::{Error, Evidence, Model, Result, Scorer, System, TrialScores, Trials, stored};

pub(crate) struct LinearSvm {
    record: stored::LinearSvm,
    /// Made when it is first needed, since it is too large to store.
    solver: OnceLock<Background>,
}

impl LinearSvm {
    pub fn new(record: stored::LinearSvm) -> Self {
        let solver = OnceLock::new();
        Self { record, solver }
    }

    fn solver(&self) -> Result<(&Background, Params)> {
        let solver = match self.solver.get() {
            Some(solver) => solver,
            None => {
                let made = Background::new(&*self.record.negatives)?;
                self.solver.get_or_init(|| made)
            }
        };
        Ok((
            solver,
            params(self.record.cost, solver.mean_squared_distance())?,
        ))
    }
}

impl System for LinearSvm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let (solver, params) = self.solver()?;
        let matrix = self.record.vectoriser.matrix(&trials.sides)?;
        let mut targets = Vec::new();
        let mut pairs = Vec::new();
        for (index, model) in trials.models.iter().enumerate() {
            targets.push(&model.enrolment[..]);
            pairs.extend(model.tests.iter().map(|&test| (index, test)));
        }
        let scored = solver.score_pairs(&matrix, &targets, &matrix, &pairs, &params)?;
        for model in scored.unconverged() {
            report_unconverged(trials, &trials.models[model])?;
        }
        let mut scores = scored.scores.into_iter();
        let next_model = |model: &Model| scores.by_ref().take(model.tests.len()).collect();
        Ok(trials.models.iter().map(next_model).collect())
    }

    fn enrol(&self, sides: &[Side]) -> Result<Option<Enrolment>> {
        let (solver, params) = self.solver()?;
        let matrix = self.record.vectoriser.matrix(sides)?;
        let rows = Vec::from_iter(0..sides.len());
        let model = solver.train(&matrix, &[rows], &params)?.remove(0);
        // One that has not converged is reported when it is scored from its sides.
        Ok(model
            .convergence
            .converged
            .then_some(Enrolment::LinearSvm(model)))
    }

    fn scorer(&self, tests: &[Side]) -> Result<Option<Scorer<'_>>> {
        let tests = self.record.vectoriser.matrix(tests)?;
        let score = move |model: &Enrolment| match model {
            Enrolment::LinearSvm(model) => Ok(model.score(&tests)?),
            _ => Err(Error::ForeignModel),
        };
        Ok(Some(Box::new(score)))
    }

    /// An n-gram contributes its weight times the test's departure from the background's mean.
    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (solver, params) = self.solver()?;
        let stored::LinearSvm {
            vectoriser,
            negatives,
            ..
        } = &self.record;
        let matrix = vectoriser.matrix(&trial.sides)?;
        let (enrolment, test) = (&trial.models[0].enrolment, trial.models[0].tests[0]);
        let svm = solver.train(&matrix, &[enrolment], &params)?.remove(0);
        let mut contributions = vec![0.0; matrix.cols()];
        for (&value, (_, column)) in negatives.iter() {
            contributions[column as usize] -= f64::from(value) / negatives.rows() as f64;
        }
        for (column, &value) in matrix.outer_view(test).iter().flat_map(|row| row.iter()) {
            contributions[column] += f64::from(value);
        }
        for (departure, &weight) in contributions.iter_mut().zip(&svm.weights) {
            *departure *= f64::from(weight);
        }
        vectoriser.evidence(trial, &contributions, svm.score(&matrix)?[test])
    }

    fn store(&self) -> Result<stored::System> {
        Ok(stored::System::LinearSvm(self.record.clone()))
    }
}
