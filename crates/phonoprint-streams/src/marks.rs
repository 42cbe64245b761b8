//! Recognising material that has been seen before, whatever its file is now called or packed as.

use phonoprint_cache::Digest;
use serde::{Deserialize, Serialize};

use crate::segment::{Body, Segment};

/// Shorter lines, such as "it was nice talking to you", recur by chance.
const LONG_LINE: usize = 12;
/// This many long lines in common are no chance.
const SHARED_LINES: usize = 3;
/// Timed tokens and links, below which two utterances could be alike by chance.
const DISTINCTIVE: usize = 8;

/// Hashes of the parsed content of some material, from which the content cannot be recovered.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    /// Of lattices, timed strings, samples, vectors and whole texts. Sorted.
    unique: Vec<u64>,
    /// Of long lines without times. Sorted.
    lines: Vec<u64>,
}

impl Marks {
    pub(crate) fn of(segments: &[Segment]) -> Self {
        let mut marks = Self::default();
        for file in segments.chunk_by(|a, b| a.path == b.path) {
            let (mut text, mut words) = (Digest::of("text"), 0);
            for segment in file {
                let (mark, size) = mark(&segment.body);
                match &segment.body {
                    Body::Tokens(tokens) if tokens.iter().all(|token| token.start.is_none()) => {
                        (text, words) = (text.and(mark.as_bytes()), words + size);
                        marks.lines.extend((size >= LONG_LINE).then(|| mark.short()));
                    }
                    _ => marks.unique.extend((size >= DISTINCTIVE).then(|| mark.short())),
                }
            }
            marks.unique.extend((words >= LONG_LINE).then(|| text.short()));
        }
        Self::union([&marks])
    }

    /// The marks of all the material together.
    pub fn union<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut union = Self::default();
        for marks in all {
            union.unique.extend(&marks.unique);
            union.lines.extend(&marks.lines);
        }
        for hashes in [&mut union.unique, &mut union.lines] {
            hashes.sort_unstable();
            hashes.dedup();
        }
        union
    }

    /// Whether any of this material is among `known`.
    pub fn is_among(&self, known: &Self) -> bool {
        let shared =
            |own: &[u64], known: &[u64]| own.iter().filter(|hash| known.binary_search(hash).is_ok()).count();
        let lines = shared(&self.lines, &known.lines);
        shared(&self.unique, &known.unique) > 0 || lines >= SHARED_LINES || 2 * lines > self.lines.len()
    }
}

/// A digest that does not depend on the order of a lattice's lines or on a shift in time, and the
/// number of items behind it. Stores keep these, so what is hashed must not change.
fn mark(body: &Body) -> (Digest, usize) {
    let floats =
        |values: &[f32]| Digest::of(values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
    match body {
        Body::Lattice(lattice) => {
            let scramble =
                |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
            let scores = lattice.links().iter().map(|link| (link.acoustic + link.language) as f32);
            let (sum, scored) =
                scores.filter(|&score| score != 0.0).fold((0_u64, 0), |(sum, count), score| {
                    (sum.wrapping_add(scramble(scramble(score.to_bits().into()))), count + 1)
                });
            if scored >= DISTINCTIVE {
                return (Digest::of(sum.to_le_bytes()), scored);
            }
            let words: Vec<&str> = lattice.links().iter().map(|link| lattice.word(link)).collect();
            (Digest::of(words.join(" ")).and(sum.to_le_bytes()), words.len())
        }
        Body::Tokens(tokens) => {
            let mut bytes = Vec::new();
            for token in tokens.iter() {
                let frames = token
                    .end
                    .zip(token.start)
                    .map_or(0, |(end, start)| ((end - start) * 100.0 + 0.49) as u32);
                bytes.extend(token.label.bytes().chain([0]).chain(frames.to_le_bytes()));
            }
            (Digest::of(bytes), tokens.len())
        }
        Body::Posteriors(posteriors) => (floats(&posteriors.log_probs), posteriors.log_probs.len()),
        Body::Vector(vector) => {
            let columns: Vec<u8> = vector.columns.iter().flat_map(|column| column.to_le_bytes()).collect();
            (floats(&vector.values).and(columns), DISTINCTIVE)
        }
        Body::Speech(samples, _) => {
            (floats(samples), samples.iter().filter(|&&sample| sample != 0.0).count())
        }
    }
}
