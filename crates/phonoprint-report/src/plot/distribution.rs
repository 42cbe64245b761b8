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
    let x = Axis::linear(x_title, low, high);
    let chart = tippett_chart(x, &curves.tippett, unit, metrics.calibrated);
    finish(chart, "Tippett plot", metrics)
}

/// Both curves, with each score times `unit` along `x`. Ratios get a line at 1.
pub(super) fn tippett_chart(
    x: Axis,
    curves: &[TippettPoint],
    unit: f64,
    are_ratios: bool,
) -> Chart {
    let (far_left, far_right) = (x.low - (x.high - x.low), x.high + (x.high - x.low));
    let y = Axis::linear("Trials at or above (%)", 0.0, 100.0);
    let mut chart = Chart::new(x, y, HEIGHT);
    if are_ratios {
        chart.line(&[[0.0, 0.0], [0.0, 100.0]], Pen::GUIDE);
    }
    let shares: [fn(&TippettPoint) -> f64; 2] = [|point| point.targets, |point| point.nontargets];
    for (share, pen) in shares.into_iter().zip(PENS) {
        let mut points = vec![[far_left, 100.0]];
        for point in curves {
            let x = (unit * point.score).clamp(far_left, far_right);
            points.push([x, 100.0 * share(point)]);
        }
        points.push([far_right, 0.0]);
        chart.line(&points, pen);
    }
    chart
}

/// Names the two classes, with their numbers of trials.
pub(super) fn add_classes(chart: &mut Chart, targets: usize, nontargets: usize) {
    let [same, different] = [targets, nontargets].map(|count| counted(count, "trial"));
    chart.key(Pen::TARGETS, "Same speaker", &same);
    chart.key(Pen::NONTARGETS, "Different speakers", &different);
}

fn finish(mut chart: Chart, kind: &str, result: &ResultMetrics) -> Panel {
    add_classes(&mut chart, result.targets, result.nontargets);
    chart.finish(kind, &result.label())
}
