//! Splitting the background's speakers again, to get labelled trials without touching evaluated ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;

/// The number of parts into which a background's speakers are split, so that each part can be held out in turn.
const PARTS: usize = 3;
/// Speakers join a held-out part until it has this many sides, which bounds the number of trials.
const MAX_HELD_OUT: usize = 600;
/// Roughly the greatest number of a background's sides that are used in the trials of a calibration.
pub const MOST_TRIED_SIDES: usize = PARTS * MAX_HELD_OUT;

/// Some of the background's speakers, and the rest.
pub(crate) struct Split {
    pub held_out: Vec<Side>,
    pub rest: Vec<Side>,
}

/// Deals the speakers into up to three parts, and holds out each part in turn.
///
/// A group is spread over as many parts as can each get two of its speakers, so that every part
/// that has one of them also has an impostor for them.
pub(crate) fn splits(background: &[Side]) -> Result<Vec<Split>> {
    let mut side_counts: HashMap<&str, usize> = HashMap::new();
    let mut groups: BTreeMap<Option<&str>, Vec<&str>> = BTreeMap::new();
    for side in background {
        let count = side_counts.entry(&side.speaker).or_default();
        if *count == 0 {
            groups
                .entry(side.group.as_deref())
                .or_default()
                .push(&side.speaker);
        }
        *count += 1;
    }
    let all_speakers = side_counts.len();
    let parts = (all_speakers / 2).min(PARTS);
    if parts < 2 {
        return Err(Error::system(format!(
            "a background of {all_speakers} speakers cannot be split into training and test speakers; it needs at \
             least 4, so add speakers"
        )));
    }

    let mut part_of: HashMap<&str, usize> = HashMap::new();
    let mut sizes = vec![0; parts];
    for speakers in groups.values_mut() {
        // Those with most sides are spread first, since only they give trials of every size.
        speakers.sort_by_key(|speaker| Reverse(side_counts[speaker]));
        let parts_used = (speakers.len() / 2).clamp(1, parts);
        let smallest = (0..parts).min_by_key(|&part| sizes[part]).unwrap_or(0);
        let allowance = MAX_HELD_OUT * speakers.len() / all_speakers;
        let mut from_group = vec![0; parts];
        for (index, speaker) in speakers.iter().enumerate() {
            let part = (smallest + index % parts_used) % parts;
            if from_group[part] < allowance || index < 2 * parts {
                from_group[part] += side_counts[speaker];
                sizes[part] += side_counts[speaker];
                part_of.insert(speaker, part);
            }
        }
    }

    let mut splits = Vec::new();
    for part in 0..parts {
        let is_held_out = |side: &Side| part_of.get(side.speaker.as_str()) == Some(&part);
        let (held_out, rest): (Vec<_>, Vec<_>) = background.iter().cloned().partition(is_held_out);
        if !held_out.is_empty() && !rest.is_empty() {
            splits.push(Split { held_out, rest });
        }
    }
    Ok(splits)
}

/// All the items, or else `most` of them at even steps.
pub fn thinned<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    let count = items.len().min(most);
    (0..count).map(move |index| &items[index * items.len() / count])
}

/// Each key as an integer, counted in order of first appearance.
pub(crate) fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}
