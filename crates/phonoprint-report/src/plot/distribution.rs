//! Where one result's target and non-target scores lie.

use std::f64::consts::LOG10_E;

use eval_metrics::TippettPoint;

use super::axis::Axis;
use super::chart::Chart;
use super::panel::Panel;
use super::pen::Pen;
use crate::ResultMetrics;
use crate::evaluation::Evaluation;
use crate::text::counted;

const HEIGHT: f64 = 200.0;
const PENS: [Pen; 2] = [Pen::TARGETS, Pen::NONTARGETS];

/// A histogram of each class, scaled to the same area.
pub(super) fn histograms(evaluation: &Evaluation) -> Panel {
    let (metrics, curves) = (&evaluation.metrics, &evaluation.curves);
    let (low, high) = curves.range;
    let heights = curves.densities.iter().flatten().copied();
    let peak = heights.fold(1.0 / (high - low), f64::max);
    let x_title = if metrics.calibrated {
        "Likelihood ratio (natural log)"
    } else {
        "Score"
    };
    let y = Axis::linear("Density", 0.0, 1.06 * peak);
    let mut chart = Chart::new(Axis::linear(x_title, low, high), y, HEIGHT);
    for (density, pen) in curves.densities.iter().zip(PENS) {
        let edge = |bin: usize| low + (high - low) * bin as f64 / density.len() as f64;
        let mut outline = vec![[low, 0.0]];
        for (bin, &height) in density.iter().enumerate() {
            outline.extend([[edge(bin), height], [edge(bin + 1), height]]);
        }
        outline.push([high, 0.0]);
        chart.area(&outline, pen);
        chart.line(&outline, pen);
    }
    finish(chart, "Score distributions", metrics)
}

/// The share of each class that reaches a likelihood ratio, or a bare score if uncalibrated.
pub(super) fn tippett(evaluation: &Evaluation) -> Panel {
    let (metrics, curves) = (&evaluation.metrics, &evaluation.curves);
    let (x_title, unit) = if metrics.calibrated {
        ("Likelihood ratio (log 10)", LOG10_E)
    } else {
        ("Score (not calibrated as a likelihood ratio)", 1.0)
    };
    let (low, high) = (unit * curves.range.0, unit * curves.range.1);
    let y = Axis::linear("Trials at or above (%)", 0.0, 100.0);
    let mut chart = Chart::new(Axis::linear(x_title, low, high), y, HEIGHT);
    if metrics.calibrated {
        chart.line(&[[0.0, 0.0], [0.0, 100.0]], Pen::GUIDE);
    }
    let shares: [fn(&TippettPoint) -> f64; 2] = [|point| point.targets, |point| point.nontargets];
    for (share, pen) in shares.into_iter().zip(PENS) {
        let (far_left, far_right) = (low - (high - low), high + (high - low));
        let mut points = vec![[far_left, 100.0]];
        for point in &curves.tippett {
            let x = (unit * point.score).clamp(far_left, far_right);
            points.push([x, 100.0 * share(point)]);
        }
        points.push([far_right, 0.0]);
        chart.line(&points, pen);
    }
    finish(chart, "Tippett plot", metrics)
}

fn finish(mut chart: Chart, kind: &str, result: &ResultMetrics) -> Panel {
    let trials = |count| counted(count, "trial");
    let (same, different) = (trials(result.targets), trials(result.nontargets));
    chart.key(Pen::TARGETS, "Same speaker", &same);
    chart.key(Pen::NONTARGETS, "Different speakers", &different);
    chart.finish(kind, &result.label())
}
