//! Small statistics of single-precision values.

#[inline(always)]
pub(super) fn decibels(power: f32) -> f32 {
    crate::lanes::ln(power + 1e-3) * (10.0 / std::f32::consts::LN_10)
}

pub(super) fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

/// The standard deviation.
pub(super) fn spread(values: impl Iterator<Item = f32> + Clone) -> f32 {
    let centre = mean(values.clone());
    mean(values.map(|value| (value - centre).powi(2))).sqrt()
}

/// The value with about `share` of the others below it.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f64) -> f32 {
    crate::activity::quantile(&mut Vec::from_iter(values), share).unwrap_or_default()
}

/// The means of runs of `length` values.
pub(super) fn averaged(values: &[f32], length: usize) -> Vec<f32> {
    values
        .chunks(length)
        .map(|run| mean(run.iter().copied()))
        .collect()
}
