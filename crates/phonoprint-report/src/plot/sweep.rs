//! EER against a swept number.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::axis::{Axis, ascending};
use super::eer_lines::{Line, MARGIN, eer_axis, panel};
use super::panel::{Panel, even_chunks};
use super::pen::SYSTEM_PENS;
use crate::metrics::label;
use crate::names::{Variant, varying_keys};
use crate::text::{distinct, shortened};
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
    let points = report.evaluations.iter().map(|evaluation| Point {
        variant: evaluation.variant(),
        result: &evaluation.metrics,
    });
    let sweeps = points.into_group_map_by(|point| (point.variant.family, point.result.enrol_sides));
    let mut panels = Vec::new();
    for points in BTreeMap::from_iter(sweeps).values() {
        let variants = points.iter().map(|point| &point.variant).collect_vec();
        let keys = varying_keys(&variants);
        for &key in &keys {
            let mut others = keys.clone();
            others.remove(key);
            let lines = Vec::from_iter(variants.iter().map(|own| own.shown(&others, true)));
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
    let ticks = ascending(values.iter().copied());
    let is_logarithmic = ticks[0] > 0.0 && *ticks.last()? >= WIDE_RANGE * ticks[0];
    let place = |value: f64| if is_logarithmic { value.ln() } else { value };
    let name = shortened(key, 30) + if is_logarithmic { " (logarithmic)" } else { "" };
    let x = Axis::of_values(&name, &ticks, place, tick_text, MARGIN)?.thinned_for_text();
    let y = eer_axis(points.iter().map(|point| point.result));
    let title = label(&format!("EER against {key}"), points[0].result.enrol_sides);
    let of_set = |names: &[&String]| {
        let set = names.iter().zip(SYSTEM_PENS).map(|(&name, pen)| {
            let own = lines.iter().positions(|line| line == name);
            let placed = Vec::from_iter(own.map(|at| (place(values[at]), points[at].result)));
            Line { name, pen, placed }
        });
        panel(&x, &y, &title, set.collect())
    };
    let names = distinct(lines);
    Some(even_chunks(&names, SYSTEM_PENS.len()).map(of_set).collect())
}

/// The shorter of the plain and the scientific form.
fn tick_text(value: f64) -> String {
    const LONGEST_PLAIN: usize = 5;
    match (value.to_string(), format!("{value:e}")) {
        (plain, scientific) if plain.len() > LONGEST_PLAIN.max(scientific.len()) => scientific,
        (plain, _) => plain,
    }
}
