//! The groups of evidence as part of a page.

use maud::{Markup, html};

use super::content::{Feature, GroupedEvidence, Member, Spread, range, value};
use crate::html::{Row, Table};
use crate::text::printable;

/// The share of a strip that is left free at each end.
const MARGIN: f64 = 0.06;

impl GroupedEvidence {
    /// The table of the groups, and that of the strongest single phones or words.
    pub(crate) fn html(&self) -> Markup {
        let largest = self.largest();
        let groups = self.branches().into_iter().map(|branch| {
            let name = printable(&branch.feature.name);
            let name = html! { @if branch.is_kind { b { (name) } } @else { (name) } };
            self.row(
                Row::default(),
                name,
                &branch.feature,
                if branch.values_explain {
                    branch.unit
                } else {
                    ""
                },
                largest,
            )
        });
        let sum = |row: Row, name: &str, contribution: f64| {
            let feature = Feature {
                contribution,
                ..Feature::default()
            };
            self.row(row, html! { (name) }, &feature, "", 0.0)
        };
        let offset = "The remainder, which is not tied to any one feature";
        let sums = [
            sum(Row::default(), offset, self.offset),
            sum(Row::total(), "Score", self.score()),
        ];
        let members = self.strongest_members();
        let sizes = members.iter().map(|own| own.feature.contribution.abs());
        let largest_member = sizes.fold(0.0, f64::max);
        let singles = members.iter().map(|Member { feature, group, unit }| {
            let name = html! { b { (printable(&feature.label())) } span.small { " " (printable(group)) } };
            self.row(Row::default(), name, feature, unit, largest_member)
        });
        html! {
            (Table::from_iter(groups.chain(sums)).html())
            p.small {
                "The contributions add up to the score, and a kind of evidence in bold is the total of any features \
                 listed under it. A \
                 contribution above 0 raises the score, and one below 0 lowers it. A score above 0 is not by itself \
                 support for the same speaker. "
                "Where the system weighs a sequence of phones or words, its contribution is shared equally among \
                 them. No contribution is a likelihood ratio, and they are not independent findings."
            }
            @if self.has_values() { p.small {
                @if let Some(whose) = &self.spreads_of {
                    "The grey band and the column “Population” hold the middle 90% of " (printable(whose))
                    "; the line is their median. "
                }
                "● is the known speech and ▲ the questioned. A word also counts through the phrases that it is part \
                 of, so it can lower the score even where the two samples use it equally often. “Counts by absence” \
                 means that most of the contribution comes from sequences that the questioned speech lacks, or uses \
                 less than half as often as the background does."
            } }
            @if !members.is_empty() {
                h3 { "The phones or words that weigh most" }
                (Table::from_iter(singles).html())
            }
        }
    }

    fn row(&self, row: Row, name: Markup, feature: &Feature, unit: &str, largest: f64) -> Row {
        let name = html! {
            (name)
            @if !unit.is_empty() {
                br;
                span.small { (unit) @if let Some(absence) = feature.absence() { "; " i { (absence) } } }
            }
        };
        let row = row
            .cell("Feature", "words", name)
            .number("Contribution", &self.signed(feature.contribution))
            .bar(feature.contribution, largest);
        if !self.has_values() {
            return row;
        }
        let shown = |text: String| if unit.is_empty() { String::new() } else { text };
        let spread = feature.population.filter(|_| !unit.is_empty());
        row.number("Known", &shown(value(feature.known)))
            .number("Questioned", &shown(value(feature.questioned)))
            .number("Population", &shown(range(spread)))
            .cell(
                "",
                "strip",
                strip(feature.known, feature.questioned, spread),
            )
    }

    fn has_values(&self) -> bool {
        self.groups.iter().any(|group| group.values_explain)
    }
}

/// The two samples' values against the population's band, on an axis of their own.
pub(crate) fn strip(known: Option<f64>, questioned: Option<f64>, spread: Option<Spread>) -> Markup {
    let Some(spread) = spread else {
        return html! {};
    };
    let values = || [known, questioned].into_iter().flatten();
    let low = values().fold(spread.low, f64::min);
    let high = values().fold(spread.high, f64::max);
    let place = |value: f64| {
        let share = if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        };
        100.0 * (MARGIN + (1.0 - 2.0 * MARGIN) * share)
    };
    let left = |value: f64| format!("left:{:.1}%", place(value));
    let width = place(spread.high) - place(spread.low);
    let band = format!("{};width:{width:.1}%", left(spread.low));
    html! {
        div aria-hidden="true" {
            span.spread style=(band) {}
            span.median style=(left(spread.median)) {}
            @if let Some(known) = known { span.known style=(left(known)) { "●" } }
            @if let Some(questioned) = questioned { span.questioned style=(left(questioned)) { "▲" } }
        }
    }
}
