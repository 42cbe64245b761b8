//! ELAN's annotation files. A tier's speaker is its participant, or else its name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fit::Fit;
use super::labels::Labeller;
use super::phrases::read_prose_or_labels;
use super::stretch::Phrase;
use super::tiers::{Tier, choose};
use super::token::Utterance;
use super::xml::{Attributes, Node, walk};
use crate::error::quote;
use crate::number::parse_seconds;
use crate::{Error, Result};

const ROOT: &str = "<ANNOTATION_DOCUMENT";
const MILLISECONDS_PER_SECOND: f64 = 1e3;
/// How many annotations may lie between one and the one whose times it shares.
const LONGEST_CHAIN: usize = 32;

#[derive(Default)]
struct Document {
    /// The seconds of each time slot. One that is not aligned has none.
    slots: FxHashMap<String, Option<f64>>,
    /// Where each annotation's times are, by its id.
    timings: FxHashMap<String, Timing>,
    tiers: Vec<Tier>,
    /// The id of each phrase of each tier, in order.
    ids: Vec<String>,
    /// The name of each tier's parent, in order.
    parents: Vec<Option<String>>,
    is_in_value: bool,
}

enum Timing {
    Own {
        start: Option<f64>,
        end: Option<f64>,
    },
    SameAs(String),
}

pub(super) fn recognise(text: &str) -> Fit {
    Fit::when(text.contains(ROOT))
}

pub(super) fn read(text: &str, labeller: &mut Labeller<'_>) -> Result<Vec<Utterance>> {
    let mut document = Document::default();
    walk(text, |node, line| document.visit(node, line))?;
    let mut tiers = std::mem::take(&mut document.tiers);
    let phrases = tiers.iter_mut().flat_map(|tier| &mut tier.phrases);
    for (phrase, id) in phrases.zip(&document.ids) {
        document.set_times(phrase, id)?;
    }
    // The words are on a dependent tier if the top one only numbers the utterances.
    let numbering = tiers.iter().filter(|tier| holds_only_ids(tier));
    let numbering: FxHashSet<_> = numbering.map(|tier| tier.name.clone()).collect();
    for (tier, parent) in tiers.iter_mut().zip(&document.parents) {
        tier.is_secondary = parent.as_ref().is_some_and(|own| !numbering.contains(own));
        // ELAN starts every file with an empty tier.
        tier.is_secondary |= tier.phrases.is_empty();
        if tier.phrases.iter().all(|phrase| phrase.start.is_some()) {
            let start = |phrase: &Phrase| phrase.start.unwrap_or_default();
            tier.phrases.sort_by(|a, b| start(a).total_cmp(&start(b)));
        }
    }
    read_prose_or_labels(choose(tiers, labeller.take_tier())?, labeller)
}

/// Whether a tier's annotations are empty, or all differ and end in a number.
fn holds_only_ids(tier: &Tier) -> bool {
    let mut seen = FxHashSet::default();
    let mut texts = tier.phrases.iter().map(|phrase| phrase.text.trim());
    texts.all(|text| {
        text.is_empty() || text.ends_with(|c: char| c.is_ascii_digit()) && seen.insert(text)
    })
}

impl Document {
    fn visit(&mut self, node: Node<'_>, line: usize) -> Result<()> {
        match node {
            Node::Open("HEADER", attributes) => {
                if let Some(units) = attributes.get("TIME_UNITS")?
                    && units != "milliseconds"
                {
                    let cause = format!("the times are in {}", quote(&units));
                    return Err(Error::new(cause, "save it again from ELAN"));
                }
            }
            Node::Open("TIME_SLOT", attributes) => {
                let time = attributes.get("TIME_VALUE")?;
                let time = time.as_deref().map(parse_seconds).transpose()?;
                let seconds = time.map(|time| time / MILLISECONDS_PER_SECOND);
                self.slots
                    .insert(required(&attributes, "TIME_SLOT_ID")?, seconds);
            }
            Node::Open("TIER", attributes) => {
                let mut tier = Tier::new(&required(&attributes, "TIER_ID")?, Vec::new());
                tier.speaker = attributes.get("PARTICIPANT")?.or(tier.speaker);
                self.parents.push(attributes.get("PARENT_REF")?);
                self.tiers.push(tier);
            }
            Node::Open("ALIGNABLE_ANNOTATION", attributes) => {
                let start = self.slot(&required(&attributes, "TIME_SLOT_REF1")?)?;
                let end = self.slot(&required(&attributes, "TIME_SLOT_REF2")?)?;
                self.add(&attributes, Timing::Own { start, end }, line)?;
            }
            Node::Open("REF_ANNOTATION", attributes) => {
                let parent = required(&attributes, "ANNOTATION_REF")?;
                self.add(&attributes, Timing::SameAs(parent), line)?;
            }
            Node::Open("ANNOTATION_VALUE", _) => self.is_in_value = true,
            Node::Close("ANNOTATION_VALUE") => self.is_in_value = false,
            Node::Text(text) if self.is_in_value => {
                let phrase = self
                    .tiers
                    .last_mut()
                    .and_then(|tier| tier.phrases.last_mut());
                phrase
                    .ok_or_else(|| damaged("a value is in no annotation"))?
                    .text += text;
            }
            _ => {}
        }
        Ok(())
    }

    fn slot(&self, id: &str) -> Result<Option<f64>> {
        let missing = || damaged(&format!("there is no time slot {}", quote(id)));
        self.slots.get(id).copied().ok_or_else(missing)
    }

    fn add(&mut self, attributes: &Attributes<'_>, timing: Timing, line: usize) -> Result<()> {
        let id = required(attributes, "ANNOTATION_ID")?;
        let tier = self
            .tiers
            .last_mut()
            .ok_or_else(|| damaged("an annotation is in no tier"))?;
        tier.phrases.push(Phrase {
            line,
            ..Phrase::default()
        });
        if self.timings.insert(id.clone(), timing).is_some() {
            return Err(damaged(&format!(
                "two annotations are called {}",
                quote(&id)
            )));
        }
        self.ids.push(id);
        Ok(())
    }

    fn set_times<'a>(&'a self, phrase: &mut Phrase, mut id: &'a str) -> Result<()> {
        for _ in 0..LONGEST_CHAIN {
            match self.timings.get(id) {
                Some(&Timing::Own { start, end }) => {
                    (phrase.start, phrase.end) = (start, end);
                    return Ok(());
                }
                Some(Timing::SameAs(parent)) => id = parent,
                None => break,
            }
        }
        Err(
            damaged("an annotation has no times, and refers to no annotation that has them")
                .at_line(phrase.line),
        )
    }
}

fn required(attributes: &Attributes<'_>, name: &str) -> Result<String> {
    attributes
        .get(name)?
        .ok_or_else(|| damaged(&format!("an element lacks its {name}")))
}

fn damaged(cause: &str) -> Error {
    Error::new(
        format!("the ELAN file is damaged: {cause}"),
        "save it again from ELAN",
    )
}
