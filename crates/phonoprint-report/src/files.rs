//! The files of a report, and their names.

use std::collections::HashSet;
use std::slice;

use serde::Serialize;

use crate::plot::{Figures, Panel, sheet};
use crate::validation::ByCondition;
use crate::{Comparison, Provenance, Report, ResultMetrics, Skipped, page, paper};

/// How much of a system's name goes into a file's name.
const STEM_CHARS: usize = 60;

/// An output for the caller to write.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// A safe relative path: a bare file name, or one in the folder `plots/` or `tables/`.
    pub name: String,
    /// The whole file.
    pub content: String,
}

#[derive(Serialize)]
pub(crate) struct MetricsFile<'a> {
    results: Vec<&'a ResultMetrics>,
    comparisons: Vec<Comparison>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    conditions: &'a [ByCondition],
    notes: Vec<String>,
    skipped: &'a [Skipped],
}

impl Report {
    /// The content of `metrics.json`.
    pub fn json(&self, provenance: &Provenance) -> String {
        pretty(&self.metrics_file(provenance))
    }

    pub(crate) fn metrics_file<'a>(&'a self, provenance: &'a Provenance) -> MetricsFile<'a> {
        MetricsFile {
            results: self.results().collect(),
            comparisons: self.comparisons(),
            conditions: &self.conditions,
            notes: [provenance.notes.clone(), self.notes()].concat(),
            skipped: &provenance.skipped,
        }
    }

    /// `metrics.json`, `report.html`, `det.svg`, the other figures in `plots/`, and the results in `tables/`.
    pub fn files(&self, provenance: &Provenance) -> Vec<File> {
        let (metrics, shown) = (self.metrics_file(provenance), self.for_display());
        let json = pretty(&metrics);
        let (names, mut comparisons) = (self.short_names(), metrics.comparisons);
        for pair in &mut comparisons {
            pair.system = names[&*pair.system].clone();
            pair.baseline = names[&*pair.baseline].clone();
        }
        let figures = Figures::new(&shown);
        let html = page::report(&shown, &figures, &comparisons, provenance);
        let mut files = shown.with_tables(json, html, sheets(&figures));
        if let Some(table) = self.laid_out() {
            for (name, content) in [
                ("tables/table.csv", table.csv()),
                ("tables/table.tex", table.latex()),
            ] {
                files.push(File {
                    name: name.into(),
                    content,
                });
            }
        }
        files
    }

    /// The files that every report has, and those of the `sheets` that have panels.
    pub(crate) fn with_tables(
        &self,
        json: String,
        html: String,
        sheets: Vec<(String, &[Panel])>,
    ) -> Vec<File> {
        let mut files = vec![
            ("metrics.json".to_owned(), json),
            ("report.html".to_owned(), html),
            ("tables/results.csv".to_owned(), paper::csv(self)),
            ("tables/results.tex".to_owned(), paper::latex(self)),
        ];
        for (name, panels) in sheets {
            if !panels.is_empty() {
                files.push((name, sheet(panels)));
            }
        }
        let file = |(name, content)| File { name, content };
        files.into_iter().map(file).collect()
    }
}

pub(crate) fn pretty(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("plain records serialise") + "\n"
}

/// The name of each SVG file, with its panels.
fn sheets<'a>(figures: &'a Figures) -> Vec<(String, &'a [Panel])> {
    let mut sheets: Vec<(String, &[Panel])> = vec![
        ("det.svg".into(), &figures.det),
        ("plots/eer-by-enrolment.svg".into(), &figures.enrolment),
        ("plots/cllr.svg".into(), &figures.cllr),
        ("plots/eer-by-sweep.svg".into(), &figures.sweeps),
    ];
    for (kind, panels) in [("det", &figures.det), ("sweep", &figures.sweeps)] {
        for (number, panel) in (1..).zip(panels.chunks(1)).filter(|_| panels.len() > 1) {
            sheets.push((format!("plots/{kind}-{number}.svg"), panel));
        }
    }
    let mut taken = HashSet::new();
    for each in &figures.per_result {
        let stem = file_stem(each.full_name, each.result, &mut taken);
        for (kind, panel) in [("scores", &each.distribution), ("tippett", &each.tippett)] {
            sheets.push((format!("plots/{kind}.{stem}.svg"), slice::from_ref(panel)));
        }
    }
    sheets
}

/// A short, lower-case ASCII name for a result that is not yet `taken`.
fn file_stem(system: &str, result: &ResultMetrics, taken: &mut HashSet<String>) -> String {
    let is_unsafe = |c: char| !c.is_ascii_alphanumeric() && c != '-';
    let mut name = system.to_ascii_lowercase().replace(is_unsafe, "_");
    name.truncate(STEM_CHARS);
    let size = result.enrol_sides.map(|count| format!(".{count}"));
    let size = size.unwrap_or_default();
    let (mut stem, mut copy) = (format!("{name}{size}"), 1);
    while !taken.insert(stem.clone()) {
        copy += 1;
        stem = format!("{name}-{copy}{size}");
    }
    stem
}
