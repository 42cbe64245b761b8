//! The columns of a report's tables.

use std::iter::repeat;

use eval_metrics::{Interval, Intervals};

use crate::grid::Grid;
use crate::text::{fixed, percent};
use crate::{Comparison, GroupMetrics, ResultMetrics};

pub(crate) fn results<'a>(
    rows: impl IntoIterator<Item = &'a ResultMetrics>,
) -> Grid<&'a ResultMetrics> {
    Grid::new(rows)
        .words("System", |r| r.system.clone())
        .words("Model", |r| r.model.clone())
        .words("Recipe", |r| r.recipe.clone())
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers("EER %", |r| percent(r.eer))
        .numbers(INTERVAL, |r| eer_range(r.intervals))
        .numbers("Hull EER %", |r| percent(r.hull_eer))
        .numbers("minDCF", |r| fixed(r.min_dcf, 4))
        .numbers(INTERVAL, |r| dcf_range(r.intervals))
        .numbers("actDCF", |r| starred(fixed(r.actual_dcf, 4), r))
        .numbers("minCllr", |r| cost(r.min_cllr))
        .numbers("Cllr", |r| starred(cost(r.cllr), r))
        .numbers("Targets", |r| r.targets.to_string())
        .numbers("Non-targets", |r| r.nontargets.to_string())
}

pub(crate) type GroupRow<'a> = (&'a ResultMetrics, &'a GroupMetrics);

/// No columns yet, and a row for each group of each result.
pub(crate) fn by_group<'a>(results: impl Iterator<Item = &'a ResultMetrics>) -> Grid<GroupRow<'a>> {
    Grid::new(results.flat_map(|result| repeat(result).zip(&result.groups)))
}

pub(crate) fn groups<'a>(results: impl Iterator<Item = &'a ResultMetrics>) -> Grid<GroupRow<'a>> {
    by_group(results)
        .words("System", |(r, _)| r.system.clone())
        .numbers("Sides", |(r, _)| sides(r.enrol_sides))
        .words("Group", |(_, g)| g.group.clone())
        .numbers("EER %", |(_, g)| g.eer.map(percent))
        .numbers(INTERVAL, |(_, g)| eer_range(g.intervals))
        .numbers("minDCF", |(_, g)| g.min_dcf.map(|dcf| fixed(dcf, 4)))
        .numbers(INTERVAL, |(_, g)| dcf_range(g.intervals))
        .numbers("minCllr", |(_, g)| g.min_cllr.map(cost))
        .numbers("Cllr", |(r, g)| g.cllr.filter(|_| r.calibrated).map(cost))
        .numbers("Targets", |(_, g)| g.targets.to_string())
        .numbers("Non-targets", |(_, g)| g.nontargets.to_string())
}

pub(crate) fn comparisons<'a>(
    rows: impl IntoIterator<Item = &'a Comparison>,
) -> Grid<&'a Comparison> {
    let points = |rate: f64| format!("{:+.2}", 100.0 * rate);
    let change = |dcf: f64| format!("{dcf:+.3}");
    Grid::new(rows)
        .words("System", |c| c.system.clone())
        .words("Baseline", |c| c.baseline.clone())
        .numbers("Sides", |c| sides(c.enrol_sides))
        .numbers("Δ EER, points", |c| points(c.eer_difference))
        .numbers(INTERVAL, |c| range(c.intervals.eer, points))
        .words("EER is", |c| verdict(c.intervals.eer))
        .numbers("Δ minDCF", |c| change(c.min_dcf_difference))
        .numbers(INTERVAL, |c| range(c.intervals.min_dcf, change))
        .words("minDCF is", |c| verdict(c.intervals.min_dcf))
}

pub(crate) const INTERVAL: &str = "95% interval";

pub(crate) fn sides(count: Option<usize>) -> Option<String> {
    count.map(|count| count.to_string())
}

pub(crate) fn attacker(result: &ResultMetrics) -> Option<String> {
    Some(result.attacker?.name().into())
}

pub(crate) fn cost(value: f64) -> String {
    fixed(value, 3)
}

/// ZEBRA's worst case with its tag.
pub(crate) fn worst_case(result: &ResultMetrics) -> String {
    let zebra = &result.zebra;
    format!("{} ({})", fixed(zebra.worst_case, 2), zebra.tag)
}

pub(crate) fn eer_range(intervals: Option<Intervals>) -> Option<String> {
    Some(range(intervals?.eer, percent))
}

fn dcf_range(intervals: Option<Intervals>) -> Option<String> {
    Some(range(intervals?.min_dcf, cost))
}

fn range(interval: Interval, show: impl Fn(f64) -> String) -> String {
    format!("[{}, {}]", show(interval.low), show(interval.high))
}

/// Marks a figure that assumes calibration which the scores are not known to have.
pub(crate) fn starred(figure: String, result: &ResultMetrics) -> String {
    figure + if result.calibrated { " " } else { "*" }
}

fn verdict(difference: Interval) -> String {
    if difference.contains(0.0) {
        "not clearly different".into()
    } else if difference.low > 0.0 {
        "worse".into()
    } else {
        "better".into()
    }
}
