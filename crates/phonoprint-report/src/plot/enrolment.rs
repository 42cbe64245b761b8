//! EER against the number of enrolment sides.

use super::axis::{Axis, Tick};
use super::chart::Chart;
use super::eer_lines::{apart, draw_eers, eer_axis};
use super::panel::Panel;
use super::pen::System;
use crate::Report;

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
        title: "Enrolment sides".into(),
        low: place(smallest) - margin,
        high: place(largest) + margin,
        ticks: sizes.iter().map(tick).collect(),
    }
    .thinned();
    let y = eer_axis(report.results());

    let panel = |systems: &&[System]| {
        let mut chart = Chart::new(x.clone(), y.clone(), 260.0);
        for (index, system) in systems.iter().enumerate() {
            let sized = system
                .evaluations
                .iter()
                .filter_map(|each| Some((place(each.metrics.enrol_sides?), &each.metrics)));
            draw_eers(
                &mut chart,
                sized,
                system.pen,
                system.name,
                apart(index, systems.len(), margin),
            );
        }
        chart.finish("Line chart", "EER against enrolment size")
    };
    sets.iter().map(panel).collect()
}

/// Each doubling takes the same room.
fn place(size: usize) -> f64 {
    (size as f64).max(0.5).log2()
}
