//! Writing Praat's long text format.

use phonoprint_corpus::Span;

use crate::text::printable;

/// A tier of intervals, in which each of the `places` has the same `label` and the rest is empty.
pub(crate) struct Tier {
    pub name: String,
    pub label: String,
    pub places: Vec<Span>,
}

pub(crate) fn textgrid(tiers: Vec<Tier>) -> String {
    // Praat needs a grid of some length.
    const SHORTEST: f64 = 0.01;
    let places = tiers.iter().flat_map(|tier| &tier.places);
    let end = places
        .map(|place| rounded(place.end))
        .fold(SHORTEST, f64::max);
    let mut text = format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = {end}\ntiers? <exists>\nsize = {}\nitem []:\n",
        tiers.len()
    );
    for (number, tier) in (1..).zip(tiers) {
        let intervals = tiled(tier.places, end);
        text += &format!(
            "    item [{number}]:\n        class = \"IntervalTier\"\n        name = {}\n        xmin = 0\n        xmax = {end}\n        intervals: size = {}\n",
            quoted(&tier.name),
            intervals.len()
        );
        for (number, (Span { start, end }, is_place)) in (1..).zip(intervals) {
            let label = quoted(if is_place { &tier.label } else { "" });
            text += &format!(
                "        intervals [{number}]:\n            xmin = {start}\n            xmax = {end}\n            text = {label}\n"
            );
        }
    }
    text
}

/// Intervals that fill the time up to `last` without overlap, each with whether it is a place.
fn tiled(mut places: Vec<Span>, last: f64) -> Vec<(Span, bool)> {
    places.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (mut intervals, mut start) = (Vec::new(), 0.0);
    let ends = places
        .iter()
        .flat_map(|place| [(place.start, false), (place.end, true)]);
    for (end, is_place) in ends.chain([(last, false)]) {
        let end = rounded(end);
        if end > start {
            intervals.push((Span { start, end }, is_place));
            start = end;
        }
    }
    intervals
}

/// To a tenth of a millisecond.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e4).round() / 1e4
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('"', "\"\""))
}
