//! A set of results, and their table for a terminal.

use eval_metrics::Costs;

use crate::evaluation::Evaluation;
use crate::names::display_names;
use crate::text::{distinct, paragraph};
use crate::{Comparison, Error, ResultMetrics, ScoredTrials, metrics, tables};

/// The results of one experiment, all judged at the same costs.
#[derive(Debug, Clone)]
pub struct Report {
    pub(crate) costs: Costs,
    pub(crate) evaluations: Vec<Evaluation>,
    curves: Vec<String>,
}

impl Report {
    /// A report with no results yet.
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            evaluations: Vec::new(),
            curves: Vec::new(),
        }
    }

    /// Draws DET and enrolment curves only for the systems of these names. With none, all are drawn.
    #[must_use]
    pub fn with_curves(self, curves: Vec<String>) -> Self {
        Self { curves, ..self }
    }

    /// Measures one more result, on rayon's current pool. The trials can be dropped afterwards.
    pub fn add(&mut self, trials: &ScoredTrials) -> Result<&ResultMetrics, Error> {
        let (system, size) = (trials.system, trials.enrol_sides);
        let is_same = |known: &ResultMetrics| {
            known.system == system && known.enrol_sides == size && known.attacker == trials.attacker
        };
        if self.results().any(is_same) {
            return Err(Error::Repeated(metrics::label(system, size)));
        }
        let evaluation = Evaluation::new(trials, self.costs)?;
        Ok(&self.evaluations.push_mut(evaluation).metrics)
    }

    /// The results in the order they were added.
    pub fn results(&self) -> impl Iterator<Item = &ResultMetrics> + Clone {
        self.evaluations.iter().map(|each| &each.metrics)
    }

    /// Every pair of systems that ran the same trials at the same enrolment size, by size and
    /// then from the best baseline down.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let ranked = self.ranked();
        let mut comparisons = Vec::new();
        for (rank, baseline) in ranked.iter().enumerate() {
            for worse in &ranked[rank + 1..] {
                comparisons.extend(worse.against(baseline));
            }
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

    /// Each system against the best at its enrolment size, for a terminal. It is empty without pairs.
    pub fn table_of_comparisons(&self) -> String {
        let (comparisons, best) = (self.comparisons(), self.best());
        let rows = Vec::from_iter(
            comparisons
                .iter()
                .filter(|pair| pair.is_against_one_of(&best)),
        );
        if rows.is_empty() {
            return String::new();
        }
        format!("\n{}", tables::comparisons(&rows).text())
    }

    /// An aligned table for a terminal, followed by the costs and the [`notes`](Self::notes).
    pub fn table(&self) -> String {
        let results: Vec<_> = self.results().collect();
        let mut text = tables::results(&results).text() + "\n";
        for line in [tables::footnotes(&results, self.costs), self.notes()].concat() {
            text += &paragraph(&line);
        }
        text
    }

    /// The same report with a short name for each system.
    pub(crate) fn for_display(&self) -> Self {
        let names = display_names(&distinct(self.evaluations.iter().map(Evaluation::variant)));
        let mut shown = self.clone();
        for evaluation in &mut shown.evaluations {
            evaluation
                .metrics
                .system
                .clone_from(&names[evaluation.full_name.as_str()]);
        }
        shown
    }

    pub(crate) fn has_curve(&self, evaluation: &Evaluation) -> bool {
        self.curves.is_empty() || self.curves.contains(&evaluation.full_name)
    }

    /// By enrolment size, then by EER.
    fn ranked(&self) -> Vec<&Evaluation> {
        let mut ranked: Vec<_> = self.evaluations.iter().collect();
        ranked.sort_by(|a, b| a.metrics.eer.total_cmp(&b.metrics.eer));
        ranked.sort_by_key(|each| each.metrics.enrol_sides);
        ranked
    }

    /// The result with the lowest EER at each enrolment size.
    pub(crate) fn best(&self) -> Vec<&ResultMetrics> {
        let mut best: Vec<_> = self.ranked().iter().map(|each| &each.metrics).collect();
        best.dedup_by_key(|result| result.enrol_sides);
        best
    }
}
