//! Words as any typist would have them: without layout, letter case, punctuation or house spellings.

use phonoprint_config::TokenSpec;
use phonoprint_corpus::{Token, spoken_words};

use crate::counting::strings;
use crate::english::{self, Style, relabelled};
use crate::segment::{Body, Segment};
use crate::{Result, Utterance};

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
    for Utterance { mut tokens, .. } in strings(spec, segments)? {
        tokens.retain(|token| !is_pause(token));
        for word in spoken_words(&tokens) {
            words.extend(word.label.split('-').map(|part| relabelled(&word, part)));
        }
    }
    let is_english = english::is_language_of(&words);
    if is_english {
        words = english::in_plain_spelling(&words);
    }
    if let Some(style) = style {
        words = style.apply(words, is_english);
    }
    for word in words.iter_mut().filter(|word| word.label.contains('\'')) {
        word.label = word.label.replace('\'', "").into();
    }
    Ok(vec![Segment {
        offset: 0.0,
        body: Body::Tokens(words.into()),
        ..first.clone()
    }])
}
