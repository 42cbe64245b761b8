//! How good a run's ratios are in each condition.

use maud::{Markup, html};
use serde::Serialize;

use super::of_store::{table, text_table};
use super::performance::ValidationRow;
use crate::text::{paragraph, printable};

const METHOD: &str = "These are the ratios that a store of each round's background would give. Where two conditions \
    are named, the test is in the second. A sample in a condition that the store does not cover is not answered, \
    and counts as a ratio of 1. “Same ≤ 1/10” and “Different ≥ 10” are the shares of trials that mislead so strongly.";

/// One system's figures for each pair of conditions.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ByCondition {
    pub system: String,
    pub results: Vec<ValidationRow>,
}

impl ByCondition {
    /// A table of each, for a terminal.
    pub fn text(all: &[Self]) -> String {
        let mut text = String::new();
        for Self { system, results } in all {
            text += &format!(
                "\nThe ratios of {}, by condition:\n{}",
                printable(system),
                text_table(results)
            );
        }
        if !all.is_empty() {
            text += &format!("\n{}", paragraph(METHOD));
        }
        text
    }

    /// The same for a page, unless there are none.
    pub fn html(all: &[Self]) -> Option<Markup> {
        (!all.is_empty()).then(|| {
            html! {
                p { (METHOD) }
                @for own in all { h3 { (printable(&own.system)) } (table(own.results.iter())) }
            }
        })
    }
}
