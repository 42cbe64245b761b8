//! Choosing one of a file's tiers, by its name, its number or its speaker.

use super::stretch::Phrase;
use super::token::{check_name, same_speaker};
use crate::error::{quote, quote_all};
use crate::{Argument, Error, Result};

/// One layer of annotation.
pub(crate) struct Tier {
    pub name: String,
    /// Whose it is, if the file says so.
    pub speaker: Option<String>,
    /// Points, and notes on another tier, are read only when they are asked for or alone.
    pub is_secondary: bool,
    pub phrases: Vec<Phrase>,
}

/// What the caller said of the tier to read.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TierChoice<'a> {
    pub name: Option<&'a str>,
    pub speaker: Option<&'a str>,
}

impl Tier {
    /// The Montreal Forced Aligner names a tier `speaker - words`.
    pub fn new(name: &str, phrases: Vec<Phrase>) -> Self {
        Self {
            name: name.to_owned(),
            speaker: name
                .rsplit_once(" - ")
                .map(|(speaker, _)| speaker.to_owned()),
            is_secondary: false,
            phrases,
        }
    }

    /// Whether the tier is this speaker's, or is named after them.
    pub fn is_of(&self, label: &str) -> bool {
        let mut names = self.speaker.iter().chain([&self.name]);
        names.any(|name| same_speaker(name, label))
    }

    /// How well the tier answers to a name, the best first: exactly, in any case, or as its ending.
    fn rank(&self, wanted: Option<&str>) -> Option<u8> {
        let Some(wanted) = wanted else {
            return Some(u8::from(self.is_secondary));
        };
        let (own, lower) = (self.name.trim().to_lowercase(), wanted.to_lowercase());
        let matches = [
            self.name == wanted,
            own == lower,
            own.ends_with(&format!(" - {lower}")),
        ];
        (0..)
            .zip(matches)
            .find_map(|(rank, is_match)| is_match.then_some(rank))
    }
}

/// The positions of the tiers that answer best to a name or, failing that, to a number from 1.
pub(crate) fn candidates(tiers: &[Tier], wanted: Option<&str>) -> Vec<usize> {
    let Some(best) = tiers.iter().filter_map(|tier| tier.rank(wanted)).min() else {
        let index = wanted.and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        return Vec::from_iter(index.filter(|index| *index < tiers.len()));
    };
    Vec::from_iter((0..tiers.len()).filter(|&index| tiers[index].rank(wanted) == Some(best)))
}

/// The phrases of the one tier that fits the choice, with their speaker where it is known.
pub(crate) fn choose(mut tiers: Vec<Tier>, choice: TierChoice<'_>) -> Result<Vec<Phrase>> {
    let index = position(&tiers, choice)?;
    let mut tier = tiers.swap_remove(index);
    let label = choice.speaker.filter(|label| tier.is_of(label));
    let speaker = label.map(str::to_owned).or(tier.speaker);
    check_name(speaker.as_deref())?;
    for phrase in tier.phrases.iter_mut().filter(|own| own.speaker.is_none()) {
        phrase.speaker.clone_from(&speaker);
    }
    Ok(tier.phrases)
}

/// The position of the one tier that fits the choice.
pub(crate) fn position(tiers: &[Tier], choice: TierChoice<'_>) -> Result<usize> {
    if tiers.is_empty() {
        let remedy = "annotate it, or give another file";
        return Err(Error::new("the file has no tiers", remedy));
    }
    let mut found = candidates(tiers, choice.name);
    let speaker_of = |&index: &usize| tiers[index].speaker.as_ref();
    if let Some(label) = choice.speaker.filter(|_| found.len() > 1) {
        let names = found
            .iter()
            .map(|index| speaker_of(index).unwrap_or(&tiers[*index].name));
        let remedy = format!("choose one of {}", quote_all(names));
        found.retain(|&index| tiers[index].is_of(label));
        if found.is_empty() {
            let cause = format!("the file has no tier of the speaker {}", quote(label));
            return Err(Error::new(cause, remedy).cured_by(Argument::SpeakerLabel));
        }
    }
    let cause = match (&found[..], choice.name) {
        (&[only], _) => return Ok(only),
        (_, None) => "the file has several tiers".to_owned(),
        ([], Some(wanted)) => format!("the file has no tier {}", quote(wanted)),
        (_, Some(wanted)) => format!("several tiers match {}", quote(wanted)),
    };
    let names = quote_all(tiers.iter().map(|tier| &tier.name));
    let remedy = format!("choose a tier by its speaker, its name or its number from 1: {names}");
    let are_of_two_speakers = matches!(&found[..], [one, other, ..]
        if speaker_of(one).is_some() && speaker_of(one) != speaker_of(other));
    let argument = if are_of_two_speakers {
        Argument::SpeakerLabel
    } else {
        Argument::Tier
    };
    Err(Error::new(cause, remedy).cured_by(argument))
}
