//! Scores for listed pairs of model and test row.

use super::Model;
use crate::matrix::{Matrix, Row};
use crate::simd::vectorised;

/// Models that one pass over a test row can serve.
pub(super) const GROUP: usize = 8;
/// A pass for a whole group costs about as much as this many single scores.
const GROUP_COST: usize = 2;

/// One score to compute.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// Its place in the caller's list.
    pub place: usize,
    /// Its model's place among those trained.
    pub model: usize,
    pub test: usize,
}

/// `(place, score)` for each trial. The models are numbered from `first`, and `trials` is ordered
/// by model.
pub(super) fn score_trials(
    models: &[Model],
    first: usize,
    tests: Matrix,
    trials: &[Trial],
) -> Vec<(usize, f64)> {
    let mut scores = Vec::with_capacity(trials.len());
    let group_of = |trial: &Trial| (trial.model - first) / GROUP;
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
                let member = trial.model - first - start;
                (trial.place, sums[member] + group[member].bias)
            }));
        }
    }
    // A test row is read from memory once for all the models that need it.
    singles.sort_by_key(|trial| trial.test);
    scores.extend(singles.iter().map(|trial| {
        let model = &models[trial.model - first];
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

/// The products of `row` with `N` interleaved weight vectors. Each is summed the same way for any
/// `N`: the row's stored values are dealt in turn to four `f64` sums.
pub(super) fn weigh<const N: usize>(weights: &[[f32; N]], row: Row) -> [f64; N] {
    vectorised(
        #[inline(always)]
        move || {
            let mut sums = [[0.0; N]; 4];
            let (fours, rest) = row.values.as_chunks::<4>();
            if let Some(columns) = row.columns {
                for (values, columns) in fours.iter().zip(columns.as_chunks::<4>().0) {
                    for k in 0..4 {
                        add(&mut sums[k], &weights[columns[k] as usize], values[k]);
                    }
                }
            } else {
                for (values, weights) in fours.iter().zip(weights.as_chunks::<4>().0) {
                    for k in 0..4 {
                        add(&mut sums[k], &weights[k], values[k]);
                    }
                }
            }
            let mut total = [0.0; N];
            for (k, &value) in (4 * fours.len()..).zip(rest) {
                add(
                    &mut total,
                    &weights[row.columns.map_or(k, |c| c[k] as usize)],
                    value,
                );
            }
            for sums in sums {
                total
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(total, sum)| *total += sum);
            }
            total
        },
    )
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f64; N], weights: &[f32; N], value: f32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum += f64::from(weight) * f64::from(value);
    }
}
