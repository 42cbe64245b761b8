//! The pieces that a side's material is read into.

use std::path::PathBuf;
use std::sync::Arc;

use htk_lattice::Lattice;
use phone_loop::Likelihoods;
use phonoprint_corpus::Token;
use phonoprint_tokenizers::Posteriors;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::cache::bulky::Bulky;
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
        heard: Bulky<Heard>,
        frames: usize,
    },
    Vector(Arc<SparseVector>),
    Speech {
        /// At 16 kHz.
        samples: Bulky<Vec<f32>>,
        /// Their number.
        length: usize,
        phones: Option<Arc<[Token]>>,
    },
}

/// What the phone loop made of a piece of audio.
#[derive(Serialize, Deserialize)]
pub struct Heard {
    pub likelihoods: Likelihoods,
    /// Each frame's cepstra, if the stream gives traits.
    pub cepstra: Vec<f32>,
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

impl Body {
    pub fn of_likelihoods(likelihoods: Likelihoods, cepstra: Vec<f32>) -> Result<Self> {
        let (frames, bytes) = (
            likelihoods.frames(),
            likelihoods.as_bytes().len() + size_of_val(&cepstra[..]),
        );
        let heard = Bulky::new(
            Heard {
                likelihoods,
                cepstra,
            },
            bytes,
        )?;
        Ok(Self::Likelihoods { heard, frames })
    }

    pub fn of_speech(mut samples: Vec<f32>, phones: Option<Arc<[Token]>>) -> Result<Self> {
        samples.shrink_to_fit();
        let (length, bytes) = (samples.len(), size_of_val(&samples[..]));
        let samples = Bulky::new(samples, bytes)?;
        Ok(Self::Speech {
            samples,
            length,
            phones,
        })
    }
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
