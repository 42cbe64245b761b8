//! The pieces that a side's material is read into.

use std::path::PathBuf;
use std::sync::Arc;

use htk_lattice::Lattice;
use phonoprint_corpus::Token;
use phonoprint_tokenizers::Posteriors;

use crate::SparseVector;

/// Something that n-grams do not cross: a lattice, a line of text, a piece of audio.
#[derive(Clone)]
pub(crate) struct Segment {
    pub body: Body,
    /// The name that its file gives it, if any.
    pub key: Option<String>,
    /// The channel that its file puts it on, if any.
    pub channel: Option<String>,
    /// The speaker that its file names, if any.
    pub speaker: Option<String>,
    /// Added to its times to give times in the file.
    pub offset: f64,
    /// Whose it is. Readers leave this empty, and the stream fills it in.
    pub origin: Arc<Origin>,
}

#[derive(Clone)]
pub(crate) enum Body {
    Lattice(Arc<Lattice>),
    Tokens(Arc<[Token]>),
    Posteriors(Arc<Posteriors>),
    Vector(Arc<SparseVector>),
    Speech {
        /// At 16 kHz.
        samples: Arc<[f32]>,
        phones: Option<Arc<[Token]>>,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The file, for messages.
    pub path: PathBuf,
    /// The utterance, as shown to users.
    pub utterance: String,
    /// What pairs it with the same utterance in another stream.
    pub pairing: String,
}

impl Segment {
    pub fn new(body: Body) -> Self {
        Self {
            body,
            key: None,
            channel: None,
            speaker: None,
            offset: 0.0,
            origin: Arc::default(),
        }
    }

    /// The same place in the file, with other tokens.
    pub fn with_tokens(&self, tokens: impl Into<Arc<[Token]>>) -> Self {
        Self {
            body: Body::Tokens(tokens.into()),
            ..self.clone()
        }
    }
}

/// Whether the segments have more than one key among them.
pub(crate) fn have_several_keys(segments: &[Segment]) -> bool {
    segments.iter().any(|other| other.key != segments[0].key)
}

/// The segments in `parts` runs of about equal length, or nothing if there are too few. A lone
/// token string is cut. Vectors cannot be shortened.
pub(crate) fn split_evenly(segments: &[Segment], parts: usize) -> Vec<Vec<Segment>> {
    match segments.first().map(|first| &first.body) {
        Some(Body::Vector(_)) => Vec::new(),
        Some(Body::Tokens(tokens)) if segments.len() == 1 => runs(tokens, parts)
            .map(|run| vec![segments[0].with_tokens(run)])
            .collect(),
        _ => runs(segments, parts).map(<[Segment]>::to_vec).collect(),
    }
}

fn runs<T>(items: &[T], parts: usize) -> impl Iterator<Item = &[T]> {
    let count = if items.len() < parts { 0 } else { parts };
    let edge = move |part| part * items.len() / parts;
    (0..count).map(move |part| &items[edge(part)..edge(part + 1)])
}
