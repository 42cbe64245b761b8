//! A store's own error rates, for a terminal and as a page.

use std::fmt;

use maud::{Markup, html};
use serde::Serialize;

use super::performance::{Performance, in_conditions, range};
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

/// The trials of one pair of conditions and one amount of speech.
#[derive(Debug, Clone, Serialize)]
pub struct ValidationRow {
    /// Of the two samples, in either order.
    pub conditions: [String; 2],
    /// The fewest and the most known sides in a trial.
    pub known_sides: [usize; 2],
    /// How much of a side the shorter sample is: `whole`, `half` or `quarter`.
    pub length: &'static str,
    /// The figures.
    #[serde(flatten)]
    pub performance: Performance,
}

impl Validation {
    /// A self-contained page of tables and plots.
    pub fn html(&self) -> String {
        let blocks = || self.results.chunk_by(|a, b| a.conditions == b.conditions);
        let tippett = |row: &ValidationRow| {
            let title = format!(
                "{}, {} known",
                in_conditions(&row.conditions),
                range(row.known_sides)
            );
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
        format!(
            "The background has {} of {}, and supports no ratio outside {lower} to {upper}.{}",
            counted(self.sides, "side"),
            counted(self.speakers, "speaker"),
            length.unwrap_or_default()
        )
    }
}

fn table<'a>(rows: impl Iterator<Item = &'a ValidationRow>) -> Markup {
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
            .number(
                "Trials",
                &format!("{} + {}", figures.targets, figures.nontargets),
            )
    };
    Table::from_iter(rows.map(row)).html()
}

fn share(share: Option<f64>) -> String {
    share.map_or(ABSENT.into(), percent)
}

fn ratios_given(figures: &Performance) -> String {
    figures.llr_range.map(in_numbers).join(" to ")
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let grid = Grid::new(&self.results)
            .words("Conditions", |row| in_conditions(&row.conditions))
            .numbers("Known sides", |row| range(row.known_sides))
            .words("Length", |row| row.length.to_owned())
            .numbers("Answered %", |row| percent(row.performance.answered))
            .numbers("EER %", |row| percent(row.performance.eer))
            .words("Cllr", |row| row.performance.cllr_text())
            .words("Ratios", |row| ratios_given(&row.performance))
            .numbers("Same ≤ 1/10 %", |row| {
                share(row.performance.misleading_targets)
            })
            .numbers("Different ≥ 10 %", |row| {
                share(row.performance.misleading_nontargets)
            })
            .numbers("Trials", |row| {
                format!(
                    "{} + {}",
                    row.performance.targets, row.performance.nontargets
                )
            });
        write!(
            f,
            "{}\n{}\n{METHOD}\n",
            paragraph(&self.summary()),
            grid.text()
        )?;
        for note in &self.notes {
            writeln!(f, "note: {}", printable(note))?;
        }
        Ok(())
    }
}
