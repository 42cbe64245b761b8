//! Text, and 1-best tokens with or without times.

use std::collections::HashSet;

use phonoprint_config::TranscriptSpec;
use phonoprint_corpus::{TranscriptFormat, parse_transcript, read_text};

use super::open_file::{FileKind, OpenFile};
use crate::segment::{Body, Segment};
use crate::{Error, Input, Result};

pub(super) fn read(
    file: OpenFile,
    spec: &TranscriptSpec,
    input: Option<&Input>,
) -> Result<Vec<Segment>> {
    if let FileKind::Lattices(format) = file.kind() {
        let problem = format!("is {format}, not a transcript; read it with `lattices = …`");
        return Err(Error::bad_file(file.path(), problem));
    }
    let file = file.into_data()?;
    let text = read_text(&file)?;
    let mut options = spec.options.clone();
    if let Some(input) = input {
        options.tier.clone_from(&input.selection.tier);
        options.format = Some(match TranscriptFormat::recognise(&text) {
            found if found != TranscriptFormat::TEXT => found,
            _ if is_keyed(&text, spec, input) => TranscriptFormat::KALDI_TEXT,
            _ => spec.format,
        });
    }
    let parsed = parse_transcript(text.as_bytes(), &options);
    let utterances = parsed
        .map_err(|error| error.in_file(file.path()))?
        .utterances;
    let segments = utterances.into_iter().map(|utterance| Segment {
        key: utterance.key,
        channel: utterance.channel,
        ..Segment::new(Body::Tokens(utterance.tokens.into()))
    });
    Ok(segments.collect())
}

/// Whether each line of a text begins with its utterance's name.
pub(crate) fn is_keyed(text: &str, spec: &TranscriptSpec, input: &Input) -> bool {
    let first_words = text
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    let firsts: Vec<&str> = first_words.collect();
    let are_distinct = || firsts.iter().collect::<HashSet<_>>().len() == firsts.len();
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    match (&input.listing, spec.keyed) {
        (Some(_), None) if input.is_shared() && input.matches.is_none() => true,
        (Some(listing), None) => {
            let is_listed = |word: &&str| listing.all_utterances.contains(*word);
            // A short or plain name, such as `1` or `yes`, could be a spoken word.
            let is_clear_name = |word: &&str| word.len() > 3 && has_digit(word) && is_listed(word);
            (firsts.iter().all(is_listed) || firsts.iter().any(is_clear_name)) && are_distinct()
        }
        // A store of keyed text may be given plain text too.
        (None, Some(true)) => {
            firsts
                .iter()
                .all(|word| has_digit(word) || word.contains('_'))
                && are_distinct()
        }
        (_, keyed) => keyed.unwrap_or(false),
    }
}
