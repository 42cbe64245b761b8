//! A store's own error rates, for a terminal and as a page.

use std::fmt;

use maud::{Markup, html};
use serde::Serialize;

use super::performance::{Performance, ValidationRow, in_conditions, range};
use crate::grid::Grid;
use crate::html::{Row, Table, caveats, document};
use crate::plot::ratios;
use crate::ratio::in_numbers;
use crate::text::{ABSENT, counted, paragraph, percent, printable};

const METHOD: &str = "Each trial is of speakers who were held out from the fitting and from the calibration, \
    though not from setting the limits. A refusal counts as a ratio of 1. Cllr is 0 for perfect ratios and 1 for useless ones, and has its 95% \
    interval. “Same ≤ 1/10” and “Different ≥ 10” are the shares of trials that mislead so strongly; \
    a dash means that no ratio is so strong.";

/// How a store did on held-out speakers, in each condition and at each length that it covers.
#[derive(Debug, Clone, Serialize)]
pub struct Validation {
    /// The system's name.
    pub system: String,
    /// The number of background speakers.
    pub speakers: usize,
    /// The number of background sides.
    pub sides: usize,
    /// The length of the background's middling side, in words.
    pub side_length: Option<String>,
    /// The least and greatest `llr` that it gives where no group is named. A group or a condition may
    /// narrow them.
    pub llr_bounds: [f64; 2],
    /// The background's own condition comes first.
    pub results: Vec<ValidationRow>,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

impl Validation {
    /// A self-contained page of tables and plots.
    pub fn html(&self) -> String {
        let blocks = || self.results.chunk_by(|a, b| a.conditions == b.conditions);
        let tippett = |row: &ValidationRow| {
            let (conditions, known) = (in_conditions(&row.conditions), range(row.known_sides));
            let title = format!("{conditions}, {known} known");
            ratios::tippett(&row.performance.scores, &title).svg()
        };
        let body = html! {
            p.lead { (printable(&self.summary())) }
            (caveats(&self.notes))
            p { (METHOD) }
            h2 { "By condition" }
            p { "With the fewest known sides, and the longest samples." }
            (table(blocks().map(|block| &block[0])))
            h2 { "Tippett plots" }
            .figures { @for block in blocks() { (tippett(&block[0])) } }
            h2 { "By amount of speech" }
            @if let Some(block) = blocks().next() { .figures { (ratios::cllr_by_speech(block).svg()) } }
            (table(self.results.iter()))
        };
        document(&format!("Validation of {}", printable(&self.system)), body)
    }

    fn summary(&self) -> String {
        let [lower, upper] = self.llr_bounds.map(in_numbers);
        let length = self
            .side_length
            .as_ref()
            .map(|length| format!(" A whole side is about {length}."));
        let rows = self
            .results
            .iter()
            .filter(|row| row.length == "whole" && row.known_sides[0] == 1);
        let plain = rows.clone().next().map(|row| {
            let Performance { eer, cllr, answered, .. } = row.performance;
            format!(
                "On speakers that it had not met, in the background’s own condition and with one known sample, this system \
                 answered {}% of comparisons. Its equal error rate was {}%, and its Cllr {cllr:.2}, where 0 is perfect and 1 is useless. ",
                percent(answered),
                percent(eer)
            )
        });
        let worst = rows
            .skip(1)
            .max_by(|a, b| a.performance.cllr.total_cmp(&b.performance.cllr));
        let worst = worst.map(|row| {
            format!(
                "Of the other conditions, the worst was “{}”, with a Cllr of {:.2}. ",
                in_conditions(&row.conditions),
                row.performance.cllr
            )
        });
        [plain, worst].into_iter().flatten().collect::<String>()
            + &format!(
                "The background has {} of {}, and supports no ratio outside {lower} to {upper}.{}",
                counted(self.sides, "side"),
                counted(self.speakers, "speaker"),
                length.unwrap_or_default()
            )
    }
}

pub(super) fn table<'a>(rows: impl Iterator<Item = &'a ValidationRow>) -> Markup {
    let row = |row: &ValidationRow| {
        let figures = &row.performance;
        let bar = html! { div { span.for style=(format!("width:{:.1}%", 100.0 * figures.cllr.min(1.0))) {} } };
        Row::default()
            .words("Conditions", &in_conditions(&row.conditions))
            .number("Known sides", &range(row.known_sides))
            .words("Length", row.length)
            .number("Answered %", &percent(figures.answered))
            .number("EER %", &percent(figures.eer))
            .number("Cllr", &figures.cllr_text())
            .cell("", "bar cost", bar)
            .words("Ratios", &ratios_given(figures))
            .number("Same ≤ 1/10 %", &share(figures.misleading_targets))
            .number("Different ≥ 10 %", &share(figures.misleading_nontargets))
            .number("Trials", &trials(figures))
    };
    Table::from_iter(rows.map(row)).html()
}

pub(super) fn text_table(rows: &[ValidationRow]) -> String {
    let grid = Grid::new(rows.iter().map(|row| (row, &row.performance)))
        .words("Conditions", |(row, _)| in_conditions(&row.conditions))
        .numbers("Known sides", |(row, _)| range(row.known_sides))
        .words("Length", |(row, _)| row.length.to_owned())
        .numbers("Answered %", |(_, p)| percent(p.answered))
        .numbers("EER %", |(_, p)| percent(p.eer))
        .words("Cllr", |(_, p)| p.cllr_text())
        .words("Ratios", |(_, p)| ratios_given(p))
        .numbers("Same ≤ 1/10 %", |(_, p)| share(p.misleading_targets))
        .numbers("Different ≥ 10 %", |(_, p)| {
            share(p.misleading_nontargets)
        })
        .numbers("Trials", |(_, p)| trials(p));
    grid.text()
}

fn share(share: Option<f64>) -> String {
    share.map_or(ABSENT.into(), percent)
}

fn trials(figures: &Performance) -> String {
    format!("{} + {}", figures.targets, figures.nontargets)
}

fn ratios_given(figures: &Performance) -> String {
    figures.llr_range.map(in_numbers).join(" to ")
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let summary = paragraph(&self.summary());
        writeln!(f, "{summary}\n{}\n{METHOD}", text_table(&self.results))?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
