//! Whisper's word pieces. A piece that starts a word has a space before it, and others have none.

use super::labels::Labeller;
use super::phrases::{read_prose, with_named_speakers};
use super::stretch::Phrase;
use super::token::Utterance;
use crate::Result;

/// Reads segments, which whisper.cpp may have cut inside words or into single pieces.
pub(super) fn read_segments(
    segments: Vec<Phrase>,
    labeller: &mut Labeller<'_>,
) -> Result<Vec<Utterance>> {
    let segments = with_named_speakers(segments, labeller)?;
    if are_pieces(&segments) {
        let mut utterances = Vec::new();
        // An empty piece stands where each of the recogniser's own segments starts.
        for words in segments.split(|piece| piece.text.is_empty()) {
            utterances.extend(read_words(rejoin(words.to_vec()), labeller)?);
        }
        return Ok(utterances);
    }
    let spaced = segments.iter().filter(|own| own.text.starts_with(' '));
    if spaced.count() * 2 > segments.len() {
        let turns = segments.chunk_by(Phrase::has_same_source);
        return read_prose(
            turns.flat_map(|turn| rejoin(turn.to_vec())).collect(),
            labeller,
        );
    }
    read_prose(segments, labeller)
}

/// An utterance for each run of one speaker's words.
pub(super) fn read_words(
    words: Vec<Phrase>,
    labeller: &mut Labeller<'_>,
) -> Result<Vec<Utterance>> {
    let mut utterances: Vec<Utterance> = Vec::new();
    for word in read_prose(without_spread_remarks(words), labeller)? {
        match utterances.last_mut() {
            Some(last) if last.speaker == word.speaker && last.channel == word.channel => {
                last.tokens.extend(word.tokens)
            }
            _ => utterances.push(word),
        }
    }
    Ok(utterances)
}

/// Whether each segment is one piece, and they are not just answers of one word.
pub(super) fn are_pieces(segments: &[Phrase]) -> bool {
    let is_unfinished =
        |own: &Phrase| own.text.starts_with(' ') && own.text.ends_with(char::is_alphanumeric);
    !segments.iter().any(Phrase::has_several_words) && segments.iter().any(is_unfinished)
}

/// Joins each piece that has no space before it to the one before.
pub(super) fn rejoin(pieces: Vec<Phrase>) -> Vec<Phrase> {
    let mut words: Vec<Phrase> = Vec::new();
    for piece in pieces {
        match words.last_mut() {
            Some(word) if continues(word, &piece) => {
                word.text += &piece.text;
                word.start = word.start.or(piece.start);
                word.end = [word.end, piece.end, word.start]
                    .into_iter()
                    .flatten()
                    .reduce(f64::max);
            }
            _ => words.push(piece),
        }
    }
    words
}

fn continues(word: &Phrase, piece: &Phrase) -> bool {
    let is_inside_word = |c: char| !c.is_whitespace() && !is_written_without_spaces(c);
    let is_other_voice =
        word.speaker.is_some() && piece.speaker.is_some() && !word.has_same_source(piece);
    !is_other_voice && word.text.ends_with(is_inside_word) && piece.text.starts_with(is_inside_word)
}

/// Thai, Lao, Burmese, Khmer, Chinese and Japanese, where no space says nothing about a word's end.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// Drops a remark that is spread over several words, as `[door` and `slams]` are.
fn without_spread_remarks(mut words: Vec<Phrase>) -> Vec<Phrase> {
    const MOST_WORDS: usize = 8;
    for first in 0..words.len() {
        if words[first].text.trim_start().starts_with('[') && !words[first].text.contains(']') {
            let mut following = words[first..].iter().take(MOST_WORDS);
            if let Some(last) = following.position(|word| word.text.contains(']')) {
                for word in &mut words[first..=first + last] {
                    word.text.clear();
                }
            }
        }
    }
    words
}
