//! A `[conditions.NAME]` table: a condition that a store is to cover beside the built-in ones.

use std::path::{Path, PathBuf};

use phonoprint_keys::{KeyGroup, Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Streams;

/// The name of the condition that the background itself is in.
pub const ORIGINAL_CONDITION: &str = "original";

/// A condition of the user's.
#[derive(Debug, Clone)]
pub struct ConditionSpec {
    /// Its name in the config, and in verdicts.
    pub name: String,
    /// How the background gets into it.
    pub source: ConditionSource,
}

/// How the background gets into a condition.
#[derive(Debug, Clone)]
pub enum ConditionSource {
    /// A program and its arguments, which changes each piece of audio.
    Command(Vec<String>),
    /// The background as it was recorded or typed another way.
    Files {
        /// The path pattern that takes the place of the streams' own.
        pattern: String,
        /// The streams that it is for.
        streams: Vec<String>,
    },
    /// A recording whose band and noise are imitated.
    Like(PathBuf),
}

#[derive(Deserialize, JsonSchema)]
struct ConditionKeys {
    /// A program and its arguments, run without a shell on each piece of the background's audio.
    /// `{audio}` is a mono 16-bit WAV file at 16 kHz, and `{out}` the WAV file to write; without
    /// `{out}`, standard output is read, in any audio format.
    #[schemars(length(min = 1))]
    command: Option<Vec<String>>,
    /// A path pattern of the background's speech as it already exists in this condition, in any kind of file that the
    /// streams read.
    files: Option<String>,
    /// With `files`: the stream that they are for, where the config's streams read different files.
    stream: Option<String>,
    /// A recording to imitate. The background's audio is given its range of frequencies and its steady noise.
    like: Option<PathBuf>,
}

impl ConditionSpec {
    /// The condition that imitates the recording at `path`, and is named after it.
    pub fn like(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: format!("like {name}"),
            source: ConditionSource::Like(path.into()),
        }
    }

    /// Every key that a condition may have.
    pub fn keys() -> KeyGroup {
        KeyGroup::of::<ConditionKeys>("")
    }

    /// Reads the table of the condition called `name`.
    pub fn read(name: &str, section: &mut Section, streams: &Streams, root: &Path) -> Result<Self> {
        let keys: ConditionKeys = section.read()?;
        let has_audio = streams.values().any(|stream| stream.has_audio());
        if keys.stream.is_some() && keys.files.is_none() {
            return Err(section.error("stream", "has no effect without `files`; remove it"));
        }
        let source = match (keys.command, keys.files, keys.like) {
            (None, Some(pattern), None) => ConditionSource::Files {
                pattern,
                streams: sharing_files(streams, keys.stream.as_deref())
                    .map_err(|problem| section.error("stream", problem))?,
            },
            (Some(words), None, None) if has_audio => ConditionSource::Command(words),
            (None, None, Some(path)) if has_audio => ConditionSource::Like(root.join(path)),
            (Some(_), None, None) | (None, None, Some(_)) => {
                return Err(section.error("files", "is needed, since no stream reads `audio`; give the background's files in this condition"));
            }
            _ => {
                return Err(section.error(
                    "command",
                    "or `files` or `like` is needed; give exactly one of them",
                ));
            }
        };
        Ok(Self {
            name: name.into(),
            source,
        })
    }
}

/// The streams that read the same files as the one that is named, or else all, which then must.
fn sharing_files(streams: &Streams, name: Option<&str>) -> Result<Vec<String>, String> {
    let is_meant =
        |own: &&String| name.is_none_or(|name| own.split('@').next() == Some(name) || *own == name);
    let pattern = streams
        .keys()
        .find(is_meant)
        .map(|own| &streams[own].pattern);
    let sharing = streams
        .values()
        .filter(|stream| Some(&stream.pattern) == pattern);
    let sharing: Vec<String> = sharing.map(|stream| stream.name.clone()).collect();
    if sharing.is_empty() || name.is_none() && sharing.len() < streams.len() {
        return Err(format!(
            "must say which of the streams {:?} the files are for",
            streams.keys()
        ));
    }
    Ok(sharing)
}
