//! The figures of a report, as SVG. They use no ids, style sheets or scripts, so that they can be
//! inlined side by side and opened by any converter.

mod axis;
mod chart;
mod cllr;
mod curves;
mod det;
mod distribution;
mod enrolment;
mod panel;
mod pen;

use std::collections::HashSet;

pub(crate) use curves::Curves;
pub(crate) use panel::Panel;

use crate::evaluation::Evaluation;
use crate::text::distinct;
use crate::{File, Report, ResultMetrics};
use pen::{Pen, SYSTEM_PENS};

/// Every panel of a report.
pub(crate) struct Figures<'a> {
    pub(crate) det: Vec<Panel>,
    pub(crate) enrolment: Vec<Panel>,
    pub(crate) cllr: Vec<Panel>,
    pub(crate) per_result: Vec<ResultPanels<'a>>,
}

/// The panels that show a single result.
pub(crate) struct ResultPanels<'a> {
    pub(crate) result: &'a ResultMetrics,
    pub(crate) distribution: Panel,
    pub(crate) tippett: Panel,
}

/// A system's results, and the pen that draws it in every figure.
struct System<'a> {
    name: &'a str,
    pen: Pen,
    evaluations: Vec<&'a Evaluation>,
}

impl<'a> Figures<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let names = distinct(report.results().map(|result| result.system.as_str()));
        let systems: Vec<_> = (names.into_iter().zip(SYSTEM_PENS.into_iter().cycle()))
            .map(|(name, pen)| {
                let own = report
                    .evaluations
                    .iter()
                    .filter(|each| each.metrics.system == name);
                System {
                    name,
                    pen,
                    evaluations: own.collect(),
                }
            })
            .collect();
        // Systems that share a panel never share a pen.
        let sets: Vec<_> = even_chunks(&systems, SYSTEM_PENS.len()).collect();
        let per_result = report.evaluations.iter().map(|evaluation| ResultPanels {
            result: &evaluation.metrics,
            distribution: distribution::histograms(evaluation),
            tippett: distribution::tippett(evaluation),
        });
        Self {
            det: det::panels(report, &sets),
            enrolment: enrolment::panels(report, &sets),
            cllr: cllr::panels(report),
            per_result: per_result.collect(),
        }
    }

    pub(crate) fn files(&self) -> Vec<File> {
        let mut files = Vec::new();
        let mut add = |name: String, panels: &[Panel]| {
            if !panels.is_empty() {
                files.push(File {
                    name,
                    content: panel::sheet(panels),
                });
            }
        };
        add("det.svg".into(), &self.det);
        add("plots/eer-by-enrolment.svg".into(), &self.enrolment);
        add("plots/cllr.svg".into(), &self.cllr);
        for (number, panel) in (1..).zip(self.det.chunks(1)).filter(|_| self.det.len() > 1) {
            add(format!("plots/det-{number}.svg"), panel);
        }
        let mut taken = HashSet::new();
        for ResultPanels {
            result,
            distribution,
            tippett,
        } in &self.per_result
        {
            let stem = file_stem(result, &mut taken);
            add(
                format!("plots/scores.{stem}.svg"),
                std::slice::from_ref(distribution),
            );
            add(
                format!("plots/tippett.{stem}.svg"),
                std::slice::from_ref(tippett),
            );
        }
        files
    }
}

/// As few chunks of at most `most` items as will do, of about equal length.
fn even_chunks<T>(items: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    let count = items.len().max(1);
    items.chunks(count.div_ceil(count.div_ceil(most)))
}

/// A short, lower-case ASCII name for a result that is not yet `taken`.
fn file_stem(result: &ResultMetrics, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let name: String = result
        .system
        .to_ascii_lowercase()
        .chars()
        .take(60)
        .map(safe)
        .collect();
    let size = result
        .enrol_sides
        .map_or(String::new(), |count| format!(".{count}"));
    let (mut stem, mut copy) = (format!("{name}{size}"), 1);
    while !taken.insert(stem.clone()) {
        copy += 1;
        stem = format!("{name}-{copy}{size}");
    }
    stem
}
