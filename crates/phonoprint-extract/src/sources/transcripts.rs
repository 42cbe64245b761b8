//! Text, and 1-best tokens with or without times.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use phonoprint_corpus::{
    TranscriptFormat, TranscriptOptions, Utterance, parse_symbol_table, parse_transcript, read_text,
};
use phonoprint_settings::{Key, Kind};

use super::{Content, SYMBOLS, Setup, Source, SourceKind, TIER, from_files, unless_recording};
use crate::segment::{Body, Entry};
use crate::{Error, Input, Result, Workspace};

const TEXT: Key = Key::new(
    "text",
    Kind::Text,
    "A path pattern of text files with an utterance on each line, or one file keyed by utterance as Kaldi's `text` is.",
);
const CTM: Key = Key::new(
    "ctm",
    Kind::Text,
    "A path pattern of CTM files, or one for all utterances.",
);
const LABELS: Key = Key::new(
    "labels",
    Kind::Text,
    "An HTK MLF, or a path pattern of HTK label files or BUT phnrec output.",
);
const TEXTGRID: Key = Key::new("textgrid", Kind::Text, "A path pattern of Praat TextGrids.");
const WHISPER: Key = Key::new(
    "whisper",
    Kind::Text,
    "A path pattern of Whisper or WhisperX JSON files.",
);
const TOKENS: Key = Key::new(
    "tokens",
    Kind::Choice(|| vec!["verbatim", "words"]),
    "`\"words\"` is for prose: lower case, punctuation dropped, apostrophes and hyphens inside a word kept. \
     `\"verbatim\"` splits at white space only. Default `\"words\"` for `whisper`, else `\"verbatim\"`.",
);
const KEYED: Key = Key::new(
    "keyed",
    Kind::Flag,
    "Whether each line of a `text` file begins with its utterance's name. By default it does if several sides share the file, or if the lines begin with the manifest's utterances.",
);
const CENTRE_PHONES: Key = Key::new(
    "centre_phones",
    Kind::Flag,
    "Reduce a phone in context, `l-c+r`, to its centre `c`. Default false.",
);

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Transcripts",
    named_by: &[TEXT, CTM, LABELS, TEXTGRID, WHISPER],
    keys: &[TOKENS, KEYED, TIER, CENTRE_PHONES],
    read,
};

fn read(setup: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    let named = match setup.key.name {
        "ctm" => TranscriptFormat::CTM,
        "labels" => TranscriptFormat::LABELS,
        "textgrid" => TranscriptFormat::TEXTGRID,
        "whisper" => TranscriptFormat::WHISPER,
        _ => TranscriptFormat::TEXT,
    };
    let is_whisper = setup.key.name == WHISPER.name;
    let options = TranscriptOptions {
        words: setup
            .section
            .or::<String>(&TOKENS, if is_whisper { "words" } else { "verbatim" })?
            == "words",
        centre_phones: setup.section.or(&CENTRE_PHONES, false)?,
        symbols: setup
            .attach(&SYMBOLS, |bytes, path| {
                parse_symbol_table(bytes).map_err(|error| error.in_file(path))
            })?
            .map(Arc::new),
        ..TranscriptOptions::default()
    };
    let has_words = options.words || is_whisper || setup.key.name == TEXT.name;
    let keyed = if named == TranscriptFormat::TEXT {
        setup.section.optional(&KEYED)?
    } else {
        Some(false)
    };
    Ok(Box::new(Transcripts {
        options,
        named,
        has_words,
        keyed,
    }))
}

struct Transcripts {
    options: TranscriptOptions,
    /// The format of a file whose content shows no other.
    named: TranscriptFormat,
    has_words: bool,
    keyed: Option<bool>,
}

impl Transcripts {
    fn read_file(&self, path: &Path, input: &Input) -> Result<Vec<Entry>> {
        let text = read_text(path).map_err(|error| unless_recording(path, error))?;
        if let Some(format) = htk_lattice::Format::detect(text.as_bytes()) {
            return Err(Error::in_file(
                path,
                format!("is {format}, not a transcript; read it with `lattices = …`"),
            ));
        }
        let format = match TranscriptFormat::recognise(&text) {
            found if found != TranscriptFormat::TEXT => found,
            _ if self.is_keyed(&text, input) => TranscriptFormat::KALDI_TEXT,
            _ => self.named,
        };
        let options = TranscriptOptions {
            format: Some(format),
            tier: input.tier.clone(),
            ..self.options.clone()
        };
        let transcript =
            parse_transcript(text.as_bytes(), &options).map_err(|error| error.in_file(path))?;
        Ok(transcript.utterances.into_iter().map(Entry::from).collect())
    }

    /// Whether each line of a text begins with its utterance's name.
    fn is_keyed(&self, text: &str, input: &Input) -> bool {
        let firsts: Vec<&str> = text
            .lines()
            .filter_map(|line| line.split_whitespace().next())
            .collect();
        let are_distinct = || firsts.iter().collect::<HashSet<_>>().len() == firsts.len();
        let looks_like_name =
            |word: &&str| word.len() > 3 && word.contains(|c: char| c.is_ascii_digit());
        let listing = match (&input.listing, self.keyed) {
            (Some(listing), None) => listing,
            // A store of keyed text may be given plain text too.
            (None, Some(true)) => {
                return firsts
                    .iter()
                    .all(|word| word.contains(|c: char| c.is_ascii_digit() || c == '_'))
                    && are_distinct();
            }
            (_, keyed) => return keyed.unwrap_or(false),
        };
        let is_listed = |word: &&str| listing.all.contains(*word);
        let is_listed_name = |word| looks_like_name(word) && is_listed(word);
        (input.is_shared() && input.matches.is_none())
            || ((firsts.iter().all(is_listed) || firsts.iter().any(is_listed_name))
                && are_distinct())
    }
}

impl Source for Transcripts {
    fn content(&self) -> Content {
        Content::Strings
    }

    fn settled(&self, example: &Input) -> toml::Table {
        let text = example
            .files()
            .ok()
            .and_then(|files| read_text(&files[0]).ok());
        let keyed = text
            .filter(|_| self.keyed.is_none())
            .map(|text| self.is_keyed(&text, example));
        keyed
            .map(|keyed| (KEYED.name.into(), keyed.into()))
            .into_iter()
            .collect()
    }

    fn has_words(&self) -> bool {
        self.has_words
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        from_files(stream, input, workspace, |path| self.read_file(path, input))
    }
}

impl From<Utterance> for Entry {
    fn from(
        Utterance {
            key,
            channel,
            tokens,
            ..
        }: Utterance,
    ) -> Self {
        Self {
            key,
            channel,
            offset: 0.0,
            body: Body::Tokens(tokens.into()),
        }
    }
}
