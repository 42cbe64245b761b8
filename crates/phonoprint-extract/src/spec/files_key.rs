//! The key that names a stream's files, and the keys that each kind of file brings.

use phonoprint_corpus::TranscriptFormat;
use phonoprint_keys::{KeyGroup, Result, Section, keys_of};
use schemars::JsonSchema;
use serde::Deserialize;

use super::lattices::{self, LatticeKeys};
use super::posteriors::{self, BlankKey, PosteriorKeys};
use super::setup::{Setup, SymbolsKey};
use super::transcripts::{KeyedKey, TranscriptKeys};
use crate::kinds::choice;
use crate::{SourceSpec, TranscriptSpec};

/// The key that names a stream's files, and so their kind.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum FilesKey {
    /// A path pattern of SLF lattices or Kaldi lattice archives.
    Lattices(String),
    /// A path pattern of transcripts in any [supported format](formats.md#transcripts), such as plain text with an
    /// utterance on each line, subtitles, ELAN or Word. It can also be one file whose lines start with their
    /// utterances' names, like Kaldi's `text`.
    Text(String),
    /// A path pattern of CTM files (tokens with times), or one CTM file that holds all the utterances.
    Ctm(String),
    /// An HTK master label file (MLF), or a path pattern of HTK label files or of the output of the Brno phone
    /// recogniser, phnrec.
    Labels(String),
    /// A path pattern of Praat TextGrids.
    Textgrid(String),
    /// A path pattern of Whisper or WhisperX JSON files.
    Whisper(String),
    /// A path pattern of recordings, in any common audio or video format.
    Audio(String),
    /// A path pattern of a CTC recogniser's output, as `.npy` matrices with a row for each frame and a column for each
    /// token. The values may be probabilities, log probabilities or logits.
    Posteriors(String),
    /// A path pattern of [vectors](formats.md#vectors), such as speaker embeddings, or one file that holds them all.
    /// Vectors without names must be in the order of the manifest's rows or of its sides. A side that has several
    /// vectors gets their mean.
    Vectors(String),
    /// A file of another program's scores for the trials that `phonoprint export --trials` lists. If the path contains
    /// `{enrol_sides}`, one file is read for each number of enrolment sides, which is how `run` writes them.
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
            choice::audio_keys(),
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
            FilesKey::Audio(files) => (Self::Audio(choice::read_audio(setup)?), files),
            FilesKey::Posteriors(files) => (Self::Posteriors(posteriors::read(setup)?), files),
            FilesKey::Vectors(files) => (Self::Vectors, files),
            FilesKey::Scores(files) => {
                let ColumnKey { column } = setup.section.read()?;
                (Self::Scores { column }, files)
            }
        })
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
