//! Text, and 1-best tokens with or without times.

use std::collections::HashSet;

use phonoprint_corpus::{
    Transcript, TranscriptFormat, TranscriptOptions, parse_transcript, read_transcript_text,
};

use super::open_file::{FileKind, OpenFile};
use crate::reading::segment::{Body, Segment};
use crate::{Error, Input, Result, TranscriptSpec};

pub(super) fn read(
    file: OpenFile,
    spec: &TranscriptSpec,
    input: Option<&Input>,
) -> Result<Vec<Segment>> {
    if spec.options.format.is_none()
        && let FileKind::Lattices(format) = file.kind()
    {
        let problem = format!("is {format}, not a transcript; read it with `lattices = …`");
        return Err(Error::bad_file(file.path(), problem));
    }
    let file = file.into_data()?;
    let text = read_transcript_text(&file)?;
    let transcript = match input {
        Some(input) => parse_for(input, &text, spec),
        None => parse_transcript(text.as_bytes(), &spec.options),
    };
    let Transcript {
        utterances, notes, ..
    } = transcript.map_err(|error| error.in_file(file.path()))?;
    for note in notes {
        tracing::warn!("{}: {note}", file.path().display());
    }
    let segments = utterances.into_iter().map(|utterance| Segment {
        key: utterance.key,
        channel: utterance.channel,
        speaker: utterance.speaker,
        line: Some(utterance.line),
        ..Segment::new(Body::Tokens(utterance.tokens.into()))
    });
    Ok(segments.collect())
}

/// Reads a text in the format that its stream declares or, for `text`, in the one that it shows.
fn parse_for(
    input: &Input,
    text: &str,
    spec: &TranscriptSpec,
) -> phonoprint_corpus::Result<Transcript> {
    let is_listed = input.listing.is_some();
    let parse = |format| {
        let mut options = TranscriptOptions {
            format,
            tier: input.selection.tier.clone(),
            ..spec.options.clone()
        };
        let parsed = parse_transcript(text.as_bytes(), &options);
        // A store's own tier, or the tier of a file of segments, does not bind a file without any.
        let is_binding = is_listed || input.stated.tier.is_some() && input.stated.spans.is_none();
        match parsed {
            Err(error)
                if !is_binding && error.argument().is_none() && options.tier.take().is_some() =>
            {
                parse_transcript(text.as_bytes(), &options).map_err(|_| error)
            }
            parsed => parsed,
        }
    };
    if spec.options.format.is_some() {
        return parse(spec.options.format);
    }
    if is_listed && spec.keyed == Some(true) {
        return parse(Some(TranscriptFormat::KALDI_TEXT));
    }
    if spec.format == TranscriptFormat::TEXT {
        let is_keyed = is_keyed(text, spec, input)
            && TranscriptFormat::recognise_keyed(text)? == TranscriptFormat::KALDI_TEXT;
        return parse(is_keyed.then_some(TranscriptFormat::KALDI_TEXT));
    }
    // A store's new files need not be in the format of its corpus, and Whisper writes several.
    let takes_others = !is_listed || spec.format == TranscriptFormat::WHISPER;
    let is_other = |found| found != spec.format && found != TranscriptFormat::TEXT;
    match parse(Some(spec.format)) {
        Err(_) if takes_others && TranscriptFormat::recognise(text).is_ok_and(is_other) => {
            parse(None)
        }
        parsed => parsed,
    }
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
