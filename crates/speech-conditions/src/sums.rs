//! Sums over two runs of samples, as far as the shorter reaches.

const LANES: usize = 8;

pub(crate) fn dot(one: &[f32], other: &[f32]) -> f32 {
    sum_pairs(one, other, |a, b| a * b)
}

pub(crate) fn squared_distance(one: &[f32], other: &[f32]) -> f32 {
    sum_pairs(one, other, |a, b| (a - b) * (a - b))
}

/// Keeps several sums at once, so that the processor can work on them together.
#[inline(always)]
fn sum_pairs(one: &[f32], other: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let length = one.len().min(other.len());
    let (one, rest_of_one) = one[..length].as_chunks::<LANES>();
    let (other, rest_of_other) = other[..length].as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (one, other) in one.iter().zip(other) {
        for lane in 0..LANES {
            sums[lane] += term(one[lane], other[lane]);
        }
    }
    let rest = rest_of_one
        .iter()
        .zip(rest_of_other)
        .map(|(&a, &b)| term(a, b));
    sums.into_iter().chain(rest).sum()
}
