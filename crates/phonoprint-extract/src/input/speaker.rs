//! Keeping one speaker's segments, by the label that their file gives the speaker.

use std::path::Path;

use phonoprint_corpus::{Argument, same_speaker};

use crate::reading::segment::{Body, Segment};
use crate::{Error, Result};

/// How messages show speech that a file attributes to nobody.
const UNNAMED: &str = "(no name)";

/// Keeps the segments of the speaker `label`. Where no speakers are named, channels stand for them.
pub(crate) fn keep_speaker(segments: &mut Vec<&Segment>, label: &str, path: &Path) -> Result<()> {
    let has_speakers = segments.iter().any(|segment| segment.speaker.is_some());
    let name_of = |segment: &Segment| match has_speakers {
        true => segment.speaker.clone(),
        false => segment.channel.clone(),
    };
    let names = distinct(segments.iter().filter_map(|segment| name_of(segment)));
    let mut matching = names.clone();
    matching.retain(|name| same_speaker(name, label));
    if matching.len() > 1 {
        let problem = format!("spells one speaker in several ways, {matching:?}; use one spelling");
        return Err(Error::bad_file(path, problem));
    }
    if names.is_empty() {
        return Err(names_no_speakers(path, label));
    }
    let Some(name) = matching.pop() else {
        let problem = format!("has no speaker {label:?}; choose one of {names:?}");
        return Err(Error::bad_file(path, problem).cured_by(Argument::SpeakerLabel));
    };
    let unnamed = segments.iter().filter(|segment| name_of(segment).is_none());
    if let count @ 1.. = unnamed.count() {
        let path = path.display();
        tracing::warn!("{path}: utterances that name no speaker are left out: {count}");
    }
    segments.retain(|segment| name_of(segment).as_ref() == Some(&name));
    Ok(())
}

/// The error for a speaker's label on a file that has none.
pub(crate) fn names_no_speakers(path: &Path, label: &str) -> Error {
    let problem = format!(
        "names no speakers, so {label:?} cannot be chosen; choose by channel or by times, or give \
         a file of that speaker alone and no label"
    );
    Error::bad_file(path, problem)
}

/// Refuses segments in which more than one speaker says something.
pub(crate) fn refuse_several_speakers(segments: &[Segment], path: &Path) -> Result<()> {
    let is_silent = |own: &&Segment| matches!(&own.body, Body::Tokens(tokens) if tokens.is_empty());
    let spoken = segments.iter().filter(|segment| !is_silent(segment));
    let names = distinct(spoken.map(|segment| segment.speaker.as_deref().unwrap_or(UNNAMED)));
    if names.len() < 2 {
        return Ok(());
    }
    let problem = format!(
        "holds the speakers {names:?}; choose one (a manifest does so in a `speaker_label` column)"
    );
    Err(Error::bad_file(path, problem).cured_by(Argument::SpeakerLabel))
}

/// The names in order, once each.
pub(crate) fn distinct<T: Ord>(names: impl Iterator<Item = T>) -> Vec<T> {
    let mut names: Vec<T> = names.collect();
    names.sort_unstable();
    names.dedup();
    names
}
