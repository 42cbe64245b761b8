//! The linear SVM on scaled vectors, whose models collapse to one weight each.

use std::sync::OnceLock;

use feature_norm::Matrix;
use serde::{Deserialize, Serialize};
use svm_linear::{Background, Params};

use super::{Cost, warn_unconverged};
use crate::vectors::Vectoriser;
use crate::{Evidence, Result, Scores, System, Trials};

#[derive(Serialize, Deserialize)]
pub(super) struct LinearSvm {
    vectoriser: Vectoriser,
    negatives: Matrix,
    cost: Cost,
    #[serde(skip)]
    solver: OnceLock<Background>,
}

impl LinearSvm {
    pub fn new(vectoriser: Vectoriser, negatives: Matrix, cost: Cost) -> Self {
        Self {
            vectoriser,
            negatives,
            cost,
            solver: OnceLock::new(),
        }
    }

    fn solver(&self) -> Result<(&Background, Params)> {
        let solver = match self.solver.get() {
            Some(solver) => solver,
            None => {
                Background::new(&self.negatives).map(|solver| self.solver.get_or_init(|| solver))?
            }
        };
        Ok((solver, self.cost.params(solver.mean_squared_distance())?))
    }
}

#[typetag::serde(name = "linear-svm")]
impl System for LinearSvm {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let (solver, params) = self.solver()?;
        let matrix = self.vectoriser.matrix(&trials.sides)?;
        let targets: Vec<&[usize]> = trials
            .models
            .iter()
            .map(|model| &model.enrolment[..])
            .collect();
        let pairs: Vec<(usize, usize)> = (0..)
            .zip(&trials.models)
            .flat_map(|(index, model)| model.tests.iter().map(move |&test| (index, test)))
            .collect();
        let scored = solver.score_pairs(&matrix, &targets, &matrix, &pairs, &params)?;
        scored
            .unconverged()
            .for_each(|model| warn_unconverged(&trials.models[model].name));
        let mut scores = scored.scores.into_iter();
        Ok(trials
            .models
            .iter()
            .map(|model| scores.by_ref().take(model.tests.len()).collect())
            .collect())
    }

    /// An n-gram contributes its weight times the test's departure from the background's mean.
    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (solver, params) = self.solver()?;
        let (matrix, model) = (self.vectoriser.matrix(&trial.sides)?, &trial.models[0]);
        let svm = solver
            .train(&matrix, &[&model.enrolment], &params)?
            .remove(0);
        let mut departures = vec![0.0; matrix.cols()];
        for (&value, (_, column)) in &self.negatives {
            departures[column as usize] -= f64::from(value) / self.negatives.rows() as f64;
        }
        for (column, &value) in matrix
            .outer_view(model.tests[0])
            .iter()
            .flat_map(|row| row.iter())
        {
            departures[column] += f64::from(value);
        }
        let contributions: Vec<f64> = departures
            .iter()
            .zip(&svm.weights)
            .map(|(x, &w)| x * f64::from(w))
            .collect();
        self.vectoriser
            .evidence(trial, &contributions, svm.score(&matrix)?[model.tests[0]])
    }
}
