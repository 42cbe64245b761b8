//! The places of a case's evidence, as TextGrids in Praat's long text format.

use std::collections::BTreeMap;
use std::path::Path;

use phonoprint_corpus::Span;

use super::content::{Case, Role};
use crate::File;
use crate::evidence::Member;
use crate::text::printable;

/// One feature's places in one utterance.
struct Tier {
    name: String,
    label: String,
    places: Vec<Span>,
}

impl Case {
    /// A TextGrid for each file, or each utterance of one, in which the strongest features have times.
    /// Each feature is a tier. Names start with the file's role and its number among the inputs.
    pub fn textgrids(&self) -> Vec<File> {
        let Some(evidence) = &self.evidence else {
            return Vec::new();
        };
        let mut grids: BTreeMap<(usize, &str), Vec<Tier>> = BTreeMap::new();
        for Member { feature, group, .. } in evidence.strongest_members() {
            let contribution = evidence.signed(feature.contribution);
            let name = format!("{}, {group} ({contribution})", feature.label());
            for place in &feature.places {
                let occurrence = &place.mention.occurrence;
                let (Some(start), Some(end)) = (occurrence.start, occurrence.end) else {
                    continue;
                };
                let tiers = grids
                    .entry((place.input, &occurrence.utterance))
                    .or_default();
                match tiers.last_mut().filter(|tier| tier.name == name) {
                    Some(tier) => tier.places.push(Span { start, end }),
                    None => tiers.push(Tier {
                        name: name.clone(),
                        label: feature.name.clone(),
                        places: vec![Span { start, end }],
                    }),
                }
            }
        }
        let mut files: Vec<File> = Vec::new();
        for ((input, utterance), tiers) in grids {
            let role = match self.inputs[input].role {
                Role::Known => "known",
                Role::Questioned => "questioned",
            };
            let stem = format!("{role}-{}-{}", input + 1, safe_stem(utterance));
            let mut name = format!("{stem}.TextGrid");
            let is_namesake = |file: &File| file.name.eq_ignore_ascii_case(&name);
            if files.iter().any(is_namesake) {
                name = format!("{stem}.{}.TextGrid", files.len());
            }
            files.push(File {
                name,
                content: textgrid(tiers),
            });
        }
        files
    }
}

/// A name without its ending, in characters that any file system takes.
fn safe_stem(name: &str) -> String {
    const LONGEST: usize = 50;
    let stem = Path::new(name).file_stem().unwrap_or_default();
    let start = String::from_iter(stem.to_string_lossy().chars().take(LONGEST));
    start.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}

fn textgrid(tiers: Vec<Tier>) -> String {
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
