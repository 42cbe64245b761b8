//! The pieces that a side's material comes in.

use std::path::PathBuf;
use std::sync::Arc;

use htk_lattice::Lattice;
use phonoprint_corpus::Token;
use phonoprint_tokenizers::Posteriors;

use crate::SparseVector;

/// Something that n-grams do not cross: a lattice, a line of text, a piece of audio.
#[derive(Clone)]
pub(crate) struct Segment {
    /// The file, for messages.
    pub path: PathBuf,
    /// The utterance that it is part of, as shown to users.
    pub name: String,
    /// What pairs it with the same utterance in another stream.
    pub pairing: String,
    /// Added to its times to give times in the file.
    pub offset: f64,
    pub body: Body,
}

#[derive(Clone)]
pub(crate) enum Body {
    Lattice(Arc<Lattice>),
    Tokens(Arc<[Token]>),
    Posteriors(Arc<Posteriors>),
    Vector(Arc<SparseVector>),
    /// Samples at 16 kHz and, where wanted, their phones.
    Speech(Arc<[f32]>, Option<Arc<[Token]>>),
}

/// A body as a file holds it, before it is known whose it is.
#[derive(Clone)]
pub(crate) struct Entry {
    pub key: Option<String>,
    pub channel: Option<String>,
    pub offset: f64,
    pub body: Body,
}

impl From<Body> for Entry {
    fn from(body: Body) -> Self {
        Self {
            key: None,
            channel: None,
            offset: 0.0,
            body,
        }
    }
}

/// The segments in `parts` runs of about equal length, or nothing if there are too few.
/// A lone token string is cut.
pub(crate) fn portions(segments: &[Segment], parts: usize) -> Vec<Vec<Segment>> {
    fn runs<T>(items: &[T], parts: usize) -> impl Iterator<Item = &[T]> {
        let parts = if items.len() < parts { 0 } else { parts };
        (0..parts)
            .map(move |part| &items[part * items.len() / parts..(part + 1) * items.len() / parts])
    }
    match segments {
        [
            only @ Segment {
                body: Body::Tokens(tokens),
                ..
            },
        ] => runs(tokens, parts)
            .map(|run| {
                vec![Segment {
                    body: Body::Tokens(run.into()),
                    ..only.clone()
                }]
            })
            .collect(),
        [
            Segment {
                body: Body::Vector(_),
                ..
            },
            ..,
        ] => Vec::new(),
        _ => runs(segments, parts).map(<[Segment]>::to_vec).collect(),
    }
}
