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
/// The heat map has its deepest colour from this natural-log ratio, which is a ratio of 100 or 1/100.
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

impl Unrated {
    /// Why the file was refused, without the word that marks a refusal.
    pub fn reason(&self) -> &str {
        self.error.strip_prefix("refused: ").unwrap_or(&self.error)
    }

    /// The same as whole sentences, which name the file once.
    fn note(&self) -> String {
        let (file, reason) = (&self.file, self.reason());
        let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
        if let Some(rest) = reason
            .strip_prefix(file.as_str())
            .or(reason.strip_prefix(name))
        {
            format!("{file}{rest}. This file was not compared with any other.")
        } else {
            format!("{file} was not compared with any other file: {reason}.")
        }
    }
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
                .words("Ratios between its files", &ratios.within(group))
        };
        let body = html! { .case {
            p.lead { (self.summary()) }
            (caveats(&self.all_notes()))
            p {
                "The files were compared in pairs. Each pair’s likelihood ratio says how many times as likely \
                 its measurements are if one person spoke both as if two people did. A ratio above 1 supports the \
                 same speaker, and a fraction such as 1/10 supports different speakers. Among many pairs, some \
                 strangers get a high ratio by chance, so the more files there are, the higher the ratio that is \
                 needed to put two in one group. The groups are leads to be checked, and not conclusions. A file that \
                 is in no group may still be by the speaker of one."
            }
            h2 { "Every pair" }
            p.small {
                "Each cell is one pair. The rows and the columns are the files in the order of the numbered list \
                 below, starting at the top left. Blue supports the same speaker and orange supports different \
                 speakers. The colour is deepest from a ratio of 100 or 1/100. A grey cell has no ratio."
            }
            (heat_map(&files, &ratios))
            h2 { "Groups" }
            (Table::from_iter(self.groups.iter().map(row)).html())
        } };
        document("Which samples may be by the same speaker", body)
    }

    fn summary(&self) -> String {
        let (files, alone) = (
            self.groups.iter().flatten().count(),
            self.groups.iter().filter(|own| own.len() == 1).count(),
        );
        let rule = match self.threshold {
            Some(llr) => format!(
                "With {} to compare, files were grouped from a ratio of about {}.",
                counted(self.pairs.len(), "pair"),
                in_numbers(llr)
            ),
            None => format!(
                "With {} to compare, no ratio is high enough to group two files.",
                counted(self.pairs.len(), "pair")
            ),
        };
        match self.groups.len() - alone {
            0 => format!("None of the {files} files could be linked to another. {rule}"),
            groups => format!(
                "Of the {files} files, {} fall into {} by speaker, and {alone} could not be linked to any other. \
                 {rule}",
                files - alone,
                counted(groups, "group")
            ),
        }
    }

    fn all_notes(&self) -> Vec<String> {
        let refusals = self.refused.iter().map(Unrated::note);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_note_on_a_refused_file_names_it_once() {
        let note = |error: &str| {
            let (file, error) = ("a.wav".into(), error.into());
            Unrated { file, error }.note()
        };
        assert_eq!(
            note("refused: a.wav is short"),
            "a.wav is short. This file was not compared with any other."
        );
        assert_eq!(
            note("refused: it is short"),
            "a.wav was not compared with any other file: it is short."
        );
    }
}
