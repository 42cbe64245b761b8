//! The pieces that a side's material is read into.

use std::path::PathBuf;
use std::sync::Arc;

use htk_lattice::Lattice;
use phone_loop::Likelihoods;
use phonoprint_corpus::Token;
use phonoprint_tokenizers::Posteriors;
use serde::{Deserialize, Serialize};

use crate::cache::spill::Spilled;

/// Something that n-grams do not cross: a lattice, a line of text, a piece of audio.
#[derive(Clone)]
pub struct Segment {
    pub body: Body,
    /// The name that its file gives it, if any.
    pub key: Option<String>,
    /// The channel that its file puts it on, if any.
    pub channel: Option<String>,
    /// The speaker that its file names, if any.
    pub speaker: Option<String>,
    /// The line of a transcript on which it starts.
    pub line: Option<usize>,
    /// Added to its times to give times in the file.
    pub offset: f64,
    /// Whose it is. Readers leave this empty, and the stream fills it in.
    pub origin: Arc<Origin>,
    /// Where its lattice waits while its body is an empty one. Only an archive holds such segments.
    pub(crate) aside: Option<Spilled>,
}

#[derive(Clone)]
pub enum Body {
    Lattice(Arc<Lattice>),
    Tokens(Arc<[Token]>),
    Posteriors(Arc<Posteriors>),
    /// A piece of audio as the phone loop heard it.
    Likelihoods {
        likelihoods: Arc<Likelihoods>,
        /// Each frame's cepstra, if the stream gives traits.
        cepstra: Arc<[f32]>,
    },
    Vector(Arc<SparseVector>),
    Speech {
        /// At 16 kHz.
        samples: Arc<[f32]>,
        phones: Option<Arc<[Token]>>,
    },
}

/// A vector without its zeros. Stores hold this in its serialised form.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SparseVector {
    /// The length, if the file fixes one.
    pub dimensions: Option<usize>,
    /// Ascending.
    pub columns: Vec<u32>,
    /// The value in each of those columns.
    pub values: Vec<f32>,
}

#[derive(Clone, Default)]
pub struct Origin {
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
            line: None,
            offset: 0.0,
            origin: Arc::default(),
            aside: None,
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
