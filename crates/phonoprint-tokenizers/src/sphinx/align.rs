//! Forced alignment of words to timed phones.

use phonoprint_corpus::Token;

use super::decoder::{Decoder, Search};
use super::grammar::{self, WORD_END};
use super::lexicon::{Lexicon, Pronunciations};
use super::segmentation;
use super::settings::options;
use super::staging::Staged;
use crate::Error;

/// A grammar has few paths, so the beams can be wide enough to survive a misread word.
const SEARCH: &[(&str, &str)] = &[
    ("beam", "1e-200"),
    ("pbeam", "1e-200"),
    ("wbeam", "1e-200"),
    ("bestpath", "no"),
    ("fsgusefiller", "no"),
];

/// More words a second than anyone speaks.
const FASTEST_SPEECH: f64 = 10.0;

/// Replaces the tokens of each clip by aligned phones.
///
/// A clip without a transcript must hold its recognised words. With one, nobody has said which
/// words fall in which piece: each piece takes as many of the remaining words as fit it best, and
/// the last takes the rest. So the clips advance together, a piece at a time.
pub(super) fn align(decoder: &Decoder, lexicon: &Lexicon, clips: &mut [Staged]) {
    let dictionary = decoder.model.phone_dictionary("") + &decoder.model.phone_dictionary(WORD_END);
    let primer = grammar::forced(&[], false);
    let search = Search::Grammars {
        dictionary: &dictionary,
        primer: &primer,
    };
    let script = |clip: &mut Staged| Script::new(clip, lexicon);
    let mut scripts: Vec<Script> = clips.iter_mut().map(script).collect();
    let rounds = clips.iter().map(|clip| clip.pieces.len()).max();

    for round in 0..rounds.unwrap_or(0) {
        let mut owners = Vec::new();
        let mut jobs = Vec::new();
        for (index, clip) in clips.iter().enumerate() {
            if let Some(grammar) = scripts[index].grammar(clip, round, lexicon) {
                owners.push(index);
                jobs.push(clip.pieces[round].job(Some(grammar)));
            }
        }
        let results = decoder.decode(search, &options(SEARCH), &jobs);
        for (index, result) in owners.into_iter().zip(results) {
            let clip = &mut clips[index];
            match result {
                Ok(hypothesis) => {
                    let mut path = hypothesis.words;
                    scripts[index].accept(clip, round, &mut path);
                    if let Some(piece) = clip.pieces.get_mut(round) {
                        piece.decoded.tokens =
                            Some(segmentation::phones(path, &decoder.model.fillers));
                    }
                }
                Err(failure) => clip.fail(Error::recogniser(clip.path(), failure)),
            }
        }
    }
}

/// The words that a clip is aligned to.
enum Script<'a> {
    /// Each piece's own tokens.
    Recognised,
    Transcript {
        words: Vec<Pronunciations<'a>>,
        used: usize,
    },
}

impl<'a> Script<'a> {
    fn new(clip: &mut Staged, lexicon: &'a Lexicon) -> Self {
        let Some(transcript) = &clip.request.transcript else {
            return Self::Recognised;
        };
        let words = lexicon.pronounce(transcript).unwrap_or_else(|words| {
            let path = clip.path().to_owned();
            clip.fail(Error::UnknownWords { path, words });
            Vec::new()
        });
        if words.is_empty() {
            let reason = "its transcript has no words to align";
            clip.fail(Error::recogniser(clip.path(), reason));
        }
        Self::Transcript { words, used: 0 }
    }

    /// The grammar for a piece, if there is such a piece and anything to align in it.
    fn grammar(&self, clip: &Staged, round: usize, lexicon: &Lexicon) -> Option<String> {
        let piece = clip.pieces.get(round).filter(|piece| piece.has_sound)?;
        match self {
            Self::Recognised => {
                let tokens = piece.decoded.tokens.iter().flatten();
                let words = Vec::from_iter(tokens.filter_map(|token| lexicon.get(&token.label)));
                (!words.is_empty()).then(|| grammar::forced(&words, false))
            }
            Self::Transcript { words, used } => {
                let most = (piece.decoded.duration * FASTEST_SPEECH).ceil() as usize;
                let words = &words[*used..words.len().min(used + most)];
                Some(grammar::forced(words, !clip.is_last_sound(round)))
            }
        }
    }

    /// Counts and unmarks the words on a piece's path, and fails the clip if some found no place.
    fn accept(&mut self, clip: &mut Staged, round: usize, path: &mut [Token]) {
        let mut spoken = 0;
        for token in path {
            if let Some(phone) = token.label.strip_suffix(WORD_END) {
                token.label = phone.into();
                spoken += 1;
            }
        }
        let fits = match self {
            Self::Recognised => spoken > 0,
            Self::Transcript { words, used } => {
                *used += spoken;
                *used == words.len() || !clip.is_last_sound(round)
            }
        };
        if !fits {
            let piece = &clip.pieces[round].decoded;
            let (start, end) = (piece.offset, piece.offset + piece.duration);
            let path = clip.path().to_owned();
            clip.fail(Error::Alignment { path, start, end });
        }
    }
}
