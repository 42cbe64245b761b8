//! A recogniser's output as segments, and as one string of tokens.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use htk_lattice::{NULL_WORD, ReadOptions};
use phonoprint_corpus::{Token, TranscriptFormat, TranscriptOptions, parse_transcript};
use phonoprint_tokenizers::DecodedPiece;

use super::segment::{Body, Segment};
use crate::tokens::counting::{best_tokens, owned};
use crate::{Error, Result, TokenSpec};

/// What a recogniser made of a recording's pieces, in order of time. An error ends them.
pub type Recognised<'a> = Box<dyn Iterator<Item = Result<DecodedPiece>> + 'a>;

/// The richest thing that a recogniser gave for each piece of the recording at `path`.
pub(crate) fn segments(
    pieces: impl Iterator<Item = Result<DecodedPiece>>,
    path: &Path,
) -> Result<Vec<Segment>> {
    let unusable = |error: &dyn Display| {
        Error::bad_file(
            path,
            format!("the recogniser's output is unusable: {error}"),
        )
    };
    let mut segments = Vec::new();
    for piece in pieces {
        let piece = piece?;
        let offset = piece.offset;
        let mut add = |body| {
            segments.push(Segment {
                offset,
                ..Segment::new(body)
            })
        };
        if let Some(likelihoods) = piece.likelihoods {
            add(Body::of_likelihoods(likelihoods, Vec::new())?);
        } else if let Some(slf) = piece.slf {
            let lattices = htk_lattice::parse(&slf, &ReadOptions::default());
            for lattice in lattices.map_err(|error| unusable(&error))? {
                add(Body::Lattice(Arc::new(lattice)));
            }
        } else if let Some(posteriors) = piece.posteriors {
            add(Body::Posteriors(Arc::new(posteriors)));
        } else if let Some(ctm) = piece.ctm {
            let options = TranscriptOptions {
                format: Some(TranscriptFormat::CTM),
                ..TranscriptOptions::default()
            };
            let transcript = parse_transcript(&ctm, &options);
            for utterance in transcript.map_err(|error| unusable(&error))?.utterances {
                add(Body::Tokens(utterance.tokens.into()));
            }
        } else if let Some(tokens) = piece.tokens.filter(|tokens| !tokens.is_empty()) {
            add(Body::Tokens(tokens.into()));
        }
    }
    Ok(segments)
}

/// The 1-best tokens of a recording's pieces, with times in the recording.
pub(crate) fn one_best<E: Into<Error>>(
    pieces: impl Iterator<Item = Result<DecodedPiece, E>>,
    path: &Path,
) -> Result<Vec<Token>> {
    let pieces = pieces.map(|piece| {
        let mut piece = piece.map_err(E::into)?;
        if piece.tokens.is_some() {
            (piece.slf, piece.likelihoods) = (None, None);
        }
        Ok(piece)
    });
    let mut tokens = Vec::new();
    for segment in segments(pieces, path)? {
        let best = best_tokens(&TokenSpec::default(), std::slice::from_ref(&segment));
        let best = best.map_err(|error| Error::bad_file(path, error))?;
        let spoken = best.iter().filter(|token| token.label != NULL_WORD);
        tokens.extend(spoken.map(owned));
    }
    Ok(tokens)
}
