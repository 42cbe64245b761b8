//! What the references scored against the samples of a case.

use maud::{Markup, html};
use serde::Serialize;

use crate::html::{Row, Table};
use crate::ratio::in_numbers;

/// The natural-log ratios that one reference gets, within the bounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ReferenceRatio {
    /// Their name.
    pub name: String,
    /// Against the known speech.
    pub known_llr: f64,
    /// Against the questioned speech.
    pub questioned_llr: f64,
    /// The SHA-256 digest of each of their files.
    pub sha256: Vec<String>,
}

/// The ratios of all the references.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ReferenceRatios(pub Vec<ReferenceRatio>);

impl ReferenceRatios {
    /// The highest ratios, as a clause.
    pub fn summary(&self) -> String {
        let highest = |of: fn(&ReferenceRatio) -> f64| {
            in_numbers(self.0.iter().map(of).fold(f64::MIN, f64::max))
        };
        format!(
            "these {} strangers got ratios of at most {} against the known speech and {} against the questioned",
            self.0.len(),
            highest(|own| own.known_llr),
            highest(|own| own.questioned_llr)
        )
    }

    pub(super) fn html(&self) -> Markup {
        let row = |own: &ReferenceRatio| {
            Row::default()
                .words("Reference", &own.name)
                .number("Ratio against the known speech", &in_numbers(own.known_llr))
                .number(
                    "Ratio against the questioned speech",
                    &in_numbers(own.questioned_llr),
                )
                .cell(
                    "SHA-256 of its files",
                    "words",
                    html! { @for digest in &own.sha256 { code { (digest) } " " } },
                )
        };
        html! {
            h3 { "The references" }
            p { "Each reference was compared with each sample in the same way as the two samples were compared with \
                each other. The references are taken to be other people, so their ratios show what a stranger can get \
                by chance." }
            (Table::from_iter(self.0.iter().map(row)).html())
        }
    }
}
