//! Miss rate against false-alarm rate, on normal-deviate axes.

use eval_metrics::probit;

use super::axis::Axis;
use super::chart::{Chart, SQUARE};
use super::pen::Pen;
use super::{Panel, System};
use crate::Report;
use crate::text::{counted, percent};

/// A panel for each enrolment size and set of systems, all on the same axes.
pub(super) fn panels(report: &Report, sets: &[&[System]]) -> Vec<Panel> {
    let eers = report.results().map(|result| result.eer);
    let low = match eers.clone().fold(1.0, f64::min) {
        ..0.001 => 0.001,
        ..0.01 => 0.01,
        _ => 0.1,
    };
    let high = match eers.fold(0.0, f64::max) {
        ..0.1 => 60.0,
        ..0.35 => 80.0,
        ..0.6 => 95.0,
        _ => 99.9,
    };
    let axes = ["False alarms (%)", "Misses (%)"].map(|title| Axis::deviate(title, low, high));
    let sizes = report.best().into_iter().map(|result| result.enrol_sides);
    let axes = &axes;
    sizes
        .flat_map(|size| sets.iter().filter_map(move |set| panel(set, size, axes)))
        .collect()
}

fn panel(systems: &[System], size: Option<usize>, axes: &[Axis; 2]) -> Option<Panel> {
    let mut shown = Vec::new();
    for system in systems {
        let at_size = system
            .evaluations
            .iter()
            .filter(|each| each.metrics.enrol_sides == size);
        shown.extend(at_size.map(|evaluation| (system, evaluation)));
    }
    if shown.is_empty() {
        return None;
    }
    let mut chart = Chart::new(axes[0].clone(), axes[1].clone(), SQUARE);
    chart.line(&[[axes[0].low; 2], [axes[0].high; 2]], Pen::GUIDE);
    for (system, evaluation) in shown {
        let rates = evaluation.curves.det.iter();
        let points: Vec<_> = rates
            .map(|r| [deviate(r.false_alarm), deviate(r.miss)])
            .collect();
        let eer = evaluation.metrics.eer;
        chart.line(&points, system.pen);
        chart.dot([deviate(eer); 2], system.pen);
        chart.key(system.pen, system.name, &format!("EER {}%", percent(eer)));
    }
    let title = size.map_or("Detection error trade-off".to_owned(), |count| {
        format!("Enrolled on {}", counted(count, "side"))
    });
    Some(chart.finish("DET curves", &title))
}

/// Rates of 0 and 1 land far outside any axis instead of at infinity.
fn deviate(rate: f64) -> f64 {
    probit(rate).clamp(-8.0, 8.0)
}
