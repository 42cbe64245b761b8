//! Finding sides that hold the same material as an earlier one.

use std::collections::HashMap;

use phonoprint_corpus::Identity;

use crate::extraction::side_job::Findings;
use crate::{ContentHashes, Error, Result, list_some};

/// Two sides that share material in one stream.
#[derive(Debug, Clone)]
pub struct Repeat {
    /// The side that comes first.
    pub earlier: Identity,
    /// The side that repeats some of it.
    pub later: Identity,
    /// The stream's name.
    pub stream: String,
    /// Whether they are only the same words, without times or audio.
    is_plain_text: bool,
}

/// The repeats among some sides, in all their streams.
#[derive(Debug, Clone, Default)]
pub struct Repeats {
    found: Vec<Repeat>,
    /// Whether some stream has more than plain text to tell sides apart by.
    has_more_than_text: bool,
}

/// Which side first had each hash of one stream.
#[derive(Default)]
pub(crate) struct FirstOwners {
    content: HashMap<u64, usize>,
    phrases: HashMap<u64, usize>,
    seconds: HashMap<u64, usize>,
    sides: Vec<Identity>,
}

impl Repeats {
    /// All of them, in the order of the later side within each stream.
    pub fn all(&self) -> &[Repeat] {
        &self.found
    }

    /// Fails if two speakers share material, as they do where a fold was copied, unless `corpus`
    /// allows that.
    ///
    /// People who read one prompt have the same words. So plain text counts only where no other
    /// stream can tell whether the speech is the same.
    pub fn refuse_across_speakers(&self, is_allowed: bool) -> Result<()> {
        let mut problems = Vec::new();
        for Repeat {
            earlier,
            later,
            stream,
            is_plain_text,
        } in &self.found
        {
            if earlier.speaker != later.speaker && !(*is_plain_text && self.has_more_than_text) {
                problems.push(format!(
                    "side {:?} of {:?} repeats side {:?} of {:?} in stream {stream:?}",
                    later.id, later.speaker, earlier.id, earlier.speaker
                ));
            }
        }
        if problems.is_empty() || is_allowed {
            return Ok(());
        }
        let message = format!(
            "the same material is listed under two speakers, which would falsify the results; \
             remove the copies, or correct the manifest:{}",
            list_some(&problems)
        );
        Err(Error::config(message))
    }

    /// Compares one more side's material in `stream` with that of the sides before it.
    pub(crate) fn add(
        &mut self,
        stream: &str,
        side: &Identity,
        findings: &Findings,
        owners: &mut FirstOwners,
    ) {
        if owners.sides.last() != Some(side) {
            owners.sides.push(side.clone());
        }
        self.has_more_than_text |= findings.has_more_than_text;
        let position = owners.sides.len() - 1;
        let hashes = &findings.hashes;
        let mut earlier = Vec::new();
        earlier.extend(claim(&mut owners.content, hashes.unique(), position).into_keys());
        for (owner, shared) in claim(&mut owners.phrases, hashes.phrases(), position) {
            earlier.extend(
                ContentHashes::are_enough_phrases(shared, hashes.phrases().len()).then_some(owner),
            );
        }
        // Two speakers' turns in one recording overlap a little.
        let seconds = findings.seconds.unique();
        for (owner, shared) in claim(&mut owners.seconds, seconds, position) {
            earlier.extend((2 * shared > seconds.len()).then_some(owner));
        }
        earlier.sort_unstable();
        earlier.dedup();
        self.found.extend(earlier.into_iter().map(|owner| Repeat {
            earlier: owners.sides[owner].clone(),
            later: side.clone(),
            stream: stream.into(),
            is_plain_text: !findings.has_more_than_text,
        }));
    }
}

/// Gives the unowned `hashes` to the side at `position`, and counts the rest by their owners.
fn claim(
    owners: &mut HashMap<u64, usize>,
    hashes: &[u64],
    position: usize,
) -> HashMap<usize, usize> {
    let mut shared = HashMap::new();
    for &hash in hashes {
        let owner = *owners.entry(hash).or_insert(position);
        if owner != position {
            *shared.entry(owner).or_default() += 1;
        }
    }
    shared
}
