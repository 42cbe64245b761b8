//! The kinds of file that a stream can read.

use htk_lattice::ReadOptions;
use phonoprint_corpus::TranscriptFormat;
use phonoprint_tokenizers::{Posteriors, SphinxTask};
use schemars::JsonSchema;
use serde::Deserialize;

use super::audio::{self, AudioSpec};
use super::content::Content;
use super::lattices::{self, LatticeKeys};
use super::posteriors::{self, BlankKey, PosteriorKeys};
use super::setup::{Setup, SymbolsKey};
use super::transcripts::{KeyedKey, TranscriptKeys, TranscriptSpec};
use crate::table::{KeyGroup, Result, Section, keys_of};

/// How a stream's files are read.
#[derive(Debug, Clone)]
pub enum SourceSpec {
    /// SLF or Kaldi lattices.
    Lattices(ReadOptions),
    /// Text, or 1-best tokens with or without times.
    Transcripts(TranscriptSpec),
    /// Recordings.
    Audio(AudioSpec),
    /// A CTC model's output. The value has the labels and the frame shift, and no frames.
    Posteriors(Posteriors),
    /// Vectors made elsewhere.
    Vectors,
    /// Another system's scores.
    Scores {
        /// The name of the score column.
        column: Option<String>,
    },
}

/// The key that names a stream's files, and so their kind.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum FilesKey {
    /// A path pattern of SLF lattices or Kaldi lattice archives.
    Lattices(String),
    /// A path pattern of transcripts in any format: plain text with an utterance on each line,
    /// subtitles, ELAN, Word and the rest. Or one file keyed by utterance, as Kaldi's `text` is.
    Text(String),
    /// A path pattern of CTM files, or one for all utterances.
    Ctm(String),
    /// An HTK MLF, or a path pattern of HTK label files or BUT phnrec output.
    Labels(String),
    /// A path pattern of Praat TextGrids.
    Textgrid(String),
    /// A path pattern of Whisper or WhisperX JSON files.
    Whisper(String),
    /// A path pattern of recordings, in any common audio or video format.
    Audio(String),
    /// A path pattern of `.npy` matrices of frames by tokens: probabilities, their logs, or logits.
    Posteriors(String),
    /// A path pattern of [vectors](formats.md#vectors), or one file of all. Vectors
    /// without names follow the manifest's rows, or its sides. A side with several gets their mean.
    Vectors(String),
    /// Another system's scores for the trials that `phonoprint export --trials` lists. With
    /// `{enrol_sides}` in the path there is a file for each size, as `run` writes them.
    Scores(String),
}

#[derive(Deserialize, JsonSchema)]
struct ColumnKey {
    /// The name of the score column, where the file has several.
    column: Option<String>,
}

impl SourceSpec {
    pub(super) fn key_groups() -> Vec<KeyGroup> {
        vec![
            KeyGroup::of::<FilesKey>("The files: give one"),
            KeyGroup::of::<(LatticeKeys, SymbolsKey)>("Lattices"),
            KeyGroup::of::<(TranscriptKeys, KeyedKey)>("Transcripts"),
            KeyGroup::of::<audio::Keys>("Audio"),
            KeyGroup::of::<(PosteriorKeys, BlankKey)>("Posteriors"),
            KeyGroup::of::<ColumnKey>("Scores"),
        ]
    }

    /// The source, and the path pattern of its files.
    pub(super) fn read(setup: &mut Setup) -> Result<(Self, String)> {
        let key = setup.section.read()?;
        let mut transcripts = |format| TranscriptSpec::read(setup, format).map(Self::Transcripts);
        Ok(match key {
            FilesKey::Text(files) => (transcripts(TranscriptFormat::TEXT)?, files),
            FilesKey::Ctm(files) => (transcripts(TranscriptFormat::CTM)?, files),
            FilesKey::Labels(files) => (transcripts(TranscriptFormat::LABELS)?, files),
            FilesKey::Textgrid(files) => (transcripts(TranscriptFormat::TEXTGRID)?, files),
            FilesKey::Whisper(files) => (transcripts(TranscriptFormat::WHISPER)?, files),
            FilesKey::Lattices(files) => (Self::Lattices(lattices::read(setup)?), files),
            FilesKey::Audio(files) => (Self::Audio(AudioSpec::read(setup)?), files),
            FilesKey::Posteriors(files) => (Self::Posteriors(posteriors::read(setup)?), files),
            FilesKey::Vectors(files) => (Self::Vectors, files),
            FilesKey::Scores(files) => {
                let ColumnKey { column } = setup.section.read()?;
                (Self::Scores { column }, files)
            }
        })
    }

    /// What it holds.
    pub fn content(&self) -> Content {
        match self {
            Self::Lattices(_) => Content::Lattices,
            Self::Transcripts(_) => Content::Strings,
            Self::Audio(audio) => audio.content,
            Self::Posteriors(_) => Content::Posteriors,
            Self::Vectors => Content::Vectors,
            Self::Scores { .. } => Content::Scores,
        }
    }

    /// Whether its tokens are words, unless the stream says otherwise.
    pub(super) fn has_words(&self) -> bool {
        match self {
            Self::Transcripts(transcripts) => transcripts.has_words(),
            Self::Audio(audio) => audio.has_task(SphinxTask::Words),
            _ => false,
        }
    }
}

/// The name of the one key that names the stream's files.
pub(super) fn files_key(section: &Section) -> Result<String> {
    let keys = keys_of::<FilesKey>();
    let names: Vec<&str> = keys.iter().map(|key| key.name.as_str()).collect();
    let mut given = names.iter().filter(|name| section.has(name));
    match (given.next(), given.next()) {
        (Some(&name), None) => Ok(name.into()),
        (Some(first), Some(second)) => Err(section.error(
            second,
            format!("cannot stand beside `{first}`; give each source a stream of its own"),
        )),
        (None, _) => Err(section.error(
            names[0],
            format!("is missing; a stream needs one of `{}`", names.join("`, `")),
        )),
    }
}
