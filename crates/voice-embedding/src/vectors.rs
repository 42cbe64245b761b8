//! Arithmetic on embeddings.

use std::iter::zip;

/// Several sums run side by side, since each addition waits for the last.
pub(crate) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((one, one_rest), (other, other_rest)) = (one.as_chunks::<16>(), other.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (one, other) in zip(one, other) {
        for lane in 0..16 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    let rest = zip(one_rest, other_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

/// It is never zero, so that it can be divided by.
pub(crate) fn length(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt().max(f32::MIN_POSITIVE)
}

pub(crate) fn unit(vector: &[f32]) -> Vec<f32> {
    let length = length(vector);
    vector.iter().map(|value| value / length).collect()
}

pub(crate) fn difference(one: &[f32], other: &[f32]) -> Vec<f32> {
    zip(one, other).map(|(a, b)| a - b).collect()
}

/// The sum of some vectors, each times the `weight` of its position. There is at least one.
pub(crate) fn weighted_sum(vectors: &[Vec<f32>], weight: impl Fn(usize) -> f32) -> Vec<f32> {
    let mut sums = vec![0.0; vectors[0].len()];
    for (at, vector) in vectors.iter().enumerate() {
        let weight = weight(at);
        zip(&mut sums, vector).for_each(|(sum, value)| *sum += weight * value);
    }
    sums
}
