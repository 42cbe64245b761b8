//! Reading a stream's table.

use std::path::Path;

use phonoprint_corpus::Attacker;
use phonoprint_keys::{KeyGroup, NamedTable, Result, Section, all_keys};
use phonoprint_tokenizers::SphinxTask;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::files_key::files_key;
use super::setup::Setup;
use super::token_source::TokenSource;
use super::tokens;
use crate::{Attachments, Error, OnFault, SourceSpec, StreamSpec, TokenSpec};

#[derive(Deserialize, JsonSchema)]
struct SpeechKeys {
    /// A second path pattern, for testing across conditions. Sides are read from the stream's main files for training
    /// and enrolment, and from these files when they are tested. That includes the tests of background sides for
    /// cohorts, tuning, fusion and calibration, so the system learns about this condition. To test a system that has
    /// never met the condition, use `anonymised`.
    test: Option<String>,
    /// The channel to read where the manifest gives none: `"1"`, `"2"`, `"A"`, `"B"`, or `"mix"`.
    /// Without one, a file whose channels differ is an error.
    channel: Option<String>,
    /// Whether an utterance that this stream has no data for stops the run or is skipped. Skipped utterances are listed
    /// in the results.
    #[schemars(extend("default" = "error"))]
    missing: OnFault,
}

#[derive(Deserialize, JsonSchema)]
struct AnonymisedKey {
    /// A path pattern of the same speech after anonymisation, which only [`privacy`](../guides/privacy.md) reads. In a
    /// stream of `scores`, the pattern must contain `{attacker}`.
    anonymised: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct TierKey {
    /// The tier of a TextGrid, an ELAN file or an aligner's table, by its name or its number from 1.
    /// It may use columns, as in `"{speaker} - phones"`.
    tier: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct TranscriptKey {
    /// For `task = "align"`: the words to align with the audio. Give a manifest column such as `"{text}"`, a path
    /// pattern of text files, or one Kaldi `text` file. Without this key, the recognised words are aligned.
    transcript: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct FindSpeechKey {
    /// For `audio`: whether stretches of over 2 s [without speech](../guides/experiments.md#finding-the-speech) are
    /// left out.
    #[schemars(extend("default" = true))]
    find_speech: bool,
}

impl StreamSpec {
    /// A stream by itself, from any value that has a stream's keys. Relative paths start at `root`.
    pub fn from_value(name: &str, keys: &impl Serialize, root: &Path) -> Result<Self, Error> {
        let table = Table::try_from(keys).map_err(Error::config)?;
        Self::read(alone(name, table), root, Attachments::new()).map_err(Error::config)
    }

    /// The stream whose [portable](Self::to_portable) `settings` these are. Its recogniser's files
    /// are in `root`.
    pub fn from_portable(
        name: &str,
        settings: &str,
        attachments: Attachments,
        root: &Path,
    ) -> Result<Self, Error> {
        let table: Table = settings.parse().map_err(Error::config)?;
        Self::read(alone(name, table), root, attachments).map_err(Error::config)
    }

    /// Every key that a stream may have.
    pub fn key_groups() -> Vec<KeyGroup> {
        let mut groups = SourceSpec::key_groups();
        groups.extend([
            KeyGroup::of::<(
                SpeechKeys,
                FindSpeechKey,
                AnonymisedKey,
                TierKey,
                TranscriptKey,
            )>("Choosing speech from the files"),
            KeyGroup::of::<tokens::Keys>("Counting and cleaning up tokens"),
        ]);
        groups
    }

    /// Reads one table of a config. Files that are among the `attachments` are not read from disk.
    pub fn read(named: NamedTable, root: &Path, attachments: Attachments) -> Result<Self> {
        let section = Section::new(named.path, named.table, &all_keys(&Self::key_groups()))?;
        let files_key = files_key(&section)?;
        let mut setup = Setup {
            section,
            root,
            attachments,
        };
        let (source, pattern) = SourceSpec::read(&mut setup)?;
        let mut section = setup.section;
        let mut stream = Self {
            name: named.name,
            root: root.into(),
            pattern,
            test_pattern: None,
            anonymised: section.read::<AnonymisedKey>()?.anonymised,
            channel: None,
            tier: None,
            transcript: None,
            finds_speech: false,
            skips_missing: false,
            tokens: TokenSpec::read(&mut section, source.token_source(), source.has_words())?,
            source,
            attachments: setup.attachments,
            files_key,
            filled: Table::new(),
        };
        if !stream.has_scores() {
            let keys: SpeechKeys = section.read()?;
            stream.test_pattern = keys.test;
            stream.channel = keys.channel;
            stream.skips_missing = keys.missing == OnFault::Skip;
        }
        if let Some(pattern) = &stream.anonymised
            && stream.has_scores()
            && !pattern.contains(Attacker::PLACEHOLDER)
        {
            let problem =
                "must name a score file for each attacker, as in \"scores/{attacker}.tsv\"";
            return Err(section.error("anonymised", problem));
        }
        if stream.has_audio() {
            stream.finds_speech = section.read::<FindSpeechKey>()?.find_speech;
        }
        if stream.is_of(TokenSource::Strings) {
            stream.tier = section.read::<TierKey>()?.tier;
        }
        if let SourceSpec::Audio(audio) = &stream.source
            && audio.has_task(SphinxTask::Align)
        {
            stream.transcript = section.read::<TranscriptKey>()?.transcript;
        }
        stream.filled = section.finish(&format!("this stream of `{}`", stream.files_key))?;
        Ok(stream)
    }
}

/// The table of a stream that is in no config.
fn alone(name: &str, table: Table) -> NamedTable {
    NamedTable {
        name: name.into(),
        path: vec![name.into()],
        table,
    }
}
