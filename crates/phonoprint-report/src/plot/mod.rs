//! The figures of a report, as SVG. They use no ids, style sheets or scripts, so that they can be
//! inlined side by side and opened by any converter.

mod axis;
mod chart;
mod cllr;
mod det;
mod distribution;
mod eer_lines;
mod identification;
mod panel;
mod pen;
pub(crate) mod phonetics;
pub(crate) mod ratios;
mod sweep;

pub(crate) use panel::{Panel, sheet};

use phonoprint_corpus::Attacker;

use crate::text::distinct;
use crate::{Report, ResultMetrics};
use panel::even_chunks;
use pen::{SYSTEM_PENS, System};

/// Every panel of a report.
pub(crate) struct Figures<'a> {
    pub(crate) det: Vec<Panel>,
    pub(crate) enrolment: Vec<Panel>,
    pub(crate) sweeps: Vec<Panel>,
    pub(crate) cllr: Vec<Panel>,
    pub(crate) per_result: Vec<ResultPanels<'a>>,
}

/// The panels that show a single result.
pub(crate) struct ResultPanels<'a> {
    pub(crate) full_name: &'a str,
    pub(crate) result: &'a ResultMetrics,
    pub(crate) distribution: Panel,
    pub(crate) tippett: Panel,
}

impl<'a> Figures<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let systems = systems(report);
        // Systems that share a panel never share a pen.
        let sets: Vec<_> = even_chunks(&systems, SYSTEM_PENS.len()).collect();
        let per_result = report.evaluations.iter().map(|evaluation| ResultPanels {
            full_name: &evaluation.full_name,
            result: &evaluation.metrics,
            distribution: distribution::histograms(evaluation),
            tippett: distribution::tippett(evaluation),
        });
        Self {
            det: det::panels(report, &sets, None),
            enrolment: eer_lines::by_enrolment(report, &sets),
            sweeps: sweep::panels(report),
            cllr: cllr::panels(report),
            per_result: per_result.collect(),
        }
    }
}

/// The panels of a privacy audit.
pub(crate) struct AuditFigures {
    pub(crate) det: Vec<Panel>,
    pub(crate) identification: Vec<Panel>,
}

impl AuditFigures {
    /// Identification is shown for the attacker and the enrolment size of the `strongest` result.
    pub(crate) fn new(report: &Report, strongest: &ResultMetrics) -> Self {
        let systems = systems(report);
        let sets: Vec<_> = even_chunks(&systems, SYSTEM_PENS.len()).collect();
        let det = |attacker| det::panels(report, &sets, Some(attacker));
        let identification = |set: &&[System]| identification::panels(set, strongest);
        Self {
            det: Attacker::ALL.into_iter().flat_map(det).collect(),
            identification: sets.iter().flat_map(identification).collect(),
        }
    }
}

/// Those that get curves.
fn systems(report: &Report) -> Vec<System<'_>> {
    let all = || report.evaluations.iter();
    let drawn = all().filter(|each| report.has_curve(each));
    let names = distinct(drawn.map(|each| each.metrics.system.as_str()));
    let with_pens = names.into_iter().zip(SYSTEM_PENS.into_iter().cycle());
    Vec::from_iter(with_pens.map(|(name, pen)| System {
        name,
        pen,
        evaluations: all().filter(|each| each.metrics.system == name).collect(),
    }))
}
