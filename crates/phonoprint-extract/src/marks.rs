//! Recognising material that has been seen before, whatever its file is now called or packed as.
//!
//! Stores keep these hashes, so what is hashed must not change.

use htk_lattice::Lattice;
use phonoprint_audio::{Channel, Span};
use phonoprint_cache::Digest;
use phonoprint_corpus::Token;
use serde::{Deserialize, Serialize};

use crate::segment::{Body, Segment};

/// Fewer links, samples or timed tokens than this could be alike by chance.
const DISTINCTIVE: usize = 12;
/// The length of a phrase in bytes: about thirteen words, or two dozen phones.
const PHRASE_BYTES: usize = 64;
/// One run of tokens in this many is kept, chosen by its hash so that any copy keeps the same ones.
const KEPT_ONE_IN: u64 = 4;
/// This many phrases in common, if they are also a twentieth of the material, are no chance.
const SHARED_PHRASES: usize = 8;

/// Hashes of the parsed content of some material.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    /// Of what does not recur by chance: lattices, runs of timed tokens, audio, vectors, whole texts. Sorted.
    unique: Vec<u64>,
    /// Of phrases without times. Sorted.
    phrases: Vec<u64>,
}

impl Marks {
    pub(crate) fn of(segments: &[Segment]) -> Self {
        let floats = |values: &[f32]| {
            Digest::of(
                values
                    .iter()
                    .flat_map(|value| value.to_le_bytes())
                    .collect::<Vec<u8>>(),
            )
        };
        let mut marks = Self::default();
        for file in segments.chunk_by(|a, b| a.path == b.path) {
            let mut tokens: Vec<&Token> = Vec::new();
            for segment in file {
                let mark = match &segment.body {
                    Body::Tokens(own) => {
                        tokens.extend(own.iter());
                        None
                    }
                    Body::Lattice(lattice) => lattice_mark(lattice),
                    Body::Posteriors(posteriors) => Some(floats(&posteriors.log_probs)),
                    Body::Vector(vector) => Some(
                        floats(&vector.values).and(
                            vector
                                .columns
                                .iter()
                                .flat_map(|column| column.to_le_bytes())
                                .collect::<Vec<u8>>(),
                        ),
                    ),
                    Body::Speech(samples, _) => samples
                        .iter()
                        .filter(|&&sample| sample != 0.0)
                        .nth(DISTINCTIVE)
                        .map(|_| floats(samples)),
                };
                marks.unique.extend(mark.map(|mark| mark.short()));
            }
            marks.add_tokens(&tokens);
        }
        Self::union([&marks])
    }

    /// Each whole second taken from a recording's file, so that any other cut of it is known. No span
    /// reaches past `length`.
    pub(crate) fn of_recording(
        file: Digest,
        channel: Channel,
        spans: Option<&[Span]>,
        length: f64,
    ) -> Self {
        let channels = match channel {
            Channel::Unspecified => 0..1,
            Channel::Index(index) => index..index + 1,
            Channel::Mix => 0..2,
        };
        let mut unique = Vec::new();
        for span in spans.unwrap_or(&[Span {
            start: 0.0,
            end: None,
        }]) {
            for second in span.start.ceil() as u64..span.end.unwrap_or(length).min(length) as u64 {
                unique.extend(
                    channels
                        .clone()
                        .map(|channel| file.and(format!("{channel} {second}")).short()),
                );
            }
        }
        Self::union([&Self {
            unique,
            phrases: Vec::new(),
        }])
    }

    /// Runs ignore where lines and utterances break, and when a token starts.
    fn add_tokens(&mut self, tokens: &[&Token]) {
        let (mut bytes, mut starts) = (Vec::new(), vec![0]);
        for token in tokens {
            bytes.extend(token.label.bytes().chain([0]));
            let frames = token
                .end
                .zip(token.start)
                .map(|(end, start)| ((end - start) * 100.0 + 0.49) as u32);
            bytes.extend(frames.into_iter().flat_map(u32::to_le_bytes));
            starts.push(bytes.len());
        }
        if tokens.len() >= DISTINCTIVE {
            self.unique.push(Digest::of(&bytes).short());
        }
        let length = |token: &Token| {
            token
                .end
                .zip(token.start)
                .map(|(end, start)| ((end - start) * 1000.0).round())
        };
        for (first, &start) in starts.iter().enumerate() {
            // Tokens that are only timed together, or evenly, have durations that say nothing.
            let timed = tokens.get(first..first + DISTINCTIVE).filter(|run| {
                run.windows(2)
                    .filter(|pair| length(pair[0]) != length(pair[1]))
                    .count()
                    > DISTINCTIVE / 2
            });
            let (run, kept) = match timed {
                Some(_) => (
                    bytes.get(start..starts[first + DISTINCTIVE]),
                    &mut self.unique,
                ),
                None => (bytes.get(start..start + PHRASE_BYTES), &mut self.phrases),
            };
            kept.extend(
                run.map(|run| Digest::of(run).short())
                    .filter(|hash| hash % KEPT_ONE_IN == 0),
            );
        }
    }

    /// The marks of all the material together.
    pub fn union<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut union = Self::default();
        for marks in all {
            union.unique.extend(&marks.unique);
            union.phrases.extend(&marks.phrases);
        }
        for hashes in [&mut union.unique, &mut union.phrases] {
            hashes.sort();
            hashes.dedup();
        }
        union
    }

    /// Whether any of this material is among `known`.
    pub fn is_among(&self, known: &Self) -> bool {
        let shared = |own: &[u64], known: &[u64]| {
            own.iter()
                .filter(|hash| known.binary_search(hash).is_ok())
                .count()
        };
        let (phrases, all) = (shared(&self.phrases, &known.phrases), self.phrases.len());
        shared(&self.unique, &known.unique) > 0
            || phrases >= SHARED_PHRASES.max(all / 20)
            || 2 * phrases > all
    }
}

/// By its scores, in any order; by its words if it has too few.
fn lattice_mark(lattice: &Lattice) -> Option<Digest> {
    let scramble = |bits: u64| {
        (bits ^ (bits >> 31))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    };
    let scores = lattice
        .links()
        .iter()
        .map(|link| (link.acoustic + link.language) as f32)
        .filter(|&score| score != 0.0);
    let sum = scores.clone().fold(0_u64, |sum, score| {
        sum.wrapping_add(scramble(scramble(score.to_bits().into())))
    });
    if scores.take(DISTINCTIVE).count() == DISTINCTIVE {
        return Some(Digest::of(sum.to_le_bytes()));
    }
    let words: Vec<&str> = lattice
        .links()
        .iter()
        .map(|link| lattice.word(link))
        .collect();
    (words.len() >= DISTINCTIVE).then(|| Digest::of(words.join(" ")).and(sum.to_le_bytes()))
}
