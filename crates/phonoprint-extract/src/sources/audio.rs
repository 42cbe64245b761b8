//! Recordings: as a recogniser's tokens, or as acoustic features.

use htk_lattice::ReadOptions;
use phonoprint_corpus::Token;
use phonoprint_settings::{Key, Kind};
use phonoprint_tokenizers::{CommandFormat, CommandSettings, Settings, SphinxSettings, SphinxTask};
use speech_features::{FrameSettings, PhoneSet, SAMPLE_RATE};

use super::recognised::{one_best, recognised};
use super::recogniser::{Recogniser, clip};
use super::{
    CHANNEL, Content, Setup, Source, SourceKind, from_files, is_recording, lattices, tokenizer,
};
use crate::counting::PAUSE_LABELS;
use crate::segment::{Body, Entry};
use crate::{Error, Input, Marks, Result, Workspace};

/// The longest piece that acoustic features are computed on at once.
const PIECE_SECONDS: f64 = 30.0;

const AUDIO: Key = Key::new(
    "audio",
    Kind::Text,
    "A path pattern of WAV, FLAC, Ogg Vorbis, MP3 or SPHERE recordings.",
);
const FEATURES: Key = Key::new(
    "features",
    Kind::Choice(|| vec!["tokens", "cepstral", "mllr", "prosody"]),
    "What is made of the audio. `\"mllr\"` and `\"prosody\"` also use the tokenizer's 1-best phones. Default `\"tokens\"`.",
);
const MFCC: Key = Key::new(
    "mfcc",
    Kind::Table,
    "Cepstral settings: `cepstra`, `filters`, `low_hz`, `high_hz` and `deltas`. See [acoustic systems](acoustic.md).",
);
const PHONE_CLASSES: Key = Key::new(
    "phone_classes",
    Kind::Map,
    "The broad class of each phone that is neither ARPAbet nor IPA.",
);

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Audio",
    named_by: &[AUDIO],
    keys: &[FEATURES, CHANNEL, MFCC, PHONE_CLASSES],
    read,
};

fn read(Setup { section, root, .. }: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    let features: String = section.or(&FEATURES, "tokens")?;
    let settings = (features != "cepstral")
        .then(|| tokenizer::read(section, root))
        .transpose()?;
    let content = match (&*features, &settings) {
        ("cepstral", _) => Content::Cepstra,
        ("mllr", _) => Content::ClassedCepstra,
        ("prosody", _) => Content::Syllables,
        (_, Some(Settings::Neural(_))) => Content::Posteriors,
        (
            _,
            Some(Settings::PocketSphinx(SphinxSettings {
                task: SphinxTask::Align,
                ..
            })),
        ) => Content::Strings,
        (
            _,
            Some(Settings::Command(CommandSettings {
                format: CommandFormat::Ctm,
                ..
            })),
        ) => Content::Strings,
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
    Ok(Box::new(Audio {
        content,
        recogniser: settings.map(Recogniser::new),
        frames,
        phones,
    }))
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
        let decoded = self
            .recogniser
            .as_ref()
            .map(|recogniser| recogniser.pieces(input, workspace))
            .transpose()?;
        let phones = decoded
            .map(|pieces| one_best(pieces, &input.path))
            .transpose()?;
        let mut entries = Vec::new();
        for piece in clip(input)?.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            let piece = piece?;
            let inside = |token: &Token| {
                let [start, end] = [token.start?, token.end?]
                    .map(|time| (time - piece.offset).clamp(0.0, piece.duration()));
                (start < end).then(|| Token {
                    label: token.label.clone(),
                    start: Some(start),
                    end: Some(end),
                })
            };
            let phones = phones
                .as_ref()
                .map(|phones| phones.iter().filter_map(inside).collect());
            entries.push(Entry {
                offset: piece.offset,
                ..Body::Speech(piece.samples.into(), phones).into()
            });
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
        self.recogniser
            .as_ref()
            .is_some_and(|recogniser| recogniser.task() == Some(SphinxTask::Words))
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        if self.is_decoded(input) {
            return from_files(stream, input, workspace, |path| {
                lattices::read_file(path, &ReadOptions::default())
            });
        }
        // A side's rows that all name one whole recording mean that recording once.
        if input.spans.is_none()
            && input
                .listing
                .as_ref()
                .is_some_and(|listing| !listing.is_first())
        {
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
        let Some(recogniser) = &self.recogniser else {
            return Ok(());
        };
        let recordings: Vec<&Input> = inputs
            .iter()
            .copied()
            .filter(|input| !self.is_decoded(input))
            .collect();
        recogniser.decode_all(stream, &recordings, workspace, skips_bad_files)
    }

    fn recogniser(&self) -> Option<&Recogniser> {
        self.recogniser.as_ref()
    }

    fn acoustic_settings(&self) -> Option<(FrameSettings, PhoneSet)> {
        Some((self.frames.clone(), self.phones.clone()))
    }
}
