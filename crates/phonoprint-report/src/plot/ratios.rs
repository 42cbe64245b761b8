//! Plots of a store's held-out ratios.

use std::f64::consts::LN_10;

use eval_metrics::Scores;

use super::axis::{Axis, Tick};
use super::chart::Chart;
use super::distribution::{add_classes, tippett_chart};
use super::panel::Panel;
use super::pen::{Pen, SYSTEM_PENS};
use crate::ratio::in_numbers;
use crate::text::distinct;
use crate::validation::ValidationRow;

/// Points of a curve are this many normal deviates apart.
const STEP: f64 = 0.04;
/// The axis goes this far past the furthest log ratio, and shows at least 1/10 and 10.
const MARGIN: f64 = 0.3;
const HEIGHT: f64 = 200.0;

pub(crate) fn tippett(scores: &Scores, title: &str) -> Panel {
    curves(scores, &[]).finish("Tippett plot", title)
}

/// The plot with a line at the case's `llr`, and a band over its interval.
pub(crate) fn tippett_of_case(scores: &Scores, llr: f64, interval: Option<[f64; 2]>) -> Panel {
    let mut chart = curves(scores, &interval.unwrap_or([llr; 2]));
    if let Some([low, high]) = interval {
        let band = [[low, 0.0], [low, 100.0], [high, 100.0], [high, 0.0]];
        chart.area(&band, Pen::GUIDE);
    }
    chart.line(&[[llr, 0.0], [llr, 100.0]], Pen::CASE);
    let name = if interval.is_some() {
        "This case, in its interval"
    } else {
        "This case"
    };
    chart.key(Pen::CASE, name, &in_numbers(llr));
    chart.finish("Tippett plot", "Test comparisons like this case")
}

/// The cost against the number of known sides, with a line for each length.
pub(crate) fn cllr_by_speech(rows: &[ValidationRow]) -> Panel {
    let sizes = distinct(rows.iter().map(|row| row.known_sides[0]));
    let place = |sides: usize| (sides as f64).log2();
    let tick = |&sides: &usize| Tick::new(place(sides), sides.to_string());
    let x = Axis {
        title: "Known sides".into(),
        low: -0.3,
        high: place(sizes.iter().copied().max().unwrap_or(1)) + 0.3,
        ticks: sizes.iter().map(tick).collect(),
    };
    let costs = rows.iter().map(|row| row.performance.cllr);
    let y = Axis::linear("Cllr", 0.0, costs.fold(1.0, f64::max));
    let mut chart = Chart::new(x, y, HEIGHT);
    let lengths = distinct(rows.iter().map(|row| row.length));
    for (length, pen) in lengths.into_iter().zip(SYSTEM_PENS) {
        let own = rows.iter().filter(|row| row.length == length);
        let points = own.map(|row| [place(row.known_sides[0]), row.performance.cllr]);
        let name = format!("Shorter sample: {length} side");
        chart.series(&Vec::from_iter(points), pen, &name);
    }
    chart.finish("Line chart", "Cost by amount of speech")
}

/// The axis also holds the log ratios in `marked`.
fn curves(scores: &Scores, marked: &[f64]) -> Chart {
    let (targets, nontargets) = (scores.targets(), scores.nontargets());
    let all = || targets.iter().chain(nontargets).chain(marked).copied();
    let low = all().fold(-LN_10, f64::min) - MARGIN;
    let high = all().fold(LN_10, f64::max) + MARGIN;
    let powers = (low / LN_10).ceil() as i32..=(high / LN_10).floor() as i32;
    let tick = |power: i32| {
        let size = 10_f64.powi(power.abs());
        let one_in = if power < 0 { "1/" } else { "" };
        Tick::new(f64::from(power) * LN_10, format!("{one_in}{size}"))
    };
    let x = Axis {
        title: "Likelihood ratio".into(),
        low,
        high,
        ticks: powers.map(tick).collect(),
    };
    let mut chart = tippett_chart(x, &scores.tippett_points(STEP), 1.0, true);
    add_classes(&mut chart, targets.len(), nontargets.len());
    chart
}
