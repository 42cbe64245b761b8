//! Recognising material that has been seen before, whatever its file is now called or packed as.
//!
//! Stores keep these hashes, so what is hashed must not change.

use htk_lattice::Lattice;
use phonoprint_audio::{Channel, Clip};
use phonoprint_corpus::{Span, Token};
use serde::{Deserialize, Serialize};

use crate::reading::segment::{Body, Segment};
use crate::{Digest, Result};

/// Fewer links, samples or timed tokens than this could be alike by chance.
const DISTINCTIVE: usize = 12;
/// The length of a phrase in bytes: about thirteen words, or two dozen phones.
const PHRASE_BYTES: usize = 64;
/// One run of tokens in this many is kept, chosen by its hash so that any copy keeps the same ones.
const KEPT_ONE_IN: u64 = 4;
/// Two texts share material if they have this many kept phrases in common, and those are also one
/// in [`SHARED_ONE_IN`] of the new text's.
const SHARED_PHRASES: usize = 8;
const SHARED_ONE_IN: usize = 20;
/// Two speakers talk at once for up to one second in this many.
const OVERLAP_ONE_IN: usize = 5;

/// Hashes of the parsed content of some material. Stores hold this in its serialised form.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ContentHashes {
    /// The sorted hashes of what does not recur by chance: lattices, runs of timed tokens, audio,
    /// vectors and whole texts.
    unique: Vec<u64>,
    /// The sorted hashes of phrases without times.
    phrases: Vec<u64>,
}

impl ContentHashes {
    /// The record of these [unique](Self::unique) hashes and [phrases](Self::phrases), in any order.
    pub fn new(unique: Vec<u64>, phrases: Vec<u64>) -> Self {
        Self { unique, phrases }.sorted()
    }

    /// The hashes of all the material together.
    pub fn union<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut union = Self::default();
        for hashes in all {
            union.unique.extend(&hashes.unique);
            union.phrases.extend(&hashes.phrases);
        }
        union.sorted()
    }

    /// Whether any of this material is among `known`.
    pub fn is_among(&self, known: &Self) -> bool {
        count_shared(&self.unique, &known.unique) > 0 || self.shares_phrases(known)
    }

    /// Whether this and `other` share more than two speakers' turns in one recording would.
    pub fn is_largely_among(&self, other: &Self) -> bool {
        let fewest = self.unique.len().min(other.unique.len());
        count_shared(&self.unique, &other.unique) * OVERLAP_ONE_IN > fewest
            || self.shares_phrases(other)
    }

    /// Whether this and `other` have any hash in common, even by chance.
    pub fn touches(&self, other: &Self) -> bool {
        count_shared(&self.unique, &other.unique) + count_shared(&self.phrases, &other.phrases) > 0
    }

    /// The sorted hashes of what does not recur by chance.
    pub fn unique(&self) -> &[u64] {
        &self.unique
    }

    /// The sorted hashes of phrases without times.
    pub fn phrases(&self) -> &[u64] {
        &self.phrases
    }

    /// Whether it is no chance that `shared` of a text's `all` kept phrases are known.
    pub(crate) fn are_enough_phrases(shared: usize, all: usize) -> bool {
        shared >= SHARED_PHRASES.max(all / SHARED_ONE_IN) || 2 * shared > all
    }

    /// The hash of material that is known only by its digest.
    pub(crate) fn of_digest(digest: Digest) -> Self {
        Self {
            unique: vec![digest.short()],
            phrases: Vec::new(),
        }
    }

    fn shares_phrases(&self, known: &Self) -> bool {
        Self::are_enough_phrases(
            count_shared(&self.phrases, &known.phrases),
            self.phrases.len(),
        )
    }

    /// The hashes of one side's segments in one stream.
    pub(crate) fn of(segments: &[Segment]) -> Result<Self> {
        let mut hashes = Self::default();
        for file in segments.chunk_by(|a, b| a.origin.path == b.origin.path) {
            let mut tokens: Vec<&Token> = Vec::new();
            for segment in file {
                if let Body::Tokens(own) = &segment.body {
                    tokens.extend(own.iter());
                }
                hashes
                    .unique
                    .extend(body_digest(&segment.body)?.map(|digest| digest.short()));
            }
            hashes.add_tokens(&tokens);
        }
        Ok(hashes.sorted())
    }

    /// A hash for each whole second that `clip` takes from the file with the digest `file`, so that
    /// any other cut of it is known. No span reaches past `length`.
    pub(crate) fn of_recording(file: Digest, clip: &Clip, length: f64) -> Self {
        let channels = match clip.channel {
            Channel::Unspecified => 0..1,
            Channel::Index(index) => index..index + 1,
            Channel::Mix => 0..2,
        };
        let whole = [Span {
            start: 0.0,
            end: length,
        }];
        let mut hashes = Self::default();
        for span in clip.spans.as_deref().unwrap_or(&whole) {
            for second in span.start.ceil() as u64..span.end.min(length) as u64 {
                for channel in channels.clone() {
                    hashes
                        .unique
                        .push(file.and(format!("{channel} {second}")).short());
                }
            }
        }
        hashes.sorted()
    }

    fn sorted(mut self) -> Self {
        for hashes in [&mut self.unique, &mut self.phrases] {
            // A union is made of sorted runs, which the stable sort only has to merge.
            hashes.sort();
            hashes.dedup();
        }
        self
    }

    /// Runs of tokens ignore where lines and utterances break, and when a token starts.
    fn add_tokens(&mut self, tokens: &[&Token]) {
        let mut bytes = Vec::new();
        let mut starts = vec![0];
        for token in tokens {
            bytes.extend(token.label.bytes().chain([0]));
            if let Some(seconds) = duration(token) {
                // Just under a half, so that a duration of 2.5 frames rounds alike in every copy.
                bytes.extend(((seconds * 100.0 + 0.49) as u32).to_le_bytes());
            }
            starts.push(bytes.len());
        }
        if tokens.len() >= DISTINCTIVE {
            self.unique.push(Digest::of(&bytes).short());
        }
        let kept =
            |run: &[u8]| Some(Digest::of(run).short()).filter(|hash| hash % KEPT_ONE_IN == 0);
        for (first, &start) in starts.iter().enumerate() {
            if tokens
                .get(first..first + DISTINCTIVE)
                .is_some_and(have_telling_times)
            {
                self.unique
                    .extend(kept(&bytes[start..starts[first + DISTINCTIVE]]));
            } else if let Some(phrase) = bytes.get(start..start + PHRASE_BYTES) {
                self.phrases.extend(kept(phrase));
            }
        }
    }
}

fn count_shared(own: &[u64], known: &[u64]) -> usize {
    own.iter()
        .filter(|hash| known.binary_search(hash).is_ok())
        .count()
}

fn duration(token: &Token) -> Option<f64> {
    token.span().map(|span| span.end - span.start)
}

/// Tokens that are only timed together, or evenly, have durations that say nothing.
fn have_telling_times(run: &[&Token]) -> bool {
    let milliseconds = |token| duration(token).map(|seconds| (seconds * 1000.0).round());
    let changes = run
        .windows(2)
        .filter(|pair| milliseconds(pair[0]) != milliseconds(pair[1]));
    changes.count() > DISTINCTIVE / 2
}

/// The digest of anything but tokens, unless there is too little of it to be distinctive.
fn body_digest(body: &Body) -> Result<Option<Digest>> {
    let of_floats = |values: &[f32]| {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        Digest::of(bytes.collect::<Vec<u8>>())
    };
    Ok(match body {
        Body::Tokens(_) => None,
        Body::Lattice(lattice) => lattice_digest(lattice),
        Body::Posteriors(posteriors) => Some(of_floats(&posteriors.log_probs)),
        Body::Likelihoods { frames, .. } if *frames < DISTINCTIVE => None,
        Body::Likelihoods { heard, .. } => Some(Digest::of(heard.get()?.likelihoods.as_bytes())),
        Body::Vector(vector) => {
            let columns = vector
                .columns
                .iter()
                .flat_map(|column| column.to_le_bytes());
            Some(of_floats(&vector.values).and(columns.collect::<Vec<u8>>()))
        }
        Body::Speech { samples, .. } => {
            let samples = samples.get()?;
            let mut sounding = samples.iter().filter(|&&sample| sample != 0.0);
            sounding.nth(DISTINCTIVE).map(|_| of_floats(&samples))
        }
    })
}

/// The digest of a lattice's scores, in any order, or of its words if it has too few scores.
fn lattice_digest(lattice: &Lattice) -> Option<Digest> {
    let mut sum = 0_u64;
    let mut scored_links = 0;
    for link in lattice.links() {
        let score = (link.acoustic + link.language) as f32;
        if score != 0.0 {
            sum = sum.wrapping_add(scramble(scramble(score.to_bits().into())));
            scored_links += 1;
        }
    }
    if scored_links >= DISTINCTIVE {
        return Some(Digest::of(sum.to_le_bytes()));
    }
    let words: Vec<&str> = lattice
        .links()
        .iter()
        .map(|link| lattice.word(link))
        .collect();
    (words.len() >= DISTINCTIVE).then(|| Digest::of(words.join(" ")).and(sum.to_le_bytes()))
}

/// Spreads each bit over the whole word. The factor is 2⁶⁴ over the golden ratio.
fn scramble(bits: u64) -> u64 {
    let mixed = (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed.rotate_left(29)
}
