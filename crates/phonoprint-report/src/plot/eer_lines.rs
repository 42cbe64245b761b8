//! Lines of EER, with their intervals, against any quantity.

use super::axis::Axis;
use super::chart::Chart;
use super::pen::Pen;
use crate::ResultMetrics;

/// From 0 to the top of the highest interval.
pub(super) fn eer_axis<'a>(results: impl Iterator<Item = &'a ResultMetrics>) -> Axis {
    let top = |result: &ResultMetrics| match result.eer_interval() {
        Some(interval) => interval.high.max(result.eer),
        None => result.eer,
    };
    Axis::linear(
        "EER (%)",
        0.0,
        105.0 * results.map(top).fold(0.01, f64::max),
    )
}

/// How far one of `count` lines is moved within the axis's `margin`, so that their intervals do not hide
/// each other.
pub(super) fn apart(index: usize, count: usize, margin: f64) -> f64 {
    (index as f64 - (count - 1) as f64 / 2.0) * margin / 8.0
}

/// Joins some results, each at its place on the axis plus `shift`, and names the line.
pub(super) fn draw_eers<'a>(
    chart: &mut Chart,
    placed: impl Iterator<Item = (f64, &'a ResultMetrics)>,
    pen: Pen,
    name: &str,
    shift: f64,
) {
    let mut points = Vec::new();
    for (place, result) in placed {
        let at = |eer: f64| [place + shift, 100.0 * eer];
        if let Some(interval) = result.eer_interval() {
            chart.line(
                &[at(interval.low), at(interval.high)],
                Pen::thin(pen.colour),
            );
        }
        chart.dot(at(result.eer), pen);
        points.push(at(result.eer));
    }
    if !points.is_empty() {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        chart.line(&points, pen);
        chart.key(pen, name, "");
    }
}
