//! Scores for listed pairs of model and test row.

use super::Model;
use super::weigh::weigh;
use crate::rows::Rows;

/// Models that one pass over a test row can serve.
pub(super) const GROUP: usize = 8;
/// A pass for a whole group costs about as much as this many single scores.
const GROUP_COST: usize = 2;

/// One score to compute.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// Its place in the caller's list.
    pub place: usize,
    /// Its model's place in the batch.
    pub model: usize,
    pub test: usize,
}

/// `(place, score)` for each trial. The `trials` are ordered by model.
pub(super) fn score_trials(models: &[Model], tests: Rows, trials: &[Trial]) -> Vec<(usize, f64)> {
    let mut scores = Vec::with_capacity(trials.len());
    let group_of = |trial: &Trial| trial.model / GROUP;
    let mut singles = Vec::new();
    for trials in trials.chunk_by(|a, b| group_of(a) == group_of(b)) {
        let start = group_of(&trials[0]) * GROUP;
        let group = &models[start..models.len().min(start + GROUP)];
        let mut trials = trials.to_vec();
        trials.sort_by_key(|trial| trial.test);
        let mut interleaved = None;
        for trials in trials.chunk_by(|a, b| a.test == b.test) {
            if trials.len() <= GROUP_COST {
                singles.extend_from_slice(trials);
                continue;
            }
            let weights = interleaved.get_or_insert_with(|| interleave(group));
            let sums = weigh(weights, tests.row(trials[0].test));
            scores.extend(trials.iter().map(|trial| {
                let member = trial.model - start;
                (trial.place, sums[member] + group[member].bias)
            }));
        }
    }
    // A test row is read from memory once for all the models that need it.
    singles.sort_by_key(|trial| trial.test);
    scores.extend(singles.iter().map(|trial| {
        let model = &models[trial.model];
        let [sum] = weigh(model.weights.as_chunks().0, tests.row(trial.test));
        (trial.place, sum + model.bias)
    }));
    scores
}

/// The group's weights, column by column.
fn interleave(group: &[Model]) -> Vec<[f32; GROUP]> {
    let mut columns = vec![[0.0; GROUP]; group[0].weights.len()];
    for (member, model) in group.iter().enumerate() {
        for (column, &weight) in columns.iter_mut().zip(&model.weights) {
            column[member] = weight;
        }
    }
    columns
}
