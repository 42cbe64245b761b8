//! One stream, checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phonoprint_corpus::Attacker;
use phonoprint_tokenizers::{Settings, SphinxTask};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::content::Content;
use super::setup::{Attachments, Setup};
use super::source::{SourceSpec, files_key};
use super::tokens::{self, TokenSpec};
use crate::Error;
use crate::corpus::OnFault;
use crate::table::{KeyGroup, NamedTable, Result, Section, all_keys};

/// Streams by name.
pub type Streams = BTreeMap<String, StreamSpec>;

/// One source of tokens or vectors.
#[derive(Debug, Clone)]
pub struct StreamSpec {
    /// Its name in the config.
    pub name: String,
    /// Where relative paths start.
    pub root: PathBuf,
    /// The path pattern of its files.
    pub pattern: String,
    /// The pattern from which a side is read when it is tested, if that is another.
    pub test_pattern: Option<String>,
    /// The pattern of the same material once it is anonymised, if there is one.
    pub anonymised: Option<String>,
    /// The channel to read where none is chosen.
    pub channel: Option<String>,
    /// The tier, which may use the manifest's columns.
    pub tier: Option<String>,
    /// Where the words to align are.
    pub transcript: Option<String>,
    /// Whether an utterance that the stream lacks is left out and listed.
    pub skips_missing: bool,
    /// How its files are read.
    pub source: SourceSpec,
    /// How its tokens are weighted and cleaned up.
    pub tokens: TokenSpec,
    /// The small files that its keys name.
    pub attachments: Attachments,
    /// The key whose value is `pattern`.
    pub(crate) files_key: String,
    pub(crate) filled: Table,
}

#[derive(Deserialize, JsonSchema)]
struct SpeechKeys {
    /// A second path pattern, from which a side is read when it is tested. Models are enrolled and
    /// fitted on the first, but the background's sides are tested too, for cohorts, tuning, fusion
    /// and calibration. So the system knows this condition; for one that does not, see `anonymised`.
    test: Option<String>,
    /// The channel to read where the manifest gives none: `"1"`, `"2"`, `"A"`, `"B"`, or `"mix"`.
    /// Without one, a file whose channels differ is an error.
    channel: Option<String>,
    /// What to do about an utterance that the stream lacks. Those skipped are listed in the results.
    #[schemars(extend("default" = "error"))]
    missing: OnFault,
}

#[derive(Deserialize, JsonSchema)]
struct AnonymisedKey {
    /// A path pattern of the same material after anonymisation, for [`privacy`](privacy.md). For
    /// `scores`, it has `{attacker}` in it. Other commands read the originals.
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
    /// For `task = "align"`: a manifest column such as `"{text}"`, a path pattern of text files, or
    /// one Kaldi `text` file. Without it, the recognised words are aligned.
    transcript: Option<String>,
}

impl StreamSpec {
    /// A stream by itself, from any value that has a stream's keys. Relative paths start at `root`.
    pub fn from_value(name: &str, keys: &impl Serialize, root: &Path) -> Result<Self, Error> {
        let table = Table::try_from(keys).map_err(Error::config)?;
        Self::alone(name, table, root, Attachments::new())
    }

    /// What it holds.
    pub fn content(&self) -> Content {
        self.source.content()
    }

    /// Whether it holds strings of words.
    pub fn has_prose(&self) -> bool {
        self.tokens.has_words && self.content() == Content::Strings
    }

    /// Whether its counts are the phone loop's, over every path.
    pub fn has_soft_counts(&self) -> bool {
        self.content() == Content::Likelihoods && !self.tokens.is_one_best
    }

    /// Its recogniser, if it has one.
    pub fn recogniser(&self) -> Option<&Settings> {
        match &self.source {
            SourceSpec::Audio(audio) => audio.recogniser.as_ref(),
            _ => None,
        }
    }

    /// The settings that decide what is made of a file, without those that say where files are.
    pub fn cache_key(&self) -> String {
        let mut settings = self.filled.clone();
        settings[&self.files_key] = "".into();
        settings.retain(|key, _| !["test", "anonymised", "missing"].contains(&key));
        settings.to_string()
    }

    pub(super) fn alone(
        name: &str,
        table: Table,
        root: &Path,
        attachments: Attachments,
    ) -> Result<Self, Error> {
        let named = NamedTable {
            name: name.into(),
            path: vec![name.into()],
            table,
        };
        Self::read(named, root, attachments).map_err(Error::config)
    }

    pub(crate) fn key_groups() -> Vec<KeyGroup> {
        let mut groups = SourceSpec::key_groups();
        groups.extend([
            KeyGroup::of::<(SpeechKeys, AnonymisedKey, TierKey, TranscriptKey)>(
                "Choosing speech from the files",
            ),
            KeyGroup::of::<tokens::Keys>("Counting and cleaning up tokens"),
        ]);
        groups
    }

    pub(crate) fn read(named: NamedTable, root: &Path, attachments: Attachments) -> Result<Self> {
        let section = Section::new(named.path, named.table, &all_keys(&Self::key_groups()))?;
        let files_key = files_key(&section)?;
        let mut setup = Setup {
            section,
            root,
            attachments,
        };
        let (source, pattern) = SourceSpec::read(&mut setup)?;
        let mut section = setup.section;
        let content = source.content();
        let mut stream = Self {
            name: named.name,
            root: root.into(),
            pattern,
            test_pattern: None,
            anonymised: section.read::<AnonymisedKey>()?.anonymised,
            channel: None,
            tier: None,
            transcript: None,
            skips_missing: false,
            tokens: TokenSpec::read(&mut section, content, source.has_words())?,
            source,
            attachments: setup.attachments,
            files_key,
            filled: Table::new(),
        };
        if content != Content::Scores {
            let keys: SpeechKeys = section.read()?;
            stream.test_pattern = keys.test;
            stream.channel = keys.channel;
            stream.skips_missing = keys.missing == OnFault::Skip;
        }
        if let Some(pattern) = &stream.anonymised
            && content == Content::Scores
            && !pattern.contains(Attacker::PLACEHOLDER)
        {
            let problem =
                "must name a score file for each attacker, as in \"scores/{attacker}.tsv\"";
            return Err(section.error("anonymised", problem));
        }
        if content == Content::Strings {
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
