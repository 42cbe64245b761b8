//! Speech that a caller hands over as one side, from disk or from memory.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use phonoprint_audio::{Clip, float_wav};
use phonoprint_corpus::{Argument, DataFile, Identity, Span, read_bytes};
use phonoprint_error::{Error, ErrorKind, Result, list_some};
use phonoprint_extract::{Digest, Input, Selection, SideInputs, StreamSpec, Streams};

/// One speaker's part of one recording: one file or more, in any format that the store's streams
/// read. Nothing is read until a store is given it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Material(Vec<MaterialFile>);

#[derive(Debug, Clone, PartialEq)]
struct MaterialFile {
    data: DataFile,
    /// The one stream that it is for. Without this, it is for all of them.
    stream: Option<String>,
    selection: Selection,
}

impl Material {
    /// The file at `path`. The path `-` is standard input.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Self::of(DataFile::at(path))
    }

    /// The bytes of a file, which messages call `name`.
    pub fn from_bytes(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::of(DataFile::in_memory(name, bytes))
    }

    /// A transcript, or a lattice as text.
    pub fn from_text(text: &str) -> Self {
        Self::nameless("text", text.as_bytes().into())
    }

    /// Mono audio at `rate` samples a second, with full scale at ±1.
    pub fn from_samples(samples: &[f32], rate: u32) -> Self {
        Self::nameless("samples", float_wav(samples, rate))
    }

    /// These files and those of `more`, as one side.
    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// The same files, for one stream only. This is needed where a store's streams read different
    /// files.
    #[must_use]
    pub fn in_stream(self, stream: &str) -> Self {
        self.changing(|file| file.stream = Some(stream.into()))
    }

    /// Only one channel of each file: `1`, `2`, `A`, `B` or `mix`.
    #[must_use]
    pub fn with_channel(self, channel: &str) -> Self {
        self.changing(|file| file.selection.channel = Some(channel.into()))
    }

    /// Only these stretches of a recording or a timed transcript, in seconds.
    #[must_use]
    pub fn with_spans(self, spans: &[Span]) -> Self {
        self.changing(|file| file.selection.spans = Some(spans.to_vec()))
    }

    /// Only what one speaker says in each transcript, by the name that the transcript gives them.
    /// A file that names no speakers is refused, unless [spans](Self::with_spans) choose from it.
    #[must_use]
    pub fn with_speaker_label(self, label: &str) -> Self {
        self.changing(|file| file.selection.speaker_label = Some(label.into()))
    }

    /// Only one tier of each transcript, by its name or its number from 1.
    #[must_use]
    pub fn with_tier(self, tier: &str) -> Self {
        self.changing(|file| file.selection.tier = Some(tier.into()))
    }

    /// The inputs of every stream, for a side of `speaker` in `group`. The side is named after its
    /// files.
    pub(crate) fn inputs(
        &self,
        streams: &Streams,
        speaker: &str,
        group: Option<&str>,
    ) -> Result<SideInputs> {
        let mut side = SideInputs::default();
        let mut names: Vec<String> = Vec::new();
        let mut missing = Vec::new();
        for file in &self.0 {
            let data = repeatable(&file.data)?;
            for stream in file.streams(streams)? {
                let input = Input::new(stream, data.clone(), &file.selection);
                missing.extend(input.files().err());
                if !names.contains(&input.name()) {
                    names.push(input.name());
                }
                side.inputs
                    .entry(stream.name.clone())
                    .or_default()
                    .push(input);
            }
        }
        self.refuse_repeats()?;
        if let Some(name) = streams.keys().find(|name| !side.inputs.contains_key(*name)) {
            let message = format!("there is no file for stream {name:?}; add one");
            return Err(Error::request(message).cured_by(Argument::Stream));
        }
        missing.dedup();
        if let Some(first) = missing.first() {
            let message = format!("check the paths of the files:{}", list_some(&missing));
            return Err(Error {
                message,
                ..first.clone()
            });
        }
        side.identity = Identity {
            id: names.join(", "),
            speaker: speaker.into(),
            group: group.map(String::from),
            session: None,
        };
        Ok(side)
    }

    /// Its files as recordings, for which no store is needed.
    pub(crate) fn clips(&self) -> Result<Vec<Clip>> {
        self.refuse_repeats()?;
        let clip = |MaterialFile {
                        data, selection, ..
                    }: &MaterialFile| {
            if selection.speaker_label.is_some() && selection.spans.is_none() {
                return Err(Error::at(
                    ErrorKind::Request,
                    data.path(),
                    "a recording names no speakers; give their segments too",
                ));
            }
            let unknown = |error| Error::bad_file(data.path(), error).cured_by(Argument::Channel);
            Ok(Clip {
                file: repeatable(data)?,
                channel: selection
                    .channel
                    .as_deref()
                    .unwrap_or_default()
                    .parse()
                    .map_err(unknown)?,
                spans: selection.spans.clone(),
            })
        };
        self.0.iter().map(clip).collect()
    }

    /// For each of `all`, the place of the last one that is the same.
    pub(crate) fn last_places<'a>(
        all: impl DoubleEndedIterator<Item = &'a Self> + ExactSizeIterator,
    ) -> Vec<usize> {
        let mut by_path = BTreeMap::<_, Vec<(&Self, usize)>>::new();
        let mut places = vec![0; all.len()];
        for (place, material) in all.enumerate().rev() {
            let path = material.0.first().map(|file| file.data.path());
            let known = by_path.entry(path).or_default();
            let later = known.iter().find(|(other, _)| *other == material);
            places[place] = later.map_or(place, |(_, last)| *last);
            if later.is_none() {
                known.push((material, place));
            }
        }
        places
    }

    fn of(data: DataFile) -> Self {
        Self(vec![MaterialFile {
            data,
            stream: None,
            selection: Selection::default(),
        }])
    }

    /// Bytes without a name are called by their kind and the start of their digest.
    fn nameless(kind: &str, bytes: Vec<u8>) -> Self {
        let name = format!("{kind}-{:08x}", Digest::of(&bytes).short() as u32);
        Self::from_bytes(&name, bytes)
    }

    fn changing(mut self, change: impl Fn(&mut MaterialFile)) -> Self {
        self.0.iter_mut().for_each(change);
        self
    }

    fn refuse_repeats(&self) -> Result<()> {
        for (index, file) in self.0.iter().enumerate() {
            for earlier in &self.0[..index] {
                if matches!((&file.stream, &earlier.stream), (Some(one), Some(other)) if one != other)
                {
                    continue;
                }
                let spans = &file.selection.spans;
                let message = if file.data == earlier.data {
                    format!(
                        "{} is given twice; name each file once",
                        file.data.path().display()
                    )
                } else if spans.is_some() && *spans == earlier.selection.spans {
                    "segments are times in one recording; give one file".into()
                } else {
                    continue;
                };
                return Err(Error::request(message));
            }
        }
        Ok(())
    }
}

/// A store reads a file for each thing that it makes of it, so a pipe is taken into memory.
fn repeatable(data: &DataFile) -> Result<DataFile> {
    let is_pipe = data.is_standard_input() || data.path().exists() && !data.path().is_dir();
    if data.is_repeatable() || !is_pipe {
        return Ok(data.clone());
    }
    Ok(DataFile::in_memory(
        &data.path().to_string_lossy(),
        read_bytes(data)?,
    ))
}

impl MaterialFile {
    /// The streams that read it.
    fn streams<'a>(&self, streams: &'a Streams) -> Result<Vec<&'a StreamSpec>> {
        let all: Vec<&StreamSpec> = streams.values().collect();
        match &self.stream {
            Some(name) if streams.contains_key(name) => Ok(vec![&streams[name]]),
            None if all.iter().all(|stream| stream.pattern == all[0].pattern) => Ok(all),
            _ => {
                let (names, path) = (streams.keys(), self.data.path().display());
                let message =
                    format!("this store has the streams {names:?}; say which {path} is for");
                Err(Error::request(message).cured_by(Argument::Stream))
            }
        }
    }
}
