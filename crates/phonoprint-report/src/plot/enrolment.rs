//! EER against the number of enrolment sides.

use super::axis::Axis;
use super::chart::Chart;
use super::pen::Pen;
use super::{Panel, System};
use crate::{Report, ResultMetrics};

/// A panel for each set of systems, on the same axes; none unless there are two sizes.
pub(super) fn panels(report: &Report, sets: &[&[System]]) -> Vec<Panel> {
    let sizes: Vec<_> = report
        .best()
        .iter()
        .filter_map(|result| result.enrol_sides)
        .collect();
    let [smallest, .., largest] = sizes[..] else {
        return Vec::new();
    };
    let margin = 0.08 * (place(largest) - place(smallest));
    let x = Axis {
        title: "Enrolment sides",
        low: place(smallest) - margin,
        high: place(largest) + margin,
        ticks: sizes
            .iter()
            .map(|&size| (place(size), size.to_string()))
            .collect(),
    }
    .thinned();
    let top = |result: &ResultMetrics| {
        result
            .eer_interval()
            .map_or(0.0, |i| i.high)
            .max(result.eer)
    };
    let y = Axis::linear(
        "EER (%)",
        0.0,
        105.0 * report.results().map(top).fold(0.01, f64::max),
    );

    let panel = |systems: &&[System]| {
        let mut chart = Chart::new(x.clone(), y.clone(), 260.0);
        for (index, system) in systems.iter().enumerate() {
            // Systems stand a little apart, so that their intervals do not hide each other.
            let shift = (index as f64 - (systems.len() - 1) as f64 / 2.0) * margin / 8.0;
            draw(&mut chart, system, shift);
        }
        chart.finish("Line chart", "EER against enrolment size")
    };
    sets.iter().map(panel).collect()
}

fn draw(chart: &mut Chart, system: &System, shift: f64) {
    let mut points = Vec::new();
    for result in system
        .evaluations
        .iter()
        .map(|evaluation| &evaluation.metrics)
    {
        let Some(size) = result.enrol_sides else {
            continue;
        };
        let at = |eer: f64| [place(size) + shift, 100.0 * eer];
        if let Some(interval) = result.eer_interval() {
            chart.line(
                &[at(interval.low), at(interval.high)],
                Pen::thin(system.pen.colour),
            );
        }
        chart.dot(at(result.eer), system.pen);
        points.push(at(result.eer));
    }
    if !points.is_empty() {
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        chart.line(&points, system.pen);
        chart.key(system.pen, system.name, "");
    }
}

/// Each doubling takes the same room.
fn place(size: usize) -> f64 {
    (size as f64).max(0.5).log2()
}
