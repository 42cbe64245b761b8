//! The kinds of file that a stream can read. Each has a module, and a line in [`SOURCES`].

mod audio;
mod lattices;
mod posteriors;
pub(crate) mod recognised;
pub(crate) mod recogniser;
mod scores;
pub(crate) mod tokenizer;
mod transcripts;
mod vectors;

use std::path::Path;
use std::sync::Arc;

use phonoprint_settings::{Key, Kind, Section};
use speech_features::{FrameSettings, PhoneSet};

pub use self::scores::OutsideScores;
use crate::archive::Archive;
use crate::segment::{Body, Entry};
use crate::select::select;
use crate::{Attachments, Input, Marks, Result, Workspace};

pub(crate) const SOURCES: &[SourceKind] = &[
    lattices::SOURCE,
    transcripts::SOURCE,
    audio::SOURCE,
    posteriors::SOURCE,
    vectors::SOURCE,
    scores::SOURCE,
];

pub(crate) const CHANNEL: Key = Key::new(
    "channel",
    Kind::Text,
    "The channel to read where the manifest gives none: `\"1\"`, `\"2\"`, `\"A\"`, `\"B\"`, or `\"mix\"`. \
     Without one, a file whose channels differ is an error.",
);
pub(crate) const TIER: Key = Key::new(
    "tier",
    Kind::Text,
    "The TextGrid tier, where there are several. It may use columns, as in `\"{speaker} - phones\"`.",
);
pub(crate) const TRANSCRIPT: Key = Key::new(
    "transcript",
    Kind::Text,
    "For `task = \"align\"`: a manifest column such as `\"{text}\"`, a path pattern of text files, or one Kaldi \
     `text` file. Without it, the recognised words are aligned.",
);
const SYMBOLS: Key = Key::new(
    "symbols",
    Kind::Text,
    "A table such as Kaldi's `phones.txt` that names integer labels, in lattices or transcripts.",
);
const FRAME_SHIFT: Key = Key::new(
    "frame_shift",
    Kind::Positive(1.0),
    "Seconds per frame. Default 0.01 for Kaldi lattices (chain models need 0.03), and 0.02 for posteriors.",
);

/// What a stream holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Lattices of phones or words.
    Lattices,
    /// Strings of tokens.
    Strings,
    /// A CTC model's posteriors.
    Posteriors,
    /// Vectors made elsewhere.
    Vectors,
    /// Cepstral frames.
    Cepstra,
    /// Cepstral frames with phone classes, for MLLR transforms.
    ClassedCepstra,
    /// Syllables with their prosody.
    Syllables,
    /// Another system's scores.
    Scores,
}

impl Content {
    /// Whether n-grams can be counted in it.
    pub fn has_tokens(self) -> bool {
        matches!(self, Self::Lattices | Self::Strings | Self::Posteriors)
    }
}

/// How a config asks for one kind of source.
pub(crate) struct SourceKind {
    /// The heading of its keys in the reference.
    pub title: &'static str,
    /// The keys whose path pattern selects it.
    pub named_by: &'static [Key],
    /// Its other keys.
    pub keys: &'static [Key],
    pub read: fn(&mut Setup) -> phonoprint_settings::Result<Box<dyn Source>>,
}

/// What a source is made from.
pub(crate) struct Setup<'a> {
    /// The key that selected it, and that key's value.
    pub key: &'a Key,
    pub pattern: &'a str,
    pub root: &'a Path,
    pub section: Section,
    pub attachments: Attachments,
}

impl Setup<'_> {
    /// Parses the small file that `key` names, if it is set, and keeps its bytes with the stream.
    fn attach<T, E: Into<crate::Error>>(
        &mut self,
        key: &Key,
        parse: impl FnOnce(&[u8], &Path) -> std::result::Result<T, E>,
    ) -> phonoprint_settings::Result<Option<T>> {
        let Some(path) = self.section.optional::<String>(key)? else {
            return Ok(None);
        };
        let path = self.root.join(path);
        let read = || -> Result<T> {
            if !self.attachments.contains_key(key.name) {
                self.attachments.insert(
                    key.name.into(),
                    phonoprint_corpus::read_bytes(&path)?.into(),
                );
            }
            parse(&self.attachments[key.name], &path).map_err(Into::into)
        };
        read().map(Some).map_err(|error| {
            self.section.error(
                key.name,
                format!("names a file that cannot be used: {error}"),
            )
        })
    }
}

/// A reader of one kind of file.
pub(crate) trait Source: Send + Sync {
    fn content(&self) -> Content;

    /// What the stream called `stream` holds for one utterance.
    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>>;

    /// Finds what is wrong with an input, without slow work.
    fn check(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<()> {
        self.entries(stream, input, workspace).map(drop)
    }

    /// What identifies the input's material beyond its entries, the last of which starts at `last_offset`.
    fn marks(&self, _input: &Input, _last_offset: f64, _workspace: &Workspace) -> Result<Marks> {
        Ok(Marks::default())
    }

    /// Settings that follow from a manifest's `example` row, for reading files like it without one.
    fn settled(&self, _example: &Input) -> toml::Table {
        toml::Table::new()
    }

    /// Whether its tokens are words, unless the config says otherwise.
    fn has_words(&self) -> bool {
        false
    }

    /// Does ahead of time whatever is quicker in batches.
    fn prepare(
        &self,
        _stream: &str,
        _inputs: &[&Input],
        _workspace: &Workspace,
        _skips_bad_files: bool,
    ) -> Result<()> {
        Ok(())
    }

    fn recogniser(&self) -> Option<&recogniser::Recogniser> {
        None
    }

    fn acoustic_settings(&self) -> Option<(FrameSettings, PhoneSet)> {
        None
    }

    fn outside_scores(&self) -> Option<Arc<OutsideScores>> {
        None
    }
}

/// The input's share of what `read` finds in its files. A file that several rows name is read once.
fn from_files(
    stream: &str,
    input: &Input,
    workspace: &Workspace,
    read: impl Fn(&Path) -> Result<Vec<Entry>>,
) -> Result<Vec<Entry>> {
    let load = || {
        let mut entries = Vec::new();
        for path in input.files()? {
            let mut own = read(path)?;
            // One of the files that a `*` matches is known by its name, unless it is a table of vectors.
            if input.matches.is_some()
                && !matches!(
                    own[..],
                    [
                        Entry {
                            body: Body::Vector(_),
                            ..
                        },
                        _,
                        ..
                    ]
                )
            {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                own.iter_mut()
                    .filter(|entry| entry.key.is_none())
                    .for_each(|entry| entry.key = Some(name.trim_end_matches(".gz").into()));
            }
            entries.append(&mut own);
        }
        Ok(Arc::new(Archive::new(entries)))
    };
    let archive = match &input.listing {
        Some(listing) if listing.row.1 > 1 => workspace.archives.get(
            (stream.into(), input.path.clone(), input.tier.clone()),
            load,
        )?,
        _ => load()?,
    };
    select(&archive, input)
}

/// Whether the file is a recording, by its first bytes. A pipe is not looked into.
fn is_recording(path: &Path) -> bool {
    use std::io::Read;
    let mut head = Vec::new();
    let mut read = || {
        std::fs::File::open(path)?
            .take(phonoprint_audio::SIGNATURE_BYTES as u64)
            .read_to_end(&mut head)
    };
    path.is_file() && read().is_ok() && phonoprint_audio::is_audio(&head)
}

/// Says what to do with a recording that was given in place of a recogniser's output.
pub(crate) fn unless_recording(path: &Path, error: impl Into<crate::Error>) -> crate::Error {
    let remedy = "is a recording, but this stream reads a recogniser's output; decode it with `phonoprint tokenize`, \
                  or use a stream with `audio = …`";
    if is_recording(path) {
        crate::Error::in_file(path, remedy)
    } else {
        error.into()
    }
}
