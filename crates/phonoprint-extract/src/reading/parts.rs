//! Dividing a side's segments into parts of about equal length.

use std::ops::Range;
use std::sync::Arc;

use phone_loop::limits::MAX_STATES;
use phonoprint_corpus::Token;
use speech_features::SAMPLE_RATE;

use super::segment::{Body, Heard, Segment};
use crate::Result;

/// With this many segments for each part, whole segments are even enough.
const ENOUGH_SEGMENTS: usize = 4;

/// Shortened sides for the calibration: runs of whole segments, or nothing if there are too few. A
/// lone token string is cut, and so are too few pieces of audio.
pub(crate) fn portions(segments: &[Segment], parts: usize) -> Result<Vec<Vec<Segment>>> {
    Ok(match segments.first().map(|first| &first.body) {
        Some(Body::Vector(_)) => Vec::new(),
        Some(Body::Tokens(_)) if segments.len() == 1 => cut(segments, parts)?,
        Some(Body::Likelihoods { .. } | Body::Speech { .. }) if segments.len() < parts => {
            cut(segments, parts)?
        }
        _ if segments.len() < parts => Vec::new(),
        _ => runs(segments, parts),
    })
}

/// The pieces that a long side is scored in. Some are empty if its segments are few and cannot be
/// cut. A vector stands for every piece.
pub(crate) fn pieces(segments: &[Segment], parts: usize) -> Result<Vec<Vec<Segment>>> {
    Ok(match segments.first().map(|first| &first.body) {
        Some(Body::Vector(_)) => vec![segments.to_vec(); parts],
        Some(Body::Tokens(_) | Body::Likelihoods { .. } | Body::Speech { .. })
            if segments.len() < ENOUGH_SEGMENTS * parts =>
        {
            cut(segments, parts)?
        }
        _ => runs(segments, parts),
    })
}

/// Runs of equal numbers of whole segments.
pub(crate) fn runs(segments: &[Segment], parts: usize) -> Vec<Vec<Segment>> {
    let edge = |part| part * segments.len() / parts;
    (0..parts)
        .map(|part| segments[edge(part)..edge(part + 1)].to_vec())
        .collect()
}

/// Parts of equal numbers of tokens, frames or samples.
fn cut(segments: &[Segment], parts: usize) -> Result<Vec<Vec<Segment>>> {
    let total: usize = segments.iter().map(length).sum();
    let mut runs = vec![Vec::new(); parts];
    let mut earlier = 0;
    for segment in segments {
        let own = length(segment);
        let edge = |part: usize| (part * total / parts).saturating_sub(earlier).min(own);
        for (part, run) in runs.iter_mut().enumerate() {
            run.extend(slice(segment, edge(part)..edge(part + 1))?);
        }
        earlier += own;
    }
    Ok(runs)
}

/// The number of its tokens, frames or samples.
pub(crate) fn length(segment: &Segment) -> usize {
    match &segment.body {
        Body::Tokens(tokens) => tokens.len(),
        Body::Likelihoods { frames, .. } => *frames,
        Body::Speech { length, .. } => *length,
        Body::Lattice(_) | Body::Posteriors(_) | Body::Vector(_) => 0,
    }
}

fn slice(segment: &Segment, range: Range<usize>) -> Result<Option<Segment>> {
    let (body, start) = match &segment.body {
        _ if range.is_empty() => return Ok(None),
        Body::Tokens(tokens) => return Ok(Some(segment.with_tokens(&tokens[range]))),
        // A sliver may be too short for any phone.
        Body::Likelihoods { heard, frames } if range.len() >= MAX_STATES => {
            let Heard {
                likelihoods,
                cepstra,
            } = &*heard.get()?;
            let dimension = cepstra.len() / frames;
            let cepstra = cepstra[range.start * dimension..range.end * dimension].into();
            let start = range.start as f64 * likelihoods.phone_loop().frame_seconds();
            (
                Body::of_likelihoods(likelihoods.slice(range), cepstra)?,
                start,
            )
        }
        Body::Speech {
            samples, phones, ..
        } => {
            let [start, end] =
                [range.start, range.end].map(|sample| sample as f64 / SAMPLE_RATE as f64);
            let phones = phones
                .as_deref()
                .map(|phones| phones_between(phones, start, end));
            (
                Body::of_speech(samples.get()?[range].into(), phones)?,
                start,
            )
        }
        _ => return Ok(None),
    };
    Ok(Some(Segment {
        body,
        offset: segment.offset + start,
        ..segment.clone()
    }))
}

/// What lies of the phones between two times, with times that count from the first.
pub(crate) fn phones_between(phones: &[Token], start: f64, end: f64) -> Arc<[Token]> {
    let moved = |time: f64| (time - start).clamp(0.0, end - start);
    let inside = |token: &Token| {
        let (from, to) = (moved(token.start?), moved(token.end?));
        (from < to).then(|| Token::timed(&token.label, from, to))
    };
    phones.iter().filter_map(inside).collect()
}
