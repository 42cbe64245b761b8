//! Lines of EER, with their intervals, against the enrolment size or any other quantity.

use super::axis::{Axis, ascending};
use super::chart::Chart;
use super::panel::Panel;
use super::pen::{Pen, System};
use crate::{Report, ResultMetrics};

/// The room at each end of the horizontal axis, as a share of the span of its values.
pub(super) const MARGIN: f64 = 0.08;

/// Some results to be joined, each at its place on the horizontal axis.
pub(super) struct Line<'a> {
    pub name: &'a str,
    pub pen: Pen,
    pub placed: Vec<(f64, &'a ResultMetrics)>,
}

/// A panel for each set of systems, on the same axes; none unless there are two sizes.
pub(super) fn by_enrolment(report: &Report, sets: &[&[System]]) -> Vec<Panel> {
    // Each doubling takes the same room.
    let place = |size: f64| size.max(0.5).log2();
    let size = |result: &ResultMetrics| result.enrol_sides.map(|size| size as f64);
    let sizes = ascending(report.results().filter_map(size));
    let Some(x) = Axis::of_values(
        "Enrolment sides",
        &sizes,
        place,
        |size| size.to_string(),
        MARGIN,
    ) else {
        return Vec::new();
    };
    let (x, y) = (x.thinned(), eer_axis(report.results()));
    let of_set = |systems: &&[System]| {
        let placed = |result| Some((place(size(result)?), result));
        let lines = systems.iter().map(|system| Line {
            name: system.name,
            pen: system.pen,
            placed: system.results().filter_map(placed).collect(),
        });
        panel(&x, &y, "EER against enrolment size", lines.collect())
    };
    sets.iter().map(of_set).collect()
}

/// From 0 to the top of the highest interval.
pub(super) fn eer_axis<'a>(results: impl Iterator<Item = &'a ResultMetrics>) -> Axis {
    let top = |result: &ResultMetrics| match result.eer_interval() {
        Some(interval) => interval.high.max(result.eer),
        None => result.eer,
    };
    let highest = results.map(top).fold(0.01, f64::max);
    Axis::linear("EER (%)", 0.0, 105.0 * highest)
}

/// The lines are moved a little apart, so that their intervals do not hide each other.
pub(super) fn panel(x: &Axis, y: &Axis, title: &str, lines: Vec<Line>) -> Panel {
    let mut chart = Chart::new(x.clone(), y.clone(), 260.0);
    let (margin, middle) = (x.ticks[0].value - x.low, (lines.len() - 1) as f64 / 2.0);
    for (index, Line { name, pen, placed }) in lines.into_iter().enumerate() {
        let shift = (index as f64 - middle) * margin / 8.0;
        let mut points = Vec::new();
        for (place, result) in placed {
            let at = |eer: f64| [place + shift, 100.0 * eer];
            if let Some(interval) = result.eer_interval() {
                let ends = [interval.low, interval.high].map(at);
                chart.line(&ends, Pen::thin(pen.colour));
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
    chart.finish("Line chart", title)
}
