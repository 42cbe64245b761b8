//! EER against a swept number.

use std::collections::BTreeMap;

use super::axis::{Axis, Tick};
use super::chart::Chart;
use super::eer_lines::{apart, draw_eers, eer_axis};
use super::panel::{Panel, even_chunks};
use super::pen::SYSTEM_PENS;
use crate::names::{Variant, varying_keys};
use crate::text::{counted, distinct, shortened};
use crate::{Report, ResultMetrics, SweptValue};

/// The axis is logarithmic where the greatest value is this many times the least.
const WIDE_RANGE: f64 = 20.0;

/// One result of a sweep.
struct Point<'a> {
    variant: Variant<'a>,
    result: &'a ResultMetrics,
}

/// Panels for each sweep, enrolment size and key whose values are all numbers.
pub(super) fn panels(report: &Report) -> Vec<Panel> {
    let mut sweeps: BTreeMap<_, Vec<Point>> = BTreeMap::new();
    for evaluation in &report.evaluations {
        let (variant, result) = (evaluation.variant(), &evaluation.metrics);
        sweeps
            .entry((variant.family, result.enrol_sides))
            .or_default()
            .push(Point { variant, result });
    }
    let mut panels = Vec::new();
    for points in sweeps.values() {
        let keys = varying_keys(&Vec::from_iter(points.iter().map(|point| &point.variant)));
        for &key in &keys {
            let mut others = keys.clone();
            others.remove(key);
            let lines = Vec::from_iter(
                points
                    .iter()
                    .map(|point| point.variant.shown(&others, true)),
            );
            panels.extend(against(key, points, &lines).into_iter().flatten());
        }
    }
    panels
}

/// `lines` has the name of each point's line. There are no panels unless `key` is a number in all of them.
fn against(key: &str, points: &[Point], lines: &[String]) -> Option<Vec<Panel>> {
    let number = |point: &Point| match point.result.swept.get(key)? {
        SweptValue::Number(number) => Some(*number),
        _ => None,
    };
    let values: Vec<f64> = points.iter().map(number).collect::<Option<_>>()?;
    let mut ticks = values.clone();
    ticks.sort_by(f64::total_cmp);
    ticks.dedup();
    let [least, .., greatest] = ticks[..] else {
        return None;
    };
    let is_logarithmic = least > 0.0 && greatest >= WIDE_RANGE * least;
    let place = |value: f64| if is_logarithmic { value.ln() } else { value };
    let margin = 0.08 * (place(greatest) - place(least));
    let x = Axis {
        title: shortened(key, 30) + if is_logarithmic { " (logarithmic)" } else { "" },
        low: place(least) - margin,
        high: place(greatest) + margin,
        ticks: ticks
            .iter()
            .map(|&value| Tick::new(place(value), tick_text(value)))
            .collect(),
    }
    .thinned_for_text();
    let y = eer_axis(points.iter().map(|point| point.result));
    let title = match points[0].result.enrol_sides {
        Some(sides) => format!("EER against {key}, {}", counted(sides, "side")),
        None => format!("EER against {key}"),
    };
    let panel = |names: &[&String]| {
        let mut chart = Chart::new(x.clone(), y.clone(), 260.0);
        for (index, (&name, pen)) in names.iter().zip(SYSTEM_PENS).enumerate() {
            let own = (0..points.len()).filter(|&at| lines[at] == *name);
            let placed = own.map(|at| (place(values[at]), points[at].result));
            draw_eers(
                &mut chart,
                placed,
                pen,
                name,
                apart(index, names.len(), margin),
            );
        }
        chart.finish("Line chart", &title)
    };
    Some(
        even_chunks(&distinct(lines), SYSTEM_PENS.len())
            .map(panel)
            .collect(),
    )
}

/// The shorter of the plain and the scientific form.
fn tick_text(value: f64) -> String {
    const LONGEST_PLAIN: usize = 5;
    match (value.to_string(), format!("{value:e}")) {
        (plain, scientific) if plain.len() > LONGEST_PLAIN.max(scientific.len()) => scientific,
        (plain, _) => plain,
    }
}
