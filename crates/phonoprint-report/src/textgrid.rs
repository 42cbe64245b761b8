//! Writing Praat's long text format.

use std::path::Path;

use phonoprint_corpus::Span;

use crate::text::printable;

/// A tier whose time outside its `marks` is empty.
pub(crate) struct Tier {
    pub name: String,
    pub marks: Vec<Mark>,
    /// Whether the marks are points, each at its start.
    pub has_points: bool,
}

pub(crate) struct Mark {
    pub span: Span,
    pub label: String,
}

impl Tier {
    /// A tier of intervals that all have one `label`.
    pub fn of_places(name: &str, label: &str, places: impl IntoIterator<Item = Span>) -> Self {
        let mark = |span| Mark {
            span,
            label: label.into(),
        };
        Self {
            name: name.into(),
            marks: places.into_iter().map(mark).collect(),
            has_points: false,
        }
    }
}

pub(crate) fn textgrid(tiers: Vec<Tier>) -> String {
    // Praat needs a grid of some length.
    const SHORTEST: f64 = 0.01;
    let marks = tiers.iter().flat_map(|tier| &tier.marks);
    let end = marks
        .map(|mark| rounded(mark.span.end))
        .fold(SHORTEST, f64::max);
    let mut text = format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = {end}\ntiers? <exists>\nsize = {}\nitem []:\n",
        tiers.len()
    );
    for (number, mut tier) in (1..).zip(tiers) {
        tier.marks
            .sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        let (class, items, marks) = match tier.has_points {
            true => ("TextTier", "points", tier.marks),
            false => ("IntervalTier", "intervals", tiled(tier.marks, end)),
        };
        text += &format!(
            "    item [{number}]:\n        class = \"{class}\"\n        name = {}\n        xmin = 0\n        xmax = {end}\n        {items}: size = {}\n",
            quoted(&tier.name),
            marks.len()
        );
        for (number, Mark { span, label }) in (1..).zip(marks) {
            let (start, end, label) = (rounded(span.start), span.end, quoted(&label));
            text += &format!("        {items} [{number}]:\n");
            text += &match tier.has_points {
                true => format!("            number = {start}\n            mark = {label}\n"),
                false => format!(
                    "            xmin = {start}\n            xmax = {end}\n            text = {label}\n"
                ),
            };
        }
    }
    text
}

/// Intervals that fill the time up to `last` without overlap. The `marks` are in order of time.
fn tiled(marks: Vec<Mark>, last: f64) -> Vec<Mark> {
    let (mut intervals, mut start) = (Vec::new(), 0.0);
    let ends = marks
        .into_iter()
        .flat_map(|Mark { span, label }| [(span.start, String::new()), (span.end, label)]);
    for (end, label) in ends.chain([(last, String::new())]) {
        let end = rounded(end);
        if end > start {
            let span = Span { start, end };
            intervals.push(Mark { span, label });
            start = end;
        }
    }
    intervals
}

/// A file's name without its folder and its ending, in characters that any file system takes.
pub(crate) fn safe_stem(name: &str) -> String {
    const LONGEST: usize = 50;
    let stem = Path::new(name).file_stem().unwrap_or_default();
    let start = String::from_iter(stem.to_string_lossy().chars().take(LONGEST));
    start.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}

/// To a tenth of a millisecond.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e4).round() / 1e4
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('"', "\"\""))
}
