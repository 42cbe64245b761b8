//! The neighbours of a frame.

/// The values within `reach` of the one at `centre`, as far as there are any.
pub(super) fn around<T>(values: &[T], centre: usize, reach: usize) -> &[T] {
    &values[centre.saturating_sub(reach)..(centre + reach + 1).min(values.len())]
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The least of each run of `length` values, from the first whole run to the last.
pub(super) fn least_of_runs(values: &[f32], length: usize) -> Vec<f32> {
    let (mut least, mut covered) = (values.to_vec(), 1);
    while covered < length {
        let step = covered.min(length - covered);
        let pairs = least.iter().zip(least.get(step..).unwrap_or_default());
        least = pairs
            .map(|(&one, &other)| if other < one { other } else { one })
            .collect();
        covered += step;
    }
    least
}

/// For each value, the least of those [`around`] it.
pub(super) fn least_around(values: &[f32], reach: usize) -> Vec<f32> {
    let edge = vec![f32::INFINITY; reach];
    least_of_runs(&[&edge, values, &edge].concat(), 2 * reach + 1)
}

/// For each value, the sum of those [`around`] it.
pub(super) fn sums_around(values: &[f32], reach: usize) -> Vec<f32> {
    let mut totals = vec![0.0];
    for &value in values {
        totals.push(totals[totals.len() - 1] + f64::from(value));
    }
    let sum =
        |at: usize| totals[(at + reach + 1).min(values.len())] - totals[at.saturating_sub(reach)];
    (0..values.len()).map(|at| sum(at) as f32).collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn sliding_windows_match_the_plain_ones() {
        let rng = &mut StdRng::seed_from_u64(1);
        for _ in 0..300 {
            let (length, reach) = (rng.random_range(0..40), rng.random_range(0..25));
            let values = Vec::from_iter((0..length).map(|_| f32::from(rng.random::<i8>())));
            let least = |run: &[f32]| run.iter().copied().fold(f32::INFINITY, f32::min);
            let near = || (0..length).map(|at| around(&values, at, reach));
            assert_eq!(
                least_around(&values, reach),
                Vec::from_iter(near().map(least))
            );
            assert_eq!(
                sums_around(&values, reach),
                Vec::from_iter(near().map(|run| run.iter().sum::<f32>()))
            );
            assert_eq!(
                least_of_runs(&values, reach + 1),
                Vec::from_iter(values.windows(reach + 1).map(least))
            );
        }
    }
}
