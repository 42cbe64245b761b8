//! An explanation as a page.

use maud::{Markup, html};

use super::content::{Direction, Evidence, Explanation, describe, per_thousand};
use super::timeline;
use crate::html::{caveats, document};
use crate::text::{counted, printable};

impl Explanation {
    /// A self-contained HTML page with contribution bars and a timeline.
    pub fn html(&self) -> String {
        let title = format!("Evidence on the claim to be {}", printable(&self.speaker));
        document(&title, body(self))
    }
}

fn body(explanation: &Explanation) -> Markup {
    let terms = explanation.terms();
    let sizes = terms.iter().map(|(_, value)| value.abs());
    let largest_term = sizes.fold(explanation.score.abs(), f64::max);
    let term = |name: &str, value: f64| {
        html! { td { (name) } td.number { (explanation.signed(value)) } (bar(value, largest_term)) }
    };
    html! {
        dl { @for (name, value) in explanation.summary() { dt { (name) } dd { (printable(&value)) } } }
        (caveats(&explanation.notes))
        h2 { "How the score adds up" }
        .scroll { table {
            @for (name, value) in &terms { tr { (term(name, *value)) } }
            tr.best { (term("Score", explanation.score)) }
        } }
        @for direction in explanation.directions() {
            h2 { (direction.heading) }
            @if direction.rows.is_empty() { p { "No n-gram is listed." } } @else { (evidence(explanation, &direction)) }
        }
        (timeline::section(explanation))
    }
}

fn evidence(explanation: &Explanation, direction: &Direction) -> Markup {
    let (has_parts, largest) = (explanation.has_parts(), explanation.largest_contribution());
    html! {
        .scroll tabindex="0" { table.evidence {
            thead { tr {
                th { "N-gram" }
                th colspan="2" { "Contribution" }
                @for heading in ["Test", "Speaker", "Background"] { th.number { (heading) } }
                @if has_parts { th { "Part" } }
                th { "Where" }
            } }
            tbody { @for row in direction.rows { tr {
                td.ngram { (printable(&row.marked())) }
                td.number { (explanation.signed(row.contribution)) }
                (bar(row.contribution, largest))
                @for rate in [row.test_rate, row.speaker_rate, row.background_rate] {
                    td.number { (per_thousand(rate)) }
                }
                @if has_parts { td { (printable(&row.part)) } }
                td { (places(row)) }
            } } }
        } }
        p.small { (explanation.legend()) }
    }
}

fn bar(value: f64, largest: f64) -> Markup {
    let share = if largest > 0.0 {
        value.abs() / largest
    } else {
        0.0
    };
    html! {
        td.bar.(if value < 0.0 { "against" } else { "for" }) {
            span style=(format!("width:{:.1}%", 100.0 * share)) {}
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
