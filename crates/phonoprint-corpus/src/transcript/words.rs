//! Prose to words, in any script.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_segmentation::UnicodeSegmentation;

use super::remarks::{without_square_brackets, without_time_stamps};
use super::token::{Token, is_marker};

/// A label in Unicode NFC, as transcripts give them. Use it on labels that are compared with
/// theirs.
pub fn normalise_label(label: &str) -> Cow<'_, str> {
    if label.is_ascii() || is_nfc(label) {
        Cow::Borrowed(label)
    } else {
        Cow::Owned(label.nfc().collect())
    }
}

/// The words in an utterance's tokens, as if its text had been read as prose. A recogniser's markers
/// and a transcriber's remarks are no words.
pub fn spoken_words(tokens: &[Token]) -> Vec<Token> {
    let mut words = Vec::new();
    let mut add = |text: &str, start, end| {
        for_each_word(text, &mut |word| {
            words.push(Token {
                label: word.into(),
                start,
                end,
            })
        });
    };
    let spoken = tokens.iter().filter(|token| !is_marker(&token.label));
    if tokens.iter().any(|token| token.start.is_some()) {
        spoken.for_each(|token| add(&token.label, token.start, token.end));
    } else {
        let text = Vec::from_iter(spoken.map(|token| &*token.label)).join(" ");
        add(
            &without_time_stamps(&without_square_brackets(&text)),
            None,
            None,
        );
    }
    words
}

/// Splits prose into lower-case words in Unicode NFC.
///
/// A word is a run of letters, digits and their accents, or several joined by single apostrophes
/// or hyphens. Curly apostrophes count as `'`. Scripts without spaces are split at Unicode's word
/// boundaries, which makes each Chinese character a word.
pub(super) fn for_each_word(text: &str, emit: &mut impl FnMut(&str)) {
    let mut lower: String = text.to_lowercase().chars().filter_map(plain_form).collect();
    // The Turkish `İ` leaves its dot behind as a second one above the `i`.
    if !lower.is_ascii() {
        lower = lower.replace("i\u{307}", "i");
    }
    let text = normalise_label(&lower);
    let mut word = 0..0;
    let mut position = 0;
    while let Some(skipped) = text[position..].find(char::is_alphanumeric) {
        let start = position + skipped;
        let length = text[start..].find(|c| !continues_run(c));
        let run = &text[start..length.map_or(text.len(), |length| start + length)];
        position = start + run.len();
        let mut add = |(offset, piece): (usize, &str)| {
            let start = start + offset;
            if word.is_empty() {
                word.start = start;
            } else if !matches!(&text[word.end..start], "'" | "-") {
                emit(&text[word.clone()]);
                word.start = start;
            }
            word.end = start + piece.len();
        };
        if run.is_ascii() {
            add((0, run));
        } else {
            run.trim_end_matches(is_joiner)
                .split_word_bound_indices()
                .for_each(add);
        }
    }
    if !word.is_empty() {
        emit(&text[word]);
    }
}

/// Typographic variants become their ASCII forms, and invisible layout marks go.
fn plain_form(c: char) -> Option<char> {
    match c {
        '’' | '‘' | 'ʼ' | '＇' => Some('\''),
        '\u{2010}' | '\u{2011}' => Some('-'),
        '\u{ad}' | '\u{2060}' | '\u{200e}' | '\u{200f}' => None,
        _ => Some(c),
    }
}

fn continues_run(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c) || is_joiner(c)
}

/// The zero-width joiner and non-joiner, which Persian and Indic spelling use inside words.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
}
