//! Counting the tokens of lattices, strings, CTC posteriors and the phone loop.

use ngram_counts::{Counter, Counts, CtcGreedy, CtcOptions, Span};
use phonoprint_corpus::Token;
use phonoprint_tokenizers::Posteriors;

use super::loop_counts;
use crate::reading::segment::{Body, Segment};
use crate::{Counting, Error, Result, TokenSpec};

/// Chunks of posteriors that lie fewer frames apart than this are one utterance.
const TOUCHING_FRAMES: f64 = 3.0;

/// The 1-best of one utterance.
pub(crate) struct TokenString {
    /// What pairs it with the same utterance in another stream.
    pub id: String,
    pub tokens: Vec<Token>,
}

/// A fault that does not know its file yet.
pub(crate) type Fault = Box<dyn std::error::Error>;

/// The stream's settings, with a system's own choices for counting.
pub(crate) fn with_counting(spec: &TokenSpec, counting: &Counting) -> TokenSpec {
    let mut spec = spec.clone();
    spec.weights.acoustic_scale = counting.acoustic_scale;
    spec.phone_bonus = counting.phone_bonus;
    spec.rules.pause_token = counting.pause_token;
    spec.rules.duration_bins.clone_from(&counting.durations);
    spec
}

/// The segments of each utterance: one, or consecutive chunks of posteriors.
pub(crate) fn utterances(segments: &[Segment]) -> impl Iterator<Item = &[Segment]> {
    segments.chunk_by(|previous, next| {
        let (Body::Posteriors(chunk), Body::Posteriors(_)) = (&previous.body, &next.body) else {
            return false;
        };
        let frames = chunk.log_probs.len() / chunk.tokens.len();
        let gap = next.offset - (previous.offset + frames as f64 * chunk.frame_shift);
        previous.origin.pairing == next.origin.pairing
            && gap.abs() < TOUCHING_FRAMES * chunk.frame_shift
    })
}

/// The n-grams of orders 1 to `order`, summed over the segments.
pub(crate) fn count(spec: &TokenSpec, order: usize, segments: &[Segment]) -> Result<Counts> {
    if !spec.is_one_best
        && let Some(counts) = loop_counts::count(spec, order, segments)?
    {
        return Ok(counts);
    }
    let mut counter = Counter::new(order, &spec.rules).map_err(Error::setup)?;
    for utterance in utterances(segments) {
        let added = add_utterance(spec, &mut counter, utterance);
        added.map_err(|fault| Error::bad_file(&utterance[0].origin.path, fault))?;
    }
    counter.finish().map_err(Error::setup)
}

pub(crate) fn add_utterance(
    spec: &TokenSpec,
    counter: &mut Counter,
    utterance: &[Segment],
) -> Result<(), Fault> {
    match &utterance[0].body {
        Body::Lattice(lattice) if spec.is_one_best => {
            counter.add_best_path(lattice, &spec.weights)?
        }
        Body::Lattice(lattice) => counter.add_lattice(lattice, &spec.weights)?,
        Body::Posteriors(first) if !spec.is_one_best => {
            let mut ctc = counter.begin_ctc(&first.tokens, &ctc_options(spec, first))?;
            for segment in utterance {
                if let Body::Posteriors(chunk) = &segment.body {
                    ctc.push(&chunk.log_probs)?;
                }
            }
            ctc.finish()?;
        }
        _ => counter.add_tokens(best_tokens(spec, utterance)?)?,
    }
    Ok(())
}

/// Each utterance's 1-best after clean-up, with times in its file.
pub(crate) fn strings(spec: &TokenSpec, segments: &[Segment]) -> Result<Vec<TokenString>> {
    let mut strings = Vec::new();
    for utterance in utterances(segments) {
        let origin = &utterance[0].origin;
        let cleaned = best_tokens(spec, utterance).and_then(|best| Ok(spec.rules.apply(best)?));
        for tokens in cleaned.map_err(|fault| Error::bad_file(&origin.path, fault))? {
            strings.push(TokenString {
                id: origin.pairing.clone(),
                tokens: tokens.iter().map(owned).collect(),
            });
        }
    }
    Ok(strings)
}

/// The 1-best of one utterance, with times in its file.
pub(crate) fn best_tokens<'a>(
    spec: &TokenSpec,
    utterance: &'a [Segment],
) -> Result<Vec<ngram_counts::Token<'a>>, Fault> {
    let mut tokens: Vec<ngram_counts::Token> = match &utterance[0].body {
        Body::Lattice(lattice) => {
            let path = lattice.best_path(&spec.weights)?;
            path.words().map(Into::into).collect()
        }
        Body::Tokens(tokens) => (tokens.iter())
            .map(|token| (&*token.label, token.span()).into())
            .collect(),
        Body::Posteriors(first) => {
            let mut greedy = CtcGreedy::new(&first.tokens, &ctc_options(spec, first))?;
            for segment in utterance {
                if let Body::Posteriors(chunk) = &segment.body {
                    greedy.push_at(segment.offset, &chunk.log_probs)?;
                }
            }
            return Ok(greedy.finish());
        }
        Body::Likelihoods { heard, .. } => {
            let kept = |token: ngram_counts::Token| ngram_counts::Token {
                label: token.label.into_owned().into(),
                span: token.span,
            };
            heard
                .get()?
                .likelihoods
                .best_path()?
                .into_iter()
                .map(kept)
                .collect()
        }
        Body::Vector(_) | Body::Speech { .. } => Vec::new(),
    };
    for token in &mut tokens {
        token.span = token.span.map(|span| shifted(span, utterance[0].offset));
    }
    Ok(tokens)
}

pub(crate) fn shifted(span: Span, seconds: f64) -> Span {
    Span {
        start: span.start + seconds,
        end: span.end + seconds,
    }
}

/// The counter's borrowed view of a token, as a token that can be kept.
pub(crate) fn owned(token: &ngram_counts::Token) -> Token {
    Token {
        label: (*token.label).into(),
        start: token.span.map(|span| span.start),
        end: token.span.map(|span| span.end),
    }
}

/// The acoustic scale at which a segment is counted, if it is a lattice.
pub(crate) fn acoustic_scale(spec: &TokenSpec, segment: &Segment) -> Option<f64> {
    match &segment.body {
        Body::Lattice(lattice) => Some(spec.weights.scale_for(lattice)),
        _ => None,
    }
}

/// Adds to a sorted list of distinct scales.
pub(crate) fn add_scales(scales: &mut Vec<f64>, more: impl IntoIterator<Item = f64>) {
    scales.extend(more);
    scales.sort_by(f64::total_cmp);
    scales.dedup();
}

fn ctc_options(spec: &TokenSpec, posteriors: &Posteriors) -> CtcOptions {
    CtcOptions {
        blank: posteriors.blank,
        frame_shift: posteriors.frame_shift,
        ..spec.ctc
    }
}
