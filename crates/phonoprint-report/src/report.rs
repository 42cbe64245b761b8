//! A set of results and the outputs made from it.

use eval_metrics::Costs;
use serde::Serialize;

use crate::evaluation::Evaluation;
use crate::plot::Figures;
use crate::text::{distinct, paragraph};
use crate::{
    Comparison, Error, Provenance, ResultMetrics, ScoredTrials, Skipped, metrics, page, tables,
};

/// The results of one experiment, all judged at the same costs.
#[derive(Debug, Clone)]
pub struct Report {
    pub(crate) costs: Costs,
    pub(crate) evaluations: Vec<Evaluation>,
}

/// An output for the caller to write.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// A safe relative path: a bare file name, or one in the folder `plots/`.
    pub name: String,
    /// The whole file.
    pub content: String,
}

impl Report {
    /// A report with no results yet.
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            evaluations: Vec::new(),
        }
    }

    /// Measures one more result, on rayon's current pool. The trials can be dropped afterwards.
    pub fn add(&mut self, trials: &ScoredTrials) -> Result<&ResultMetrics, Error> {
        let key = (trials.system, trials.enrol_sides);
        if self
            .results()
            .any(|result| (result.system.as_str(), result.enrol_sides) == key)
        {
            return Err(Error::Repeated(metrics::label(key.0, key.1)));
        }
        let evaluation = Evaluation::new(trials, self.costs)?;
        Ok(&self.evaluations.push_mut(evaluation).metrics)
    }

    /// The results in the order they were added.
    pub fn results(&self) -> impl Iterator<Item = &ResultMetrics> + Clone {
        self.evaluations
            .iter()
            .map(|evaluation| &evaluation.metrics)
    }

    /// Every pair of systems that ran the same trials at the same enrolment size, by size and
    /// then from the best baseline down.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let ranked = self.ranked();
        let mut comparisons = Vec::new();
        for (rank, baseline) in ranked.iter().enumerate() {
            comparisons.extend(
                ranked[rank + 1..]
                    .iter()
                    .filter_map(|each| each.against(baseline)),
            );
        }
        comparisons
    }

    /// Warnings that follow from the scores themselves: inverted scores, or too few speakers.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for result in self.results().filter(|result| result.looks_inverted) {
            notes.push(format!(
                "The scores of {} look inverted: targets score lower than non-targets. \
                 If they are distances, negate them; otherwise check the labels.",
                result.label()
            ));
        }
        for evaluation in &self.evaluations {
            if let Some(Err(error)) = &evaluation.bootstrap {
                notes.push(format!("Intervals are left out: {error}."));
            }
        }
        distinct(notes)
    }

    /// An aligned table for a terminal, followed by the costs and the [`notes`](Self::notes).
    pub fn table(&self) -> String {
        let results: Vec<_> = self.results().collect();
        let mut text = tables::results(&results).text() + "\n";
        for line in tables::footnotes(&results, self.costs)
            .iter()
            .chain(&self.notes())
        {
            text += &paragraph(line);
        }
        text
    }

    /// `metrics.json`, `report.html`, `det.svg`, and the other figures in `plots/`.
    pub fn files(&self, provenance: &Provenance) -> Vec<File> {
        let figures = Figures::new(self);
        let comparisons = self.comparisons();
        let notes = [provenance.notes.clone(), self.notes()].concat();
        let record = MetricsFile {
            results: self.results().collect(),
            comparisons: &comparisons,
            notes: &notes,
            skipped: &provenance.skipped,
        };
        let json = serde_json::to_string_pretty(&record).expect("plain records serialise");
        let html = page::report(self, &figures, &comparisons, &notes, provenance);
        let mut files = vec![
            File {
                name: "metrics.json".into(),
                content: json + "\n",
            },
            File {
                name: "report.html".into(),
                content: html,
            },
        ];
        files.extend(figures.files());
        files
    }

    /// By enrolment size, then by EER.
    pub(crate) fn ranked(&self) -> Vec<&Evaluation> {
        let mut ranked: Vec<_> = self.evaluations.iter().collect();
        ranked.sort_by(|a, b| {
            let (a, b) = (&a.metrics, &b.metrics);
            a.enrol_sides
                .cmp(&b.enrol_sides)
                .then(a.eer.total_cmp(&b.eer))
        });
        ranked
    }

    /// The result with the lowest EER at each enrolment size.
    pub(crate) fn best(&self) -> Vec<&ResultMetrics> {
        let mut best: Vec<_> = self.ranked().iter().map(|each| &each.metrics).collect();
        best.dedup_by_key(|result| result.enrol_sides);
        best
    }
}

#[derive(Serialize)]
struct MetricsFile<'a> {
    results: Vec<&'a ResultMetrics>,
    comparisons: &'a [Comparison],
    notes: &'a [String],
    skipped: &'a [Skipped],
}
