//! The table of results as CSV and as LaTeX.

use std::collections::BTreeSet;

use eval_metrics::Interval;

use crate::escaping::{csv_row, escaped};
use crate::grid::Grid;
use crate::tables::{attacker, cost, sides, worst_case};
use crate::text::percent;
use crate::{Report, ResultMetrics};

type Figure = fn(&ResultMetrics) -> Option<f64>;

const FIGURES: [(&str, Figure); 19] = [
    ("enrol_sides", |r| r.enrol_sides.map(|sides| sides as f64)),
    ("eer", |r| Some(r.eer)),
    ("eer_low", |r| Some(r.intervals?.eer.low)),
    ("eer_high", |r| Some(r.intervals?.eer.high)),
    ("hull_eer", |r| Some(r.hull_eer)),
    ("min_dcf", |r| Some(r.min_dcf)),
    ("min_dcf_low", |r| Some(r.intervals?.min_dcf.low)),
    ("min_dcf_high", |r| Some(r.intervals?.min_dcf.high)),
    ("actual_dcf", |r| r.calibrated.then_some(r.actual_dcf)),
    ("min_cllr", |r| Some(r.min_cllr)),
    ("cllr", |r| r.calibrated.then_some(r.cllr)),
    ("targets", |r| Some(r.targets as f64)),
    ("nontargets", |r| Some(r.nontargets as f64)),
    ("p_target", |r| Some(r.costs.p_target())),
    ("c_miss", |r| Some(r.costs.c_miss())),
    ("c_fa", |r| Some(r.costs.c_fa())),
    ("linkability", |r| r.linkability),
    ("zebra_expected", |r| Some(r.zebra.expected)),
    ("zebra_worst_case", |r| Some(r.zebra.worst_case)),
];

/// A row for each result, with rates as fractions and a column for each swept key.
pub(crate) fn csv(report: &Report) -> String {
    let keys = BTreeSet::from_iter(report.results().flat_map(|result| result.swept.keys()));
    let mut header = vec!["system".to_owned(), "name".to_owned()];
    let is_audit = report.results().any(|result| result.attacker.is_some());
    header.extend(is_audit.then(|| "attacker".to_owned()));
    header.extend(keys.iter().map(|key| format!("swept.{key}")));
    header.extend(FIGURES.map(|(name, _)| name.to_owned()));
    let mut text = csv_row(&header);
    for evaluation in &report.evaluations {
        let result = &evaluation.metrics;
        let mut cells = vec![evaluation.full_name.clone(), result.system.clone()];
        cells.extend(attacker(result));
        cells.extend(keys.iter().map(|&key| or_empty(result.swept.get(key))));
        cells.extend(FIGURES.map(|(_, figure)| or_empty(figure(result))));
        text += &csv_row(&cells);
    }
    text
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A `tabular` with a block for each enrolment size, and the lowest EER of each in bold.
pub(crate) fn latex(report: &Report) -> String {
    let (rows, best) = (report.by_size(), report.best());
    let eer = |result: &ResultMetrics| match percent(result.eer) {
        eer if rows.len() > best.len() && best.contains(&result) => format!(r"\textbf{{{eer}}}"),
        eer => eer,
    };
    let interval = |result: &ResultMetrics| {
        let Interval { low, high } = result.eer_interval()?;
        Some(format!("{}--{}", percent(low), percent(high)))
    };
    let grid = Grid::new(rows.iter().copied())
        .words("System", |r| escaped(&r.system))
        .numbers("Attacker", attacker)
        .numbers("Sides", |r| sides(r.enrol_sides))
        .numbers(r"EER (\%)", eer)
        .numbers(r"95\% interval", interval);
    let grid = if rows.iter().any(|result| result.attacker.is_some()) {
        let linkability = |r: &ResultMetrics| r.linkability.map(cost);
        grid.numbers(r"$D_\leftrightarrow^\mathrm{sys}$", linkability)
            .numbers(r"$D_\mathrm{ECE}$", |r| cost(r.zebra.expected))
            .numbers(r"$\log_{10} l_w$", worst_case)
    } else {
        grid.numbers("minDCF", |r| cost(r.min_dcf))
            .numbers(r"$C_\mathrm{llr}^\mathrm{min}$", |r| cost(r.min_cllr))
            .numbers(r"$C_\mathrm{llr}$", |r| r.calibrated.then(|| cost(r.cllr)))
    };
    let (costs, table) = (report.costs, grid.latex(|result| result.enrol_sides));
    format!("% Needs \\usepackage{{booktabs}}. minDCF is normalised, at {costs}.\n{table}")
}
