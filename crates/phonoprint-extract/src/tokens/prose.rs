//! Words as any typist would have them: without layout, letter case, punctuation or house spellings.

use phonoprint_corpus::{Token, spoken_words};

use super::counting::{TokenString, strings};
use super::english::{self, Style, relabelled};
use crate::reading::segment::{Body, Segment};
use crate::{Result, TokenSpec};

/// The words of all the segments as one segment, retyped in `style` if there is one.
pub(crate) fn joined(
    spec: &TokenSpec,
    segments: &[Segment],
    style: Option<Style>,
) -> Result<Vec<Segment>> {
    let Some(first) = segments.first() else {
        return Ok(Vec::new());
    };
    let is_pause = |token: &Token| {
        token.start.is_some()
            && spec
                .rules
                .pause_labels
                .iter()
                .any(|pause| **pause == *token.label)
    };
    let mut words = Vec::new();
    for TokenString { mut tokens, .. } in strings(spec, segments)? {
        tokens.retain(|token| !is_pause(token));
        words.extend(single_words(&tokens));
    }
    let is_english = english::is_language_of(&words);
    let words = respelled(words, is_english, style);
    Ok(vec![Segment {
        offset: 0.0,
        body: Body::Tokens(words.into()),
        ..first.clone()
    }])
}

/// The words in some tokens, split at hyphens too.
pub(crate) fn single_words(tokens: &[Token]) -> Vec<Token> {
    let mut words = Vec::new();
    for word in spoken_words(tokens) {
        words.extend(word.label.split('-').map(|part| relabelled(&word, part)));
    }
    words
}

/// The words as they are counted: in one spelling, and without apostrophes.
pub(crate) fn respelled(
    mut words: Vec<Token>,
    is_english: bool,
    style: Option<Style>,
) -> Vec<Token> {
    if is_english {
        words = english::in_plain_spelling(&words);
    }
    if let Some(style) = style {
        words = style.apply(words, is_english);
    }
    for word in words.iter_mut().filter(|word| word.label.contains('\'')) {
        word.label = word.label.replace('\'', "").into();
    }
    words
}
