//! The linear SVM on scaled vectors, whose models collapse to one weight for each column.

use std::sync::Arc;

use feature_norm::Matrix;
use phonoprint_error::Result;
use phonoprint_extract::Side;
use svm_linear::{Background, Params};

use super::cost::{params, report_unconverged, unconverged};
use crate::stored::{Enrolment, LinearSvm, foreign_model};
use crate::{Evidence, Model, System, TrialScores, Trials};

impl LinearSvm {
    fn solver(&self) -> Result<(Arc<Background>, Params)> {
        let solver = self
            .solver
            .get((), || Ok(Background::new(&*self.negatives)?))?;
        let params = params(self.cost, solver.mean_squared_distance())?;
        Ok((solver, params))
    }

    fn train(&self, matrix: &Matrix, positives: &[usize]) -> Result<svm_linear::Model> {
        let (solver, params) = self.solver()?;
        Ok(solver.train(matrix, &[positives], &params)?.remove(0))
    }
}

impl System for LinearSvm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let matrix =
            &*trials.work_on_sides(&self.vectoriser, |sides| self.vectoriser.matrix(sides))?;
        let untrained = Vec::from_iter(
            trials
                .models
                .iter()
                .filter(|model| model.enrolled.is_none()),
        );
        let (mut targets, mut pairs) = (Vec::new(), Vec::new());
        for (index, model) in untrained.iter().enumerate() {
            targets.push(&model.enrolment[..]);
            pairs.extend(model.tests.iter().map(|&test| (index, test)));
        }
        let mut scores = Vec::new().into_iter();
        if !untrained.is_empty() {
            let (solver, params) = self.solver()?;
            let scored = solver.score_pairs(matrix, &targets, matrix, &pairs, &params)?;
            for model in scored.unconverged() {
                report_unconverged(trials, untrained[model])?;
            }
            scores = scored.scores.into_iter();
        }
        let of_model = |model: &Model| match model.enrolled.as_deref() {
            None => Ok(scores.by_ref().take(model.tests.len()).collect()),
            Some(Enrolment::LinearSvm(svm)) => {
                let of_sides = svm.score(matrix)?;
                Ok(model.tests.iter().map(|&test| of_sides[test]).collect())
            }
            Some(_) => Err(foreign_model()),
        };
        trials.models.iter().map(of_model).collect()
    }

    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        let svm = self.train(
            &self.vectoriser.matrix(sides)?,
            &Vec::from_iter(0..sides.len()),
        )?;
        if !svm.convergence.converged {
            return Err(unconverged(&sides[0].speaker));
        }
        Ok(Enrolment::LinearSvm(svm))
    }

    fn has_compact_models(&self) -> bool {
        true
    }

    /// A column contributes its weight times the test's departure from the background's mean.
    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (vectoriser, negatives) = (&self.vectoriser, &self.negatives);
        let matrix = vectoriser.matrix(&trial.sides)?;
        let (enrolment, test) = (&trial.models[0].enrolment, trial.models[0].tests[0]);
        let svm = self.train(&matrix, enrolment)?;
        let mut contributions = vec![0.0; matrix.cols()];
        for (&value, (_, column)) in negatives.iter() {
            contributions[column as usize] -= f64::from(value) / negatives.rows() as f64;
        }
        for (column, &value) in matrix.outer_view(test).iter().flat_map(|row| row.iter()) {
            contributions[column] += f64::from(value);
        }
        let slopes = Vec::from_iter(svm.weights.iter().copied().map(f64::from));
        for (departure, slope) in contributions.iter_mut().zip(&slopes) {
            *departure *= slope;
        }
        vectoriser.evidence(trial, &contributions, &slopes, svm.score(&matrix)?[test])
    }
}
