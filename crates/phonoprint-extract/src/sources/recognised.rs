//! A recogniser's output as entries, and as one string of tokens.

use std::path::Path;
use std::sync::Arc;

use htk_lattice::ReadOptions;
use phonoprint_corpus::{Token, TranscriptFormat, TranscriptOptions, parse_transcript};
use phonoprint_tokenizers::DecodedPiece;

use crate::counting::TokenSettings;
use crate::segment::{Body, Entry};
use crate::{Error, Result};

/// The richest thing that a recogniser gave for a piece of the recording at `path`.
pub(super) fn recognised(piece: DecodedPiece, path: &Path) -> Result<Vec<Entry>> {
    let unusable = |error: &dyn std::fmt::Display| {
        Error::in_file(
            path,
            format!("the recogniser's output is unusable: {error}"),
        )
    };
    let bodies: Vec<Body> = if let Some(slf) = &piece.slf {
        let lattices =
            htk_lattice::parse(slf, &ReadOptions::default()).map_err(|error| unusable(&error))?;
        lattices
            .into_iter()
            .map(|lattice| Body::Lattice(Arc::new(lattice)))
            .collect()
    } else if let Some(posteriors) = piece.posteriors {
        vec![Body::Posteriors(Arc::new(posteriors))]
    } else if let Some(ctm) = &piece.ctm {
        let options = TranscriptOptions {
            format: Some(TranscriptFormat::CTM),
            ..TranscriptOptions::default()
        };
        let transcript = parse_transcript(ctm, &options).map_err(|error| unusable(&error))?;
        transcript
            .utterances
            .into_iter()
            .map(|utterance| Body::Tokens(utterance.tokens.into()))
            .collect()
    } else {
        let token = |token: phonoprint_tokenizers::TimedToken| Token {
            label: token.label.into(),
            start: Some(token.start),
            end: Some(token.end),
        };
        let tokens = piece.tokens.filter(|tokens| !tokens.is_empty());
        tokens
            .into_iter()
            .map(|tokens| Body::Tokens(tokens.into_iter().map(token).collect()))
            .collect()
    };
    Ok(bodies
        .into_iter()
        .map(|body| Entry {
            offset: piece.offset,
            ..body.into()
        })
        .collect())
}

/// The 1-best tokens of a recording's pieces, with times in the recording.
pub(crate) fn one_best(pieces: Vec<DecodedPiece>, path: &Path) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    for mut piece in pieces {
        if piece.tokens.is_some() {
            piece.slf = None;
        }
        for entry in recognised(piece, path)? {
            let shifted = |token: ngram_counts::Token| Token {
                label: (*token.label).into(),
                start: token.span.map(|span| span.start + entry.offset),
                end: token.span.map(|span| span.end + entry.offset),
            };
            let own = TokenSettings::default()
                .best_tokens(&entry.body)
                .map_err(|error| Error::in_file(path, error))?;
            tokens.extend(
                own.into_iter()
                    .filter(|token| token.label != htk_lattice::NULL_WORD)
                    .map(shifted),
            );
        }
    }
    Ok(tokens)
}
