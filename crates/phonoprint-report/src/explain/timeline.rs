//! When the listed n-grams occur: a lane for each, with the utterances laid end to end.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::content::{Explanation, describe};
use crate::Occurrence;
use crate::text::{counted, printable};

/// Nothing if no occurrence has a time.
pub(super) fn section(explanation: &Explanation) -> Markup {
    let layout = Layout::new(explanation);
    html! {
        @if !layout.utterances.is_empty() {
            h2 { "Timeline" }
            p {
                (counted(layout.utterances.len(), "utterance"))
                ", end to end in order of name, each up to its last mark: "
                (format!("{:.1}", layout.length)) " s in all. A paler mark is less certain. \
                 Point at a mark for its time."
            }
            .timeline {
                .lane.bands { @for (name, band) in &layout.utterances {
                    span.band style=(layout.position(band.start, band.length)) title=(printable(name)) {
                        (printable(name))
                    }
                } }
                @for direction in explanation.directions() { @for row in direction.rows {
                    @let marks: Vec<_> = row.occurrences.iter().filter_map(|o| layout.mark(o)).collect();
                    @if !marks.is_empty() {
                        .ngram { (if row.contribution < 0.0 { "− " } else { "+ " }) (printable(&row.ngram)) }
                        .lane.(direction.class) { @for mark in marks { (mark) } }
                    }
                } }
            }
        }
    }
}

/// An utterance's place on the common axis, in seconds.
#[derive(Default)]
struct Band {
    start: f64,
    length: f64,
}

struct Layout<'a> {
    utterances: BTreeMap<&'a str, Band>,
    length: f64,
}

impl<'a> Layout<'a> {
    fn new(explanation: &'a Explanation) -> Self {
        // Leaves room for a mark of no duration at the very end.
        const TAIL: f64 = 1.01;
        // Keeps an utterance visible if all its marks are at time 0.
        const SHORTEST: f64 = 0.01;
        let mut utterances = BTreeMap::<&str, Band>::new();
        for occurrence in explanation.rows().flat_map(|row| &row.occurrences) {
            if let Some((_, end)) = span(occurrence) {
                let band = utterances.entry(&occurrence.utterance).or_default();
                band.length = band.length.max(TAIL * end).max(SHORTEST);
            }
        }
        let mut length = 0.0;
        for band in utterances.values_mut() {
            band.start = length;
            length += band.length;
        }
        Self { utterances, length }
    }

    fn mark(&self, occurrence: &Occurrence) -> Option<Markup> {
        let (start, end) = span(occurrence)?;
        let offset = self.utterances[occurrence.utterance.as_str()].start;
        let opacity = 0.2 + 0.8 * occurrence.posterior.clamp(0.0, 1.0);
        let position = self.position(offset + start, end - start);
        let style = format!("{position};opacity:{opacity:.2}");
        Some(html! { span.mark style=(style) title=(printable(&describe(occurrence))) {} })
    }

    fn position(&self, start: f64, length: f64) -> String {
        let [left, width] = [start, length].map(|seconds| 100.0 * seconds / self.length);
        format!("left:{left:.2}%;width:{width:.2}%")
    }
}

/// The start and end, if either is known.
fn span(occurrence: &Occurrence) -> Option<(f64, f64)> {
    let start = occurrence.start.or(occurrence.end)?.max(0.0);
    let end = occurrence.end.unwrap_or(start).max(start);
    end.is_finite().then_some((start, end))
}
