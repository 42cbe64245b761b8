//! A set of results, and their table for a terminal.

use itertools::Itertools;
use std::collections::HashMap;

use eval_metrics::Costs;
use phonoprint_config::TableSpec;

use crate::evaluation::Evaluation;
use crate::layout::LaidOut;
use crate::names::display_names;
use crate::text::{distinct, paragraph};
use crate::validation::ByCondition;
use crate::{Comparison, Error, ResultMetrics, ScoredTrials, ValidationRow, metrics, tables};

/// The results of one experiment, all judged at the same costs.
#[derive(Debug, Clone)]
pub struct Report {
    pub(crate) costs: Costs,
    pub(crate) evaluations: Vec<Evaluation>,
    pub(crate) conditions: Vec<ByCondition>,
    curves: Vec<String>,
    layout: Option<TableSpec>,
}

impl Report {
    /// A report with no results yet.
    pub fn new(costs: Costs) -> Self {
        Self {
            costs,
            evaluations: Vec::new(),
            conditions: Vec::new(),
            curves: Vec::new(),
            layout: None,
        }
    }

    /// Draws DET and enrolment curves only for the systems of these names. With none, all are drawn.
    #[must_use]
    pub fn with_curves(self, curves: Vec<String>) -> Self {
        Self { curves, ..self }
    }

    /// Also gives the results as a table with this layout.
    #[must_use]
    pub fn with_layout(self, layout: Option<TableSpec>) -> Self {
        Self { layout, ..self }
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

    /// Adds how good a `system`'s ratios are in each pair of conditions.
    pub fn add_conditions(&mut self, system: &str, results: Vec<ValidationRow>) {
        if !results.is_empty() {
            let system = system.into();
            self.conditions.push(ByCondition { system, results });
        }
    }

    /// The results in the order they were added.
    pub fn results(&self) -> impl Iterator<Item = &ResultMetrics> + Clone {
        self.evaluations.iter().map(|each| &each.metrics)
    }

    /// Every pair of systems that ran the same trials at the same enrolment size, by size and
    /// then from the best baseline down.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let pairs = self.ranked().tuple_combinations();
        Vec::from_iter(pairs.filter_map(|(baseline, worse)| worse.against(baseline)))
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
        let against_best = comparisons
            .iter()
            .filter(|own| own.is_against_one_of(&best));
        let grid = tables::comparisons(against_best).if_any();
        grid.map_or(String::new(), |grid| format!("\n{}", grid.text()))
    }

    /// An aligned table for a terminal, followed by the costs, the [`notes`](Self::notes), any results by condition,
    /// and the table of any [layout](Self::with_layout).
    pub fn table(&self) -> String {
        let mut text = tables::results(self.results()).text() + "\n";
        for line in [self.footnotes(), self.notes()].concat() {
            text += &paragraph(&line);
        }
        text += &ByCondition::text(&self.conditions);
        text.extend(self.laid_out().map(|table| table.text()));
        text
    }

    /// The results in the layout that was asked for, if one was and there are results.
    pub(crate) fn laid_out(&self) -> Option<LaidOut<'_>> {
        let spec = self
            .layout
            .as_ref()
            .filter(|_| !self.evaluations.is_empty())?;
        Some(LaidOut::new(spec, &self.evaluations, self.costs))
    }

    /// What must be said wherever the results are shown.
    pub(crate) fn footnotes(&self) -> Vec<String> {
        let mut lines = vec![format!(
            "minDCF and actDCF are normalised, at {}.",
            self.costs
        )];
        if self.results().any(|result| !result.calibrated) {
            let star =
                "* Means little unless the scores are calibrated natural-log likelihood ratios.";
            lines.push(star.into());
        }
        lines
    }

    /// A short name for each system, by its full one.
    pub(crate) fn short_names(&self) -> HashMap<&str, String> {
        display_names(&distinct(self.evaluations.iter().map(Evaluation::variant)))
    }

    /// The same report with a short name for each system.
    pub(crate) fn for_display(&self) -> Self {
        let (names, mut shown) = (self.short_names(), self.clone());
        for each in &mut shown.evaluations {
            each.metrics.system.clone_from(&names[&*each.full_name]);
        }
        shown
    }

    pub(crate) fn has_curve(&self, evaluation: &Evaluation) -> bool {
        self.curves.is_empty() || self.curves.contains(&evaluation.full_name)
    }

    /// By enrolment size, and otherwise in the order they were added.
    pub(crate) fn by_size(&self) -> Vec<&ResultMetrics> {
        Vec::from_iter(self.results().sorted_by_key(|result| result.enrol_sides))
    }

    fn ranked(&self) -> impl Iterator<Item = &Evaluation> + Clone {
        let all = self.evaluations.iter();
        all.sorted_by(|a, b| a.metrics.by_size_then_eer(&b.metrics))
    }

    /// The result with the lowest EER at each enrolment size.
    pub(crate) fn best(&self) -> Vec<&ResultMetrics> {
        let ranked = self.ranked().map(|each| &each.metrics);
        ranked.unique_by(|result| result.enrol_sides).collect()
    }
}
