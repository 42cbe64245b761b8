//! Recordings: as a recogniser's tokens, or as acoustic features.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use htk_lattice::ReadOptions;
use phonoprint_files::{Token, TranscriptFormat, TranscriptOptions, parse_transcript};
use phonoprint_settings::{Key, Kind, Section};
use phonoprint_tokenizers::{
    CommandFormat, CommandSettings, DecodedPiece, NeuralSettings, Settings, SphinxSettings, SphinxTask,
};
use speech_features::{FrameSettings, PhoneSet, SAMPLE_RATE};

use super::recogniser::{Recogniser, clip};
use super::{CHANNEL, Content, Setup, Source, SourceKind, TRANSCRIPT, from_files, is_recording, lattices};
use crate::counting::{PAUSE_LABELS, TokenSettings};
use crate::segment::{Body, Entry};
use crate::{Error, Input, Marks, Result, Workspace};

/// The longest piece that acoustic features are computed on at once.
const PIECE_SECONDS: f64 = 30.0;

const AUDIO: Key =
    Key::new("audio", Kind::Text, "A path pattern of WAV, FLAC, Ogg Vorbis, MP3 or SPHERE recordings.");
const FEATURES: Key = Key::new(
    "features",
    Kind::Choice(|| vec!["tokens", "cepstral", "mllr", "prosody"]),
    "What is made of the audio. `\"mllr\"` and `\"prosody\"` also use the tokenizer's 1-best phones. Default `\"tokens\"`.",
);
const TOKENIZER: Key = Key::new(
    "tokenizer",
    Kind::Choice(|| vec!["pocketsphinx", "neural", "command"]),
    "The recogniser. Default `\"command\"` if `command` is set, else `\"pocketsphinx\"`.",
);
const TASK: Key = Key::new(
    "task",
    Kind::Choice(|| vec!["phones", "words", "align"]),
    "What PocketSphinx gives: open-loop phone lattices, word lattices, or the aligned phones of words. Default `\"phones\"`.",
);
const MODEL: Key = Key::new(
    "model",
    Kind::Text,
    "The folder of a Sphinx acoustic model (default: the installed US English one), or the folder or Hugging Face \
     name of a wav2vec 2.0 model (default `facebook/wav2vec2-lv-60-espeak-cv-ft`).",
);
const REVISION: Key =
    Key::new("revision", Kind::Text, "The branch or commit of a Hugging Face model. Default `\"main\"`.");
const DICTIONARY: Key = Key::new(
    "dictionary",
    Kind::Text,
    "PocketSphinx's pronunciation dictionary. Default: the installed one.",
);
const EXTRA_DICTIONARY: Key =
    Key::new("extra_dictionary", Kind::Text, "More pronunciations, for the words of transcripts.");
const LANGUAGE_MODEL: Key =
    Key::new("language_model", Kind::Text, "PocketSphinx's word language model. Default: the installed one.");
const PROGRAM: Key = Key::new("program", Kind::Text, "The name or path of `pocketsphinx_batch`.");
const OPTIONS: Key =
    Key::new("options", Kind::Table, "Numeric PocketSphinx options, as in `{ wbeam = 1e-16 }`.");
const COMMAND: Key = Key::new(
    "command",
    Kind::List(&Kind::Text),
    "A program and its arguments, run without a shell. `{audio}` is a mono WAV file, and `{out}` the file to write; \
     without `{out}`, standard output is read.",
);
const FORMAT: Key = Key::new(
    "format",
    Kind::Choice(|| vec!["slf", "ctm"]),
    "What the command writes. Required with `command`.",
);
const RATE: Key = Key::new(
    "sample_rate",
    Kind::Integer(1000, 768_000),
    "The rate of the command's WAV file. Default 16000.",
);
const DEPENDS_ON: Key = Key::new(
    "depends_on",
    Kind::List(&Kind::Text),
    "Files or folders that the command's output depends on beside its arguments, so that the cache notices a change.",
);
const MAX_SECONDS: Key = Key::new(
    "max_seconds",
    Kind::Number(2.0, 86_400.0),
    "Longer audio is cut at pauses before it is decoded. Default 30 for PocketSphinx, 20 for a neural model, 600 for a command.",
);
const MFCC: Key = Key::new(
    "mfcc",
    Kind::Table,
    "Cepstral settings: `cepstra`, `filters`, `low_hz`, `high_hz` and `deltas`. See [acoustic systems](acoustic.md).",
);
const PHONE_CLASSES: Key =
    Key::new("phone_classes", Kind::Map, "The broad class of each phone that is neither ARPAbet nor IPA.");

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Audio",
    named_by: &[AUDIO],
    keys: &[
        FEATURES,
        CHANNEL,
        TOKENIZER,
        TASK,
        TRANSCRIPT,
        MODEL,
        REVISION,
        DICTIONARY,
        EXTRA_DICTIONARY,
        LANGUAGE_MODEL,
        PROGRAM,
        OPTIONS,
        COMMAND,
        FORMAT,
        RATE,
        DEPENDS_ON,
        MAX_SECONDS,
        MFCC,
        PHONE_CLASSES,
    ],
    read,
};

fn read(Setup { section, root, .. }: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    let features: String = section.or(&FEATURES, "tokens")?;
    let settings = (features != "cepstral").then(|| tokenizer(section, root)).transpose()?;
    let content = match (&*features, &settings) {
        ("cepstral", _) => Content::Cepstra,
        ("mllr", _) => Content::ClassedCepstra,
        ("prosody", _) => Content::Syllables,
        (_, Some(Settings::Neural(_))) => Content::Posteriors,
        (_, Some(Settings::PocketSphinx(SphinxSettings { task: SphinxTask::Align, .. }))) => Content::Strings,
        (_, Some(Settings::Command(CommandSettings { format: CommandFormat::Ctm, .. }))) => Content::Strings,
        _ => Content::Lattices,
    };
    let mut frames = FrameSettings::default();
    if matches!(content, Content::Cepstra | Content::ClassedCepstra) {
        frames = section.or_defaults(&MFCC, &frames)?;
    }
    let mut phones = PhoneSet::default();
    if matches!(content, Content::ClassedCepstra | Content::Syllables) {
        phones.classes = section.optional(&PHONE_CLASSES)?.unwrap_or_default();
        phones.pauses = section.optional(&PAUSE_LABELS)?.unwrap_or_default();
    }
    Ok(Box::new(Audio { content, recogniser: settings.map(Recogniser::new), frames, phones }))
}

fn tokenizer(section: &mut Section, root: &Path) -> phonoprint_settings::Result<Settings> {
    let usual = if section.has(&COMMAND) { "command" } else { "pocketsphinx" };
    let mut settings = match &*section.or::<String>(&TOKENIZER, usual)? {
        "neural" => {
            let usual = NeuralSettings::default();
            Settings::Neural(NeuralSettings {
                model: section.or(&MODEL, usual.model)?,
                revision: section.or(&REVISION, usual.revision)?,
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
            })
        }
        "command" => {
            let usual = CommandSettings::new(section.required(&COMMAND)?, section.required(&FORMAT)?);
            Settings::Command(CommandSettings {
                sample_rate: section.or(&RATE, usual.sample_rate)?,
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
                depends_on: section.optional(&DEPENDS_ON)?.unwrap_or_default(),
                ..usual
            })
        }
        _ => {
            let usual = SphinxSettings::default();
            Settings::PocketSphinx(SphinxSettings {
                task: section.or(&TASK, "phones")?,
                model: section.optional(&MODEL)?,
                dictionary: section.optional(&DICTIONARY)?,
                extra_dictionary: section.optional(&EXTRA_DICTIONARY)?,
                language_model: section.optional(&LANGUAGE_MODEL)?,
                program: section.optional::<PathBuf>(&PROGRAM)?.unwrap_or(usual.program),
                max_seconds: section.or(&MAX_SECONDS, usual.max_seconds)?,
                options: section.optional(&OPTIONS)?.unwrap_or_default(),
            })
        }
    };
    settings.anchor(root);
    Ok(settings)
}

struct Audio {
    content: Content,
    recogniser: Option<Recogniser>,
    frames: FrameSettings,
    phones: PhoneSet,
}

impl Audio {
    /// The samples in pieces, each with the phones that fall inside it.
    fn speech(&self, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        let decoded =
            self.recogniser.as_ref().map(|recogniser| recogniser.pieces(input, workspace)).transpose()?;
        let phones = decoded.map(|pieces| one_best(pieces, &input.path)).transpose()?;
        let mut entries = Vec::new();
        for piece in clip(input)?.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            let piece = piece?;
            let inside = |token: &Token| {
                let [start, end] =
                    [token.start?, token.end?].map(|time| (time - piece.offset).clamp(0.0, piece.duration()));
                (start < end).then(|| Token {
                    label: token.label.clone(),
                    start: Some(start),
                    end: Some(end),
                })
            };
            let phones = phones.as_ref().map(|phones| phones.iter().filter_map(inside).collect());
            entries.push(Entry { offset: piece.offset, ..Body::Speech(piece.samples.into(), phones).into() });
        }
        Ok(entries)
    }

    /// Lattices, such as `tokenize` writes, can stand in for their recording outside a manifest.
    fn is_decoded(&self, input: &Input) -> bool {
        let is_lattice = || htk_lattice::Reader::open(&input.path, &ReadOptions::default()).is_ok();
        self.content == Content::Lattices
            && input.listing.is_none()
            && input.path.is_file()
            && !is_recording(&input.path)
            && is_lattice()
    }
}

impl Source for Audio {
    fn content(&self) -> Content {
        self.content
    }

    fn has_words(&self) -> bool {
        self.recogniser.as_ref().is_some_and(|recogniser| recogniser.task() == Some(SphinxTask::Words))
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        if self.is_decoded(input) {
            return from_files(stream, input, workspace, |path| {
                lattices::read_file(path, &ReadOptions::default())
            });
        }
        // A side's rows that all name one whole recording mean that recording once.
        if input.spans.is_none() && input.listing.as_ref().is_some_and(|listing| !listing.is_first()) {
            return Ok(Vec::new());
        }
        if input.is_shared() && input.spans.is_none() && input.channel.is_none() {
            let problem = "is named by several sides; tell their speech apart with `channel`, or `start` and `end`, columns";
            return Err(Error::in_file(&input.path, problem));
        }
        match &self.recogniser {
            Some(recogniser) if self.content.has_tokens() => {
                let entries = recogniser
                    .pieces(input, workspace)?
                    .into_iter()
                    .map(|piece| recognised(piece, &input.path));
                Ok(entries.collect::<Result<Vec<_>>>()?.concat())
            }
            _ => self.speech(input, workspace),
        }
    }

    fn marks(&self, input: &Input, last_offset: f64, workspace: &Workspace) -> Result<Marks> {
        let clip = clip(input)?;
        Ok(Marks::of_recording(
            workspace.digest(input)?,
            clip.channel,
            clip.spans.as_deref(),
            last_offset + PIECE_SECONDS,
        ))
    }

    fn check(&self, _: &str, input: &Input, _: &Workspace) -> Result<()> {
        Ok(clip(input)?.digest().map(drop)?)
    }

    fn prepare(
        &self,
        stream: &str,
        inputs: &[&Input],
        workspace: &Workspace,
        skips_bad_files: bool,
    ) -> Result<()> {
        let Some(recogniser) = &self.recogniser else { return Ok(()) };
        let recordings: Vec<&Input> =
            inputs.iter().copied().filter(|input| !self.is_decoded(input)).collect();
        recogniser.decode_all(stream, &recordings, workspace, skips_bad_files)
    }

    fn recogniser(&self) -> Option<&Recogniser> {
        self.recogniser.as_ref()
    }

    fn acoustic_settings(&self) -> Option<(FrameSettings, PhoneSet)> {
        Some((self.frames.clone(), self.phones.clone()))
    }
}

/// The richest thing that a recogniser gave for a piece of the recording at `path`.
fn recognised(piece: DecodedPiece, path: &Path) -> Result<Vec<Entry>> {
    let unusable = |error: &dyn std::fmt::Display| {
        Error::in_file(path, format!("the recogniser's output is unusable: {error}"))
    };
    let bodies: Vec<Body> = if let Some(slf) = &piece.slf {
        let lattices = htk_lattice::parse(slf, &ReadOptions::default()).map_err(|error| unusable(&error))?;
        lattices.into_iter().map(|lattice| Body::Lattice(Arc::new(lattice))).collect()
    } else if let Some(posteriors) = piece.posteriors {
        vec![Body::Posteriors(Arc::new(posteriors))]
    } else if let Some(ctm) = &piece.ctm {
        let options =
            TranscriptOptions { format: Some(TranscriptFormat::CTM), ..TranscriptOptions::default() };
        let transcript = parse_transcript(ctm, &options).map_err(|error| unusable(&error))?;
        transcript.utterances.into_iter().map(|utterance| Body::Tokens(utterance.tokens.into())).collect()
    } else {
        let token = |token: phonoprint_tokenizers::TimedToken| Token {
            label: token.label.into(),
            start: Some(token.start),
            end: Some(token.end),
        };
        let tokens = piece.tokens.filter(|tokens| !tokens.is_empty());
        tokens.into_iter().map(|tokens| Body::Tokens(tokens.into_iter().map(token).collect())).collect()
    };
    Ok(bodies.into_iter().map(|body| Entry { offset: piece.offset, ..body.into() }).collect())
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
            tokens.extend(own.into_iter().filter(|token| token.label != htk_lattice::NULL_WORD).map(shifted));
        }
    }
    Ok(tokens)
}
