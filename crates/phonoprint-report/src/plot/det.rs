//! Miss rate against false-alarm rate, on normal-deviate axes.

use eval_metrics::{Rates, probit};
use itertools::iproduct;
use phonoprint_corpus::Attacker;

use super::axis::Axis;
use super::chart::{Chart, SQUARE};
use super::panel::Panel;
use super::pen::{Pen, System};
use crate::Report;
use crate::metrics::label;
use crate::text::{counted, percent};

/// A panel for each enrolment size and set of systems, all on the same axes. In an audit, they are one
/// `attacker`'s.
pub(super) fn panels(
    report: &Report,
    sets: &[&[System]],
    attacker: Option<Attacker>,
) -> Vec<Panel> {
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
    let each = iproduct!(report.best(), sets);
    Vec::from_iter(each.filter_map(|(best, set)| panel(set, best.enrol_sides, attacker, &axes)))
}

fn panel(
    systems: &[System],
    size: Option<usize>,
    attacker: Option<Attacker>,
    axes: &[Axis; 2],
) -> Option<Panel> {
    let mut shown = Vec::new();
    for system in systems {
        for evaluation in &system.evaluations {
            if evaluation.metrics.enrol_sides == size && evaluation.metrics.attacker == attacker {
                shown.push((system, evaluation));
            }
        }
    }
    if shown.is_empty() {
        return None;
    }
    let mut chart = Chart::new(axes[0].clone(), axes[1].clone(), SQUARE);
    chart.line(&[[axes[0].low; 2], [axes[0].high; 2]], Pen::GUIDE);
    for (system, evaluation) in shown {
        let point = |rates: &Rates| [deviate(rates.false_alarm), deviate(rates.miss)];
        let points: Vec<_> = evaluation.curves.det.iter().map(point).collect();
        let eer = evaluation.metrics.eer;
        chart.line(&points, system.pen);
        chart.dot([deviate(eer); 2], system.pen);
        chart.key(system.pen, system.name, &format!("EER {}%", percent(eer)));
    }
    let title = match (attacker, size) {
        (Some(attacker), _) => label(&format!("The {} attacker", attacker.name()), size),
        (None, Some(count)) => format!("Enrolled on {}", counted(count, "side")),
        (None, None) => "Detection error trade-off".to_owned(),
    };
    Some(chart.finish("DET curves", &title))
}

/// Rates of 0 and 1 land far outside any axis instead of at infinity.
fn deviate(rate: f64) -> f64 {
    probit(rate).clamp(-8.0, 8.0)
}
