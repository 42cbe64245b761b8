//! An explanation as a page.

use maud::{Markup, html};

use super::content::{Direction, Evidence, Explanation, describe, per_thousand};
use super::timeline;
use crate::html::{Row, Table, caveats, document};
use crate::text::{counted, printable};

impl Explanation {
    /// A self-contained HTML page with contribution bars and a timeline.
    pub fn html(&self) -> String {
        let title = format!("Evidence on the claim to be {}", printable(&self.speaker));
        let terms = self.terms();
        let sizes = terms.iter().map(|(_, value)| value.abs());
        let largest_term = sizes.fold(self.score.abs(), f64::max);
        let term = |row: Row, name: &str, value: f64| {
            row.words("Part", name)
                .number("Contribution", &self.signed(value))
                .bar(value, largest_term)
        };
        let parts = terms
            .iter()
            .map(|(name, value)| term(Row::default(), name, *value));
        let sum = Table::from_iter(parts.chain([term(Row::total(), "Score", self.score)]));
        let body = html! {
            dl { @for (name, value) in self.summary() { dt { (name) } dd { (printable(&value)) } } }
            (caveats(&self.notes))
            @if let Some(evidence) = &self.evidence {
                h2 { "The evidence by kind" }
                (evidence.html())
            }
            h2 { "The evidence by item" }
            (sum.html())
            @for direction in self.directions() {
                h3 { (direction.heading) }
                @if direction.rows.is_empty() { p { "No item is listed." } } @else { (self.rows_html(&direction)) }
            }
            (timeline::section(self))
        };
        document(&title, body)
    }

    fn rows_html(&self, direction: &Direction) -> Markup {
        let (has_parts, largest) = (self.has_parts(), self.largest_contribution());
        let row = |evidence: &Evidence| {
            let mut row = Row::default()
                .cell("Item", "ngram", html! { (printable(&evidence.marked())) })
                .number("Contribution", &self.signed(evidence.contribution))
                .bar(evidence.contribution, largest)
                .number("Test", &per_thousand(evidence.test_rate))
                .number("Speaker", &per_thousand(evidence.speaker_rate))
                .number("Background", &per_thousand(evidence.background_rate));
            if has_parts {
                row = row.words("Part", &evidence.part);
            }
            row.cell("Where", "places", places(evidence))
        };
        html! {
            (Table::from_iter(direction.rows.iter().map(row)).html())
            p.small { (self.legend()) }
        }
    }
}

fn places(row: &Evidence) -> Markup {
    html! {
        @if !row.occurrences.is_empty() {
            details {
                summary { (counted(row.occurrences.len(), "place")) }
                ul { @for place in &row.occurrences { li { (printable(&describe(place))) } } }
            }
        } @else if row.test_rate == 0.0 {
            "not in the test"
        }
    }
}
