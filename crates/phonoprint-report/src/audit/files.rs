//! The files of an audit.

use itertools::Itertools;
use serde::Serialize;

use super::content::{Audit, Exposure};
use super::page;
use crate::escaping::csv_row;
use crate::files::{MetricsFile, pretty};
use crate::plot::AuditFigures;
use crate::{File, Provenance, ResultMetrics};

#[derive(Serialize)]
struct AuditFile<'a> {
    strongest: Option<&'a ResultMetrics>,
    #[serde(flatten)]
    attacks: MetricsFile<'a>,
    original: Vec<&'a ResultMetrics>,
    speakers: &'a [Exposure],
    untouched: &'a [String],
}

impl Audit {
    /// The content of `metrics.json`.
    pub fn json(&self, provenance: &Provenance) -> String {
        pretty(&AuditFile {
            strongest: self.strongest(),
            attacks: self.attacks.metrics_file(provenance),
            original: self.original.results().collect(),
            speakers: &self.speakers,
            untouched: &self.untouched,
        })
    }

    /// `metrics.json`, `report.html`, `det.svg`, `plots/identification.svg`, and the results and the
    /// speakers in `tables/`.
    pub fn files(&self, provenance: &Provenance) -> Vec<File> {
        let names = self.attacks.short_names();
        let systems = self.attacks.results().map(|own| &own.system).unique();
        let untouched = systems.filter(|full| self.untouched.contains(full));
        let shown = Self {
            untouched: untouched.map(|full| names[&**full].clone()).collect(),
            attacks: self.attacks.for_display(),
            original: self.original.for_display(),
            speakers: self.speakers.clone(),
        };
        let Some(strongest) = shown.strongest() else {
            return self.attacks.files(provenance);
        };
        let figures = AuditFigures::new(&shown.attacks, strongest);
        let html = page::audit(&shown, strongest, &figures, provenance);
        let sheets = vec![
            ("det.svg".into(), &figures.det[..]),
            ("plots/identification.svg".into(), &figures.identification),
        ];
        let json = self.json(provenance);
        let mut files = shown.attacks.with_tables(json, html, sheets);
        files.push(File {
            name: "tables/speakers.csv".into(),
            content: self.speakers_csv(),
        });
        files
    }

    /// A row for each speaker, with a column for each system's rate.
    fn speakers_csv(&self) -> String {
        let first = self.speakers.iter().take(1).flat_map(|own| &own.evidence);
        let systems = first.map(|each| &each.system).sorted();
        let mut header = Vec::from(["speaker", "trials", "top1", "margin"].map(String::from));
        header.extend(systems.map(|system| format!("top1.{system}")));
        let mut text = csv_row(&header);
        for own in &self.speakers {
            let evidence = own.evidence.iter().sorted_by_key(|each| &each.system);
            let mut cells = vec![own.speaker.clone(), own.trials.to_string()];
            cells.extend([own.top1, own.margin].map(|value| value.to_string()));
            cells.extend(evidence.map(|each| each.top1.to_string()));
            text += &csv_row(&cells);
        }
        text
    }
}
