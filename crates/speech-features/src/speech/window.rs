//! The neighbours of a frame.

/// The values within `reach` of the one at `centre`, as far as there are any.
pub(super) fn around<T>(values: &[T], centre: usize, reach: usize) -> &[T] {
    &values[centre.saturating_sub(reach)..(centre + reach + 1).min(values.len())]
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

pub(super) fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, f32::min)
}

pub(super) fn greatest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::NEG_INFINITY, f32::max)
}
