//! The pieces that a side's material is read into.

use std::path::PathBuf;
use std::sync::Arc;

use htk_lattice::Lattice;
use phone_loop::Likelihoods;
use phone_loop::limits::MAX_STATES;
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
/// token string is cut, and so are too few of the phone loop's pieces. Vectors cannot be shortened.
pub(crate) fn split_evenly(segments: &[Segment], parts: usize) -> Vec<Vec<Segment>> {
    match segments.first().map(|first| &first.body) {
        Some(Body::Vector(_)) => Vec::new(),
        Some(Body::Tokens(tokens)) if segments.len() == 1 => runs(tokens, parts)
            .map(|run| vec![segments[0].with_tokens(run)])
            .collect(),
        Some(Body::Likelihoods { .. }) if segments.len() < parts => split_frames(segments, parts),
        _ => runs(segments, parts).map(<[Segment]>::to_vec).collect(),
    }
}

/// The phone loop's pieces in runs of equal numbers of frames.
fn split_frames(segments: &[Segment], parts: usize) -> Vec<Vec<Segment>> {
    let frames = |segment: &Segment| match &segment.body {
        Body::Likelihoods { likelihoods, .. } => likelihoods.frames(),
        _ => 0,
    };
    let total: usize = segments.iter().map(frames).sum();
    let mut runs = vec![Vec::new(); parts];
    let mut earlier = 0;
    for segment in segments {
        let Body::Likelihoods {
            likelihoods,
            cepstra,
        } = &segment.body
        else {
            continue;
        };
        let own = likelihoods.frames();
        let edge = |part: usize| (part * total / parts).saturating_sub(earlier).min(own);
        for (part, run) in runs.iter_mut().enumerate() {
            let (start, end) = (edge(part), edge(part + 1));
            // A sliver may be too short for any phone.
            if end - start >= MAX_STATES {
                let dimension = cepstra.len() / own;
                run.push(Segment {
                    body: Body::Likelihoods {
                        likelihoods: Arc::new(likelihoods.slice(start..end)),
                        cepstra: cepstra[start * dimension..end * dimension].into(),
                    },
                    offset: segment.offset
                        + start as f64 * likelihoods.phone_loop().frame_seconds(),
                    ..segment.clone()
                });
            }
        }
        earlier += own;
    }
    runs
}

fn runs<T>(items: &[T], parts: usize) -> impl Iterator<Item = &[T]> {
    let count = if items.len() < parts { 0 } else { parts };
    let edge = move |part| part * items.len() / parts;
    (0..count).map(move |part| &items[edge(part)..edge(part + 1)])
}
