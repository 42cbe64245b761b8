//! The table of results as CSV and as LaTeX.

use std::collections::BTreeSet;

use phonoprint_corpus::escape_cell;

use crate::tables::worst_case;
use crate::text::{ABSENT, fixed, percent, printable};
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
        cells.extend(result.attacker.map(|attacker| attacker.name().to_owned()));
        cells.extend(keys.iter().map(|&key| {
            result
                .swept
                .get(key)
                .map(ToString::to_string)
                .unwrap_or_default()
        }));
        cells.extend(FIGURES.map(|(_, figure)| {
            figure(result)
                .map(|value| value.to_string())
                .unwrap_or_default()
        }));
        text += &csv_row(&cells);
    }
    text
}

pub(crate) fn csv_row(cells: &[String]) -> String {
    let cell = |text: &String| match escape_cell(&printable(text)) {
        cell if cell.contains(',') && !cell.starts_with('"') => format!("\"{cell}\""),
        cell => cell.into_owned(),
    };
    Vec::from_iter(cells.iter().map(cell)).join(",") + "\n"
}

/// A `tabular` with a block for each enrolment size, and the lowest EER of each in bold.
pub(crate) fn latex(report: &Report) -> String {
    let (mut rows, best) = (Vec::from_iter(report.results()), report.best());
    rows.sort_by_key(|result| result.enrol_sides);
    let eer = |result: &ResultMetrics| match percent(result.eer) {
        eer if rows.len() > best.len() && best.contains(&result) => {
            Some(format!("\\textbf{{{eer}}}"))
        }
        eer => Some(eer),
    };
    let interval = |result: &ResultMetrics| {
        result
            .eer_interval()
            .map(|interval| format!("{}--{}", percent(interval.low), percent(interval.high)))
    };
    type Column<'a> = (&'static str, &'a dyn Fn(&ResultMetrics) -> Option<String>);
    let mut columns: Vec<Column> = vec![
        ("System", &|r| Some(escaped(&r.system))),
        ("Attacker", &|r| Some(r.attacker?.name().into())),
        ("Sides", &|r| r.enrol_sides.map(|sides| sides.to_string())),
        ("EER (\\%)", &eer),
        ("95\\% interval", &interval),
    ];
    let of_detection: [Column; 3] = [
        ("minDCF", &|r| Some(fixed(r.min_dcf, 3))),
        ("$C_\\mathrm{llr}^\\mathrm{min}$", &|r| {
            Some(fixed(r.min_cllr, 3))
        }),
        ("$C_\\mathrm{llr}$", &|r| {
            r.calibrated.then(|| fixed(r.cllr, 3))
        }),
    ];
    let of_privacy: [Column; 3] = [
        ("$D_\\leftrightarrow^\\mathrm{sys}$", &|r| {
            Some(fixed(r.linkability?, 3))
        }),
        ("$D_\\mathrm{ECE}$", &|r| Some(fixed(r.zebra.expected, 3))),
        ("$\\log_{10} l_w$", &|r| Some(worst_case(r))),
    ];
    let is_audit = rows.iter().any(|result| result.attacker.is_some());
    columns.extend(if is_audit { of_privacy } else { of_detection });
    let has_values = |(_, cell): &Column| rows.iter().any(|result| cell(result).is_some());
    let columns = Vec::from_iter(columns.into_iter().filter(has_values));
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let mut text = format!(
        "% Needs \\usepackage{{booktabs}}. minDCF is normalised, at {}.\n\\begin{{tabular}}{{l{}}}\n\\toprule\n",
        report.costs,
        "r".repeat(columns.len().saturating_sub(1))
    );
    text += &line(
        columns
            .iter()
            .map(|(heading, _)| (*heading).into())
            .collect(),
    );
    for block in rows.chunk_by(|a, b| a.enrol_sides == b.enrol_sides) {
        text += "\\midrule\n";
        for result in block {
            text += &line(
                columns
                    .iter()
                    .map(|(_, cell)| cell(result).unwrap_or(ABSENT.into()))
                    .collect(),
            );
        }
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

/// Text that LaTeX prints as it is. The braces keep a first `[` or `*` from belonging to the line above.
fn escaped(text: &str) -> String {
    let character = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        _ => c.into(),
    };
    format!(
        "{{{}}}",
        String::from_iter(printable(text).chars().map(character))
    )
}
