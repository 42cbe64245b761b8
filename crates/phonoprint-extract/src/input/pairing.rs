//! Which utterance of one stream is which of another, for files that no manifest lists.
//!
//! An utterance goes by its key or, without one, by its file's name up to the first dot. The order
//! in which the files were given plays no part.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::reading::segment::{Body, Origin, Segment, have_several_keys};
use crate::{Input, Utterance};

/// Starts the id of an utterance that no manifest lists.
const UNLISTED: &str = "unlisted:";
/// The id of a stream's only file, if it has no keys.
const NAMELESS: &str = "unlisted";
/// Starts the id of an utterance that neither its key nor its file's name tells from another.
const UNCLEAR: &str = "unclear:";

/// Sets the pairing of each of one stream's files, given as its input and its segments.
pub(crate) fn set_pairings(files: &mut [(&Input, Vec<Segment>)]) {
    if files.iter().any(|(input, _)| input.listing.is_some()) {
        return;
    }
    let mut ids: Vec<Vec<String>> = Vec::new();
    for (input, segments) in &*files {
        let has_several_keys = have_several_keys(segments);
        let id = |segment: &Segment| match &segment.key {
            // The name in a lone lattice is often left over from the recogniser.
            Some(key) if has_several_keys || matches!(segment.body, Body::Tokens(_)) => {
                format!("{UNLISTED}{key}")
            }
            _ if files.len() == 1 => NAMELESS.to_owned(),
            _ => format!("{UNLISTED}{}", stem(input)),
        };
        ids.push(segments.iter().map(id).collect());
    }
    rename_repeats(&mut ids, |id, file| {
        format!("{id} in {}", stem(files[file].0))
    });
    rename_repeats(&mut ids, |id, file| format!("{UNCLEAR}{file}:{id}"));
    for ((_, segments), ids) in files.iter_mut().zip(ids) {
        for (segment, pairing) in segments.iter_mut().zip(ids) {
            let origin = Origin::clone(&segment.origin);
            segment.origin = Arc::new(Origin { pairing, ..origin });
        }
    }
}

/// Checks that two streams' utterances can be paired, and gives the problem if they cannot.
///
/// The result is whether each stream is one utterance, which pairs them whatever their ids. One
/// stream may lack some of the other's utterances, as when an alignment fails.
pub fn check_pairing(one: &[Utterance], other: &[Utterance]) -> Result<bool, String> {
    let [one, other] = [one, other].map(|own| BTreeSet::from_iter(own.iter().map(|own| &*own.id)));
    if one.len() == 1 && other.len() == 1 && (one.contains(NAMELESS) || other.contains(NAMELESS)) {
        return Ok(true);
    }
    if one.union(&other).any(|id| id.starts_with(UNCLEAR)) {
        return Err("two files of a stream have the same keys and name; rename one".into());
    }
    let unpaired = |own: &BTreeSet<&str>, other: &BTreeSet<&str>| {
        let mut ids = own.difference(other);
        ids.find_map(|id| id.strip_prefix(UNLISTED).map(str::to_owned))
    };
    match (unpaired(&one, &other), unpaired(&other, &one)) {
        (Some(first), Some(second)) => Err(format!(
            "one has the utterance {first:?} and the other {second:?}; give an utterance the same \
             key in both, or the same file name where there are no keys"
        )),
        _ => Ok(false),
    }
}

pub(crate) fn stem(input: &Input) -> String {
    let name = input.name();
    name.split('.').next().unwrap_or_default().to_owned()
}

/// Renames each id that occurs in more than one file, given the id and the file's position.
fn rename_repeats(ids: &mut [Vec<String>], rename: impl Fn(&str, usize) -> String) {
    let mut file_counts: HashMap<String, usize> = HashMap::new();
    for id in ids.iter().flat_map(BTreeSet::from_iter) {
        *file_counts.entry(id.clone()).or_default() += 1;
    }
    for (file, ids) in ids.iter_mut().enumerate() {
        for id in ids.iter_mut().filter(|id| file_counts[*id] > 1) {
            *id = rename(id, file);
        }
    }
}
