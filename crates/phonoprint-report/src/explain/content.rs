//! An explanation's content, and its wording for any output.

use phonoprint_corpus::Occurrence;
use serde::{Deserialize, Serialize};

use crate::GroupedEvidence;
use crate::ratio::interval_in_words;
use crate::text::{counted, distinct, signed, significant};

/// Why a test scored as it did against a speaker.
///
/// `score` = the contributions of both lists + `remainder` + `offset`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The claimed speaker.
    pub speaker: String,
    /// A name for the test material.
    pub test: String,
    /// The score being explained; higher means "same speaker".
    pub score: f64,
    /// The part of the score that no kind of evidence accounts for.
    pub offset: f64,
    /// The summed contributions of the evidence that is not listed.
    pub remainder: f64,
    /// The calibrated likelihood ratio, as a natural log.
    pub llr: Option<f64>,
    /// Its 95% interval.
    #[serde(default)]
    pub llr_interval: Option<[f64; 2]>,
    /// The least and greatest `llr` that the background can test.
    #[serde(default)]
    pub llr_bounds: Option<[f64; 2]>,
    /// The likelihood ratio in words.
    pub verbal: Option<String>,
    /// The condition and length of the known speech, in words.
    #[serde(default)]
    pub known: String,
    /// Those of the test.
    #[serde(default)]
    pub questioned: String,
    /// Caveats; whole sentences.
    pub notes: Vec<String>,
    /// All the evidence, by kind and by class of phone or word.
    #[serde(default)]
    pub evidence: Option<GroupedEvidence>,
    /// N-grams that raise the score, strongest first.
    #[serde(rename = "for")]
    pub supporting: Vec<Evidence>,
    /// N-grams that lower it, strongest first.
    #[serde(rename = "against")]
    pub opposing: Vec<Evidence>,
}

/// One n-gram's part in a score. Rates are relative frequencies, as fractions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Its tokens, separated by spaces.
    pub ngram: String,
    /// Those of its words that say what the speech is about, and so may be the topic's and not the
    /// speaker's.
    #[serde(default)]
    pub content_words: Vec<String>,
    /// The stream or fused part that it belongs to; shown only if the rows have several.
    pub part: String,
    /// What it adds to the score.
    pub contribution: f64,
    /// Its rate in the test.
    pub test_rate: f64,
    /// Its rate in the speaker's enrolment. This and the next are NaN, and null in JSON, where they are
    /// not measured.
    #[serde(deserialize_with = "nan_for_null")]
    pub speaker_rate: f64,
    /// Its rate in the background.
    #[serde(deserialize_with = "nan_for_null")]
    pub background_rate: f64,
    /// Where the test has it.
    pub occurrences: Vec<Occurrence>,
}

/// The rows that argue one way.
pub(super) struct Direction<'a> {
    pub heading: &'static str,
    pub class: &'static str,
    pub rows: &'a [Evidence],
}

impl Explanation {
    pub(super) fn directions(&self) -> [Direction<'_>; 2] {
        let direction = |heading, class, rows| Direction {
            heading,
            class,
            rows,
        };
        [
            direction("For the claim", "for", &self.supporting),
            direction("Against the claim", "against", &self.opposing),
        ]
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Evidence> {
        self.supporting.iter().chain(&self.opposing)
    }

    pub(super) fn has_parts(&self) -> bool {
        distinct(self.rows().map(|row| &row.part)).len() > 1
    }

    /// How to read the columns.
    pub(super) fn legend(&self) -> String {
        let mut legend =
            "For an n-gram, Test, Speaker and Background are rates per 1,000 n-grams of the same order."
                .to_owned();
        if self.rows().any(|row| !row.content_words.is_empty()) {
            legend +=
                " A † marks a content word, which may belong to the topic and not to the speaker.";
        }
        legend
    }

    /// The claim and its outcome, as named facts.
    pub(super) fn summary(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![
            ("Claimed speaker", self.speaker.clone()),
            ("Test", self.test.clone()),
            ("Score", self.signed(self.score)),
        ];
        for (name, found) in [("Known", &self.known), ("Questioned", &self.questioned)] {
            facts.extend((!found.is_empty()).then(|| (name, found.clone())));
        }
        if let Some(llr) = self.llr {
            let ratio = format!("{} (natural log {llr:+.2})", significant(llr.exp()));
            facts.push(("Likelihood ratio", ratio));
        }
        if let Some((interval, bounds)) = self.llr_interval.zip(self.llr_bounds) {
            facts.push(("95% interval", interval_in_words(interval, bounds)));
        }
        facts.extend(self.verbal.clone().map(|verbal| ("In words", verbal)));
        facts
    }

    /// The terms that add up to the score.
    pub(super) fn terms(&self) -> [(String, f64); 4] {
        let listed = |rows: &[Evidence], way: &str| {
            let name = format!("{} {way}", counted(rows.len(), "listed item"));
            (name, rows.iter().map(|row| row.contribution).sum())
        };
        [
            listed(&self.supporting, "for"),
            listed(&self.opposing, "against"),
            ("All other evidence".into(), self.remainder),
            ("Offset".into(), self.offset),
        ]
    }

    /// A part of the score, with decimals enough for three digits of the largest contribution.
    pub(super) fn signed(&self, value: f64) -> String {
        signed(value, self.largest_contribution())
    }

    pub(super) fn largest_contribution(&self) -> f64 {
        let sizes = self.rows().map(|row| row.contribution.abs());
        sizes.fold(0.0, f64::max)
    }
}

impl Evidence {
    /// The n-gram with a mark on each content word.
    pub(super) fn marked(&self) -> String {
        let mark = |word: &str| {
            if self.content_words.iter().any(|own| own == word) {
                format!("{word}†")
            } else {
                word.into()
            }
        };
        Vec::from_iter(self.ngram.split(' ').map(mark)).join(" ")
    }
}

/// The utterance, the times if known, and the posterior unless it is certain.
pub(super) fn describe(place: &Occurrence) -> String {
    let times = match (place.start, place.end) {
        (Some(start), Some(end)) => format!(" {start:.2}-{end:.2} s"),
        (Some(time), None) | (None, Some(time)) => format!(" {time:.2} s"),
        (None, None) => String::new(),
    };
    let doubt = (place.posterior < 0.995).then(|| format!(" (p {:.2})", place.posterior));
    format!("{}{times}{}", place.utterance, doubt.unwrap_or_default())
}

pub(super) fn per_thousand(rate: f64) -> String {
    match rate.is_nan() {
        true => crate::text::ABSENT.into(),
        false => significant(1000.0 * rate),
    }
}

fn nan_for_null<'de, D: serde::Deserializer<'de>>(source: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(source)?.unwrap_or(f64::NAN))
}
