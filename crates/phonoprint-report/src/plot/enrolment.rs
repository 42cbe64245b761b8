//! EER against the number of enrolment sides.

use super::axis::{Axis, Tick};
use super::chart::Chart;
use super::panel::Panel;
use super::pen::{Pen, System};
use crate::{Report, ResultMetrics};

/// A panel for each set of systems, on the same axes; none unless there are two sizes.
pub(super) fn panels(report: &Report, sets: &[&[System]]) -> Vec<Panel> {
    let best = report.best();
    let sizes: Vec<_> = best.iter().filter_map(|best| best.enrol_sides).collect();
    let [smallest, .., largest] = sizes[..] else {
        return Vec::new();
    };
    let margin = 0.08 * (place(largest) - place(smallest));
    let tick = |&size: &usize| Tick::new(place(size), size.to_string());
    let x = Axis {
        title: "Enrolment sides",
        low: place(smallest) - margin,
        high: place(largest) + margin,
        ticks: sizes.iter().map(tick).collect(),
    }
    .thinned();
    let top = |result: &ResultMetrics| match result.eer_interval() {
        Some(interval) => interval.high.max(result.eer),
        None => result.eer,
    };
    let highest = report.results().map(top).fold(0.01, f64::max);
    let y = Axis::linear("EER (%)", 0.0, 105.0 * highest);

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
    for result in system.evaluations.iter().map(|each| &each.metrics) {
        let Some(size) = result.enrol_sides else {
            continue;
        };
        let at = |eer: f64| [place(size) + shift, 100.0 * eer];
        if let Some(interval) = result.eer_interval() {
            let ends = [at(interval.low), at(interval.high)];
            chart.line(&ends, Pen::thin(system.pen.colour));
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
