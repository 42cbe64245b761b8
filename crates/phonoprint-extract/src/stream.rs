//! One source of material, as a config describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_cache::Digest;
use phonoprint_settings::{Key, Kind, Section};
use phonoprint_tokenizers::SphinxTask;
use serde_bytes::ByteBuf;
use toml::Table;

use crate::counting::{self, TokenSettings};
use crate::segment::Segment;
use crate::sources::{CHANNEL, Content, SOURCES, Setup, Source, TIER, TRANSCRIPT, tokenizer};
use crate::{Input, OutsideScores, Result, Selection, Workspace};

/// Streams by name.
pub type Streams = BTreeMap<String, Arc<Stream>>;

/// The content of the small files that a stream's keys name, such as a symbol table, by key.
pub type Attachments = BTreeMap<String, ByteBuf>;

const MISSING: Key = Key::new(
    "missing",
    Kind::Choice(|| vec!["error", "skip"]),
    "What to do about an utterance that the stream lacks. Those skipped are listed in the results. Default `\"error\"`.",
);
const TEST: Key = Key::new(
    "test",
    Kind::Text,
    "A second path pattern, from which a side is read when it is tested. Enrolment and the background keep the first.",
);

/// The keys of a stream, under headings.
pub fn key_groups() -> Vec<(&'static str, Vec<Key>)> {
    let mut groups = vec![(
        "Any stream",
        SOURCES
            .iter()
            .flat_map(|kind| kind.named_by)
            .chain(&[MISSING, TEST])
            .copied()
            .collect(),
    )];
    groups.extend(
        SOURCES
            .iter()
            .filter(|kind| !kind.keys.is_empty())
            .map(|kind| (kind.title, kind.keys.to_vec())),
    );
    groups.push(("Recognisers", tokenizer::KEYS.to_vec()));
    groups.push(("Counting and cleaning up tokens", counting::KEYS.to_vec()));
    groups
}

/// Every key of a stream.
pub fn keys() -> Vec<Key> {
    key_groups().into_iter().flat_map(|group| group.1).collect()
}

/// A stream whose settings have been checked.
pub struct Stream {
    /// Its name in the config.
    pub name: String,
    /// Its table with every default filled in.
    pub filled: Table,
    /// What a copy of the stream needs beside `filled`.
    pub attachments: Attachments,
    pub(crate) root: PathBuf,
    pub(crate) pattern: String,
    pub(crate) test_pattern: Option<String>,
    pub(crate) channel: Option<String>,
    pub(crate) tier: Option<String>,
    pub(crate) transcript: Option<String>,
    pub(crate) skips_missing: bool,
    pub(crate) source: Box<dyn Source>,
    pub(crate) tokens: TokenSettings,
    path_key: &'static str,
}

impl Stream {
    /// Reads the table of the stream `name`, which errors place at `path`. Relative paths start at
    /// `root`. A file among `attachments` is not read from disk.
    pub fn new(
        name: &str,
        path: Vec<String>,
        table: Table,
        root: &Path,
        attachments: Attachments,
    ) -> phonoprint_settings::Result<Self> {
        let mut section = Section::new(path, table, &keys())?;
        let all = || {
            SOURCES
                .iter()
                .flat_map(|kind| kind.named_by.iter().map(move |key| (kind, key)))
        };
        let (kind, key) = match all()
            .filter(|(_, key)| section.has(key))
            .collect::<Vec<_>>()[..]
        {
            [one] => one,
            [(_, first), (_, second), ..] => {
                let problem = format!(
                    "cannot stand beside `{}`; give each source a stream of its own",
                    first.name
                );
                return Err(section.error(second.name, problem));
            }
            [] => {
                let names: Vec<&str> = all().map(|(_, key)| key.name).collect();
                return Err(section.error(
                    names[0],
                    format!("is missing; a stream needs one of `{}`", names.join("`, `")),
                ));
            }
        };
        let pattern: String = section.required(key)?;
        let mut setup = Setup {
            key,
            pattern: &pattern,
            root,
            attachments,
            section,
        };
        let source = (kind.read)(&mut setup)?;
        let Setup {
            mut section,
            attachments,
            ..
        } = setup;
        let content = source.content();
        let tokens = TokenSettings::read(&mut section, content, source.has_words())?;
        let task = source.recogniser().and_then(|recogniser| recogniser.task());
        let has_files = content != Content::Scores;
        let mut text = |key: &Key, applies: bool| {
            if applies {
                section.optional::<String>(key)
            } else {
                Ok(None)
            }
        };
        let (test_pattern, channel) = (text(&TEST, has_files)?, text(&CHANNEL, has_files)?);
        let (tier, transcript) = (
            text(&TIER, content == Content::Strings)?,
            text(&TRANSCRIPT, task == Some(SphinxTask::Align))?,
        );
        let skips_missing = has_files && section.or::<String>(&MISSING, "error")? == "skip";
        let filled = section.finish(&format!("this stream of `{}`", key.name))?;
        let (name, root, path_key) = (name.into(), root.into(), key.name);
        Ok(Self {
            name,
            filled,
            attachments,
            root,
            pattern,
            test_pattern,
            channel,
            tier,
            transcript,
            skips_missing,
            source,
            tokens,
            path_key,
        })
    }

    /// What it holds.
    pub fn content(&self) -> Content {
        self.source.content()
    }

    /// Whether its tokens are words.
    pub fn has_words(&self) -> bool {
        self.tokens.has_words
    }

    /// The labels that name silence.
    pub fn pause_labels(&self) -> impl Iterator<Item = &str> {
        self.tokens.rules.pause_labels.iter().map(String::as_str)
    }

    /// Whether `other` reads the same files.
    pub fn has_files_of(&self, other: &Self) -> bool {
        self.pattern == other.pattern
    }

    /// Another system's scores, if that is what it holds.
    pub fn outside_scores(&self) -> Option<Arc<OutsideScores>> {
        self.source.outside_scores()
    }

    /// A digest of its recogniser's program, models and settings, if it has one. This finds the
    /// program and loads the models, so it fails if they are missing.
    pub fn recogniser(&self) -> Result<Option<String>> {
        self.source
            .recogniser()
            .map(|recogniser| Ok(recogniser.tokenizer()?.fingerprint().into()))
            .transpose()
    }

    /// A file as this stream's material. The stream's own channel and tier stand in for any not selected.
    pub fn input(&self, path: &Path, selection: &Selection) -> Input {
        Input {
            path: path.into(),
            matches: None,
            channel: selection.channel.clone().or_else(|| self.channel.clone()),
            spans: selection.spans.clone(),
            tier: selection
                .tier
                .clone()
                .or_else(|| self.tier.clone().filter(|tier| !tier.contains('{'))),
            transcript: None,
            listing: None,
        }
    }

    /// Its table for use without a manifest, with what only `example`, a manifest's row, can tell.
    pub fn settled(&self, example: &Input) -> Table {
        let mut table = self.filled.clone();
        table.extend(self.source.settled(example));
        table
    }

    /// Whether it aligns transcripts that a manifest supplies.
    pub fn has_transcripts(&self) -> bool {
        self.transcript.is_some()
    }

    /// Of all that decides what is made of a file, wherever the file is.
    pub(crate) fn fingerprint(&self) -> Result<Digest> {
        let mut settings = self.filled.clone();
        settings.retain(|key, _| ![self.path_key, TEST.name, MISSING.name].contains(&key));
        let digest = Digest::of(self.path_key)
            .and(settings.to_string())
            .and(self.recogniser()?.unwrap_or_default());
        Ok(self.attachments.values().fold(digest, Digest::and))
    }

    /// The material of `input`, the side's input number `position`.
    pub(crate) fn segments(
        &self,
        input: &Input,
        position: usize,
        workspace: &Workspace,
    ) -> Result<Vec<Segment>> {
        let entries = self.source.entries(&self.name, input, workspace)?;
        let has_several_keys = entries.iter().any(|entry| entry.key != entries[0].key);
        let segment = |entry: crate::segment::Entry| {
            let (name, pairing) = match (entry.key, &input.listing) {
                (Some(key), _) if has_several_keys => (key.clone(), key),
                (_, Some(listing)) => (listing.utt.clone(), listing.utt.clone()),
                (_, None) => (input.name(), position.to_string()),
            };
            Segment {
                path: input.path.clone(),
                name,
                pairing,
                offset: entry.offset,
                body: entry.body,
            }
        };
        Ok(entries.into_iter().map(segment).collect())
    }
}
