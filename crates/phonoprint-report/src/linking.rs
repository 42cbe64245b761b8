//! Which of many samples are one speaker's: for a terminal, and as a page with a heat map.

use std::collections::HashMap;
use std::fmt;

use maud::{Markup, html};
use png::ColorType;
use serde::Serialize;

use crate::html::{Row, Table, caveats, document};
use crate::picture::png;
use crate::ratio::in_numbers;
use crate::text::{counted, printable};

/// A map of up to this many files has each ratio written in it.
const MOST_WRITTEN: usize = 12;
/// A log ratio of this size has the full colour.
const FULL_COLOUR: f64 = 4.6;
const SAME: [u8; 3] = [86, 160, 220];
const DIFFERENT: [u8; 3] = [240, 170, 110];
const NO_RATIO: [u8; 3] = [150; 3];

/// The ratio of every pair of some samples, and the groups that follow from those.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Linking {
    /// Every pair once, in the order in which the files were given.
    pub pairs: Vec<Pair>,
    /// Every file is in one. The largest come first, and a file that is linked to none is alone in its own.
    pub groups: Vec<Vec<String>>,
    /// Two groups were joined if the mean `llr` between them reached this. There is none if no ratio stood out enough.
    pub threshold: Option<f64>,
    /// The files that got no ratio with any other, since they were refused.
    pub refused: Vec<Unrated>,
    /// Caveats, as whole sentences.
    pub notes: Vec<String>,
}

/// Two of the samples.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pair {
    /// Their names.
    pub files: [String; 2],
    /// The system's score, unless either was refused or they hold the same material.
    pub score: Option<f64>,
    /// The natural-log likelihood ratio, if there are grounds for one.
    pub llr: Option<f64>,
}

/// A file that was refused.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unrated {
    /// Its name.
    pub file: String,
    /// Why.
    pub error: String,
}

/// Each pair's ratio, by its names in either order.
struct Ratios<'a>(HashMap<[&'a str; 2], f64>);

impl Linking {
    /// A self-contained page with no scripts.
    pub fn html(&self) -> String {
        let (ratios, files) = (self.ratios(), Vec::from_iter(self.groups.iter().flatten()));
        let mut first = 1;
        let row = |group: &Vec<String>| {
            let numbered = html! { @for (number, file) in (first..).zip(group) { span.part { (number) ". " (printable(file)) } br; } };
            first += group.len();
            Row::default()
                .cell("Files", "words", numbered)
                .words("Ratios within it", &ratios.within(group))
        };
        let body = html! { .case {
            p.lead { (self.summary()) }
            (caveats(&self.all_notes()))
            p {
                "A ratio says how many times as probable two samples are if one person spoke both as if two did. Among many pairs, some \
                 strangers get a high ratio by chance, so the ratio that joins files rises with their number. The groups are leads to \
                 check, and no findings: a file that stands alone may still be by the speaker of a group."
            }
            h2 { "Every pair" }
            p.small {
                "Rows and columns are the files in the order of the list below, from the top left. Blue supports the same speaker and orange a \
                 different one, in full colour from a ratio of 100 or 1/100. Grey has no ratio."
            }
            (heat_map(&files, &ratios))
            h2 { "Groups" }
            (Table::from_iter(self.groups.iter().map(row)).html())
        } };
        document("Which samples are one speaker’s", body)
    }

    fn summary(&self) -> String {
        let (files, alone) = (
            self.groups.iter().flatten().count(),
            self.groups.iter().filter(|own| own.len() == 1).count(),
        );
        let rule = match self.threshold {
            Some(llr) => format!(
                "Among {}, it took a ratio of about {} to join files.",
                counted(self.pairs.len(), "pair"),
                in_numbers(llr)
            ),
            None => format!(
                "No ratio stands out enough among {}.",
                counted(self.pairs.len(), "pair")
            ),
        };
        format!(
            "The {files} files make {} of two or more, and leave {alone} alone. {rule}",
            counted(self.groups.len() - alone, "group")
        )
    }

    fn all_notes(&self) -> Vec<String> {
        let refusals = self
            .refused
            .iter()
            .map(|own| format!("{} has no ratio: {}.", own.file, own.error));
        self.notes.iter().cloned().chain(refusals).collect()
    }

    fn ratios(&self) -> Ratios<'_> {
        let rated = self
            .pairs
            .iter()
            .filter_map(|pair| Some((pair.files.each_ref().map(String::as_str), pair.llr?)));
        Ratios(rated.collect())
    }
}

impl Ratios<'_> {
    fn get(&self, one: &str, other: &str) -> Option<f64> {
        self.0
            .get(&[one, other])
            .or_else(|| self.0.get(&[other, one]))
            .copied()
    }

    /// The least and the greatest among some files.
    fn within(&self, group: &[String]) -> String {
        let pairs = group
            .iter()
            .enumerate()
            .flat_map(|(at, one)| group[..at].iter().map(move |other| (one, other)));
        let llrs = Vec::from_iter(pairs.filter_map(|(one, other)| self.get(one, other)));
        let ends =
            [f64::min, f64::max].map(|pick| llrs.iter().copied().reduce(pick).map(in_numbers));
        crate::text::distinct(ends.into_iter().flatten()).join(" to ")
    }
}

fn colour(llr: Option<f64>) -> [u8; 3] {
    let Some(llr) = llr else {
        return NO_RATIO;
    };
    let strength = (llr.abs() / FULL_COLOUR).min(1.0);
    let full = if llr > 0.0 { SAME } else { DIFFERENT };
    full.map(|part| (255.0 - strength * f64::from(255 - part)) as u8)
}

fn heat_map(files: &[&String], ratios: &Ratios) -> Markup {
    if files.len() > MOST_WRITTEN {
        let pixels = files.iter().flat_map(|one| {
            files
                .iter()
                .flat_map(|other| colour(ratios.get(one, other)))
        });
        return html! { img.heat alt="A heat map of every pair’s ratio" src=(png(&Vec::from_iter(pixels), files.len(), ColorType::Rgb)); };
    }
    html! { table.heat {
        tr { th {} @for number in 1..=files.len() { th scope="col" { (number) } } }
        @for (number, one) in (1..).zip(files) { tr {
            th scope="row" { (number) }
            @for other in files {
                @let llr = ratios.get(one, other);
                @let [red, green, blue] = colour(llr);
                td style=(format!("background:rgb({red} {green} {blue})")) { @if let Some(llr) = llr { (in_numbers(llr)) } }
            }
        } }
    } }
}

impl fmt::Display for Linking {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        let ratios = self.ratios();
        let (joined, alone): (Vec<_>, Vec<_>) =
            self.groups.iter().partition(|group| group.len() > 1);
        for (number, group) in (1..).zip(joined) {
            let within = Some(ratios.within(group)).filter(|text| !text.is_empty());
            writeln!(
                f,
                "group {number}{}",
                within
                    .map(|text| format!(" (ratios {text})"))
                    .unwrap_or_default()
            )?;
            group
                .iter()
                .try_for_each(|file| writeln!(f, "  {}", printable(file)))?;
        }
        if !alone.is_empty() {
            writeln!(f, "alone")?;
            alone
                .iter()
                .try_for_each(|group| writeln!(f, "  {}", printable(&group[0])))?;
        }
        self.all_notes()
            .iter()
            .try_for_each(|note| writeln!(f, "note: {}", printable(note)))
    }
}
