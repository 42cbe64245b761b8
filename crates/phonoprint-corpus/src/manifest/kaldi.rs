//! A Kaldi data directory as a manifest.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Manifest;
use super::build::Builder;
use crate::error::quote;
use crate::input::filled_lines;
use crate::table::parse_seconds;
use crate::{Error, Result, decode_text, read_bytes};

const FILES: [&str; 6] = [
    "utt2spk",
    "wav.scp",
    "segments",
    "spk2gender",
    "reco2file_and_channel",
    "text",
];
const COLUMNS: [&str; 13] = [
    "utt",
    "side",
    "speaker",
    "session",
    "recording",
    "group",
    "audio",
    "channel",
    "start",
    "end",
    "file",
    "file_channel",
    "text",
];

pub(super) fn read_directory(folder: &Path) -> Result<Manifest> {
    let mut files = Vec::new();
    for name in FILES {
        let paths = [folder.join(name), folder.join(format!("{name}.gz"))];
        if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            files.push((name, read_bytes(path)?));
        }
    }
    let files: Vec<_> = files
        .iter()
        .map(|(name, bytes)| (*name, bytes.as_slice()))
        .collect();
    parse_kaldi_directory(folder, &files)
}

/// Parses the files of a Kaldi data directory, each given by its name. `folder` is for messages.
///
/// `utt2spk` is required. `wav.scp`, `segments`, `spk2gender`, `reco2file_and_channel` and `text`
/// add columns. A side is one speaker's utterances in one recording. It is named after the
/// recording, or `speaker-recording` if the recording has several speakers. The session is the
/// recording, or its file in `reco2file_and_channel`, which the two channels of a call share.
pub fn parse_kaldi_directory(folder: &Path, files: &[(&str, &[u8])]) -> Result<Manifest> {
    let mut texts = FxHashMap::default();
    for (name, bytes) in files {
        texts.insert(
            *name,
            decode_text(bytes).map_err(|error| error.in_file(&folder.join(name)))?,
        );
    }
    let load = |name, fields| {
        let parse = |text| {
            KeyedFile::parse(name, text, fields).map_err(|error| error.in_file(&folder.join(name)))
        };
        texts.get(name).map(String::as_str).map(parse).transpose()
    };
    let Some(speakers) = load("utt2spk", Some(1..=1))? else {
        let remedy = "name a manifest file or a Kaldi data directory";
        return Err(Error::new("the folder has no `utt2spk`", remedy).in_file(folder));
    };
    let directory = Directory {
        audio: load("wav.scp", Some(1..=usize::MAX))?,
        segments: load("segments", Some(3..=4))?,
        genders: load("spk2gender", Some(1..=1))?,
        files: load("reco2file_and_channel", Some(2..=2))?,
        text: load("text", None)?,
    };
    if let Some(segments) = &directory.segments {
        segments
            .check_times()
            .map_err(|error| error.in_file(&folder.join("segments")))?;
    }
    directory
        .manifest(&speakers)
        .map_err(|error| error.in_file(&folder.join("utt2spk")))
}

/// A file of `key value…` lines: each key's line and the rest of that line.
struct KeyedFile<'a> {
    name: &'a str,
    entries: IndexMap<&'a str, (usize, &'a str), rustc_hash::FxBuildHasher>,
}

impl<'a> KeyedFile<'a> {
    fn parse(
        name: &'a str,
        text: &'a str,
        fields: Option<std::ops::RangeInclusive<usize>>,
    ) -> Result<Self> {
        let mut entries = IndexMap::default();
        for (line, text) in filled_lines(text) {
            let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            if let Some(fields) = fields
                .as_ref()
                .filter(|fields| !fields.contains(&value.split_whitespace().count()))
            {
                let remedy = format!(
                    "a line of `{name}` has {} fields separated by spaces",
                    fields.start() + 1
                );
                return Err(
                    Error::new(format!("cannot read the line {}", quote(text)), remedy)
                        .at_line(line),
                );
            }
            if let Some((first, _)) = entries.insert(key, (line, value.trim())) {
                return Err(Error::new(
                    format!("{} is also on line {first}", quote(key)),
                    "delete one line",
                )
                .at_line(line));
            }
        }
        Ok(Self { name, entries })
    }

    fn check_times(&self) -> Result<()> {
        for (line, value) in self.entries.values() {
            for time in value
                .split_whitespace()
                .skip(1)
                .take(2)
                .filter(|time| !is_open_end(time))
            {
                parse_seconds(time).map_err(|error| error.at_line(*line))?;
            }
        }
        Ok(())
    }
}

/// Kaldi's `-1` for "to the end of the recording".
fn is_open_end(time: &str) -> bool {
    time.parse() == Ok(-1.0)
}

/// The value of `key` in a file that, if it exists, must have one.
fn look_up<'a>(file: &Option<KeyedFile<'a>>, key: &str) -> Result<&'a str> {
    let Some(file) = file else { return Ok("") };
    file.entries
        .get(key)
        .map(|(_, value)| *value)
        .ok_or_else(|| {
            Error::new(
                format!("{} has no line in `{}`", quote(key), file.name),
                "add one, or run Kaldi's utils/fix_data_dir.sh",
            )
        })
}

struct Directory<'a> {
    audio: Option<KeyedFile<'a>>,
    segments: Option<KeyedFile<'a>>,
    genders: Option<KeyedFile<'a>>,
    files: Option<KeyedFile<'a>>,
    text: Option<KeyedFile<'a>>,
}

impl Directory<'_> {
    fn manifest(&self, speakers: &KeyedFile<'_>) -> Result<Manifest> {
        let mut only_speaker = FxHashMap::default();
        for (utt, (_, speaker)) in &speakers.entries {
            let segment = look_up(&self.segments, utt).unwrap_or_default();
            let recording = segment.split_whitespace().next().unwrap_or(utt);
            let entry = only_speaker.entry(recording).or_insert(Some(*speaker));
            entry.take_if(|first| first != speaker);
        }
        let mut recordings_by_path = FxHashMap::<_, usize>::default();
        for (_, path) in self.audio.iter().flat_map(|audio| audio.entries.values()) {
            *recordings_by_path.entry(*path).or_default() += 1;
        }
        let context = Context {
            only_speaker,
            recordings_by_path,
        };
        let rows: Vec<_> = speakers
            .entries
            .iter()
            .map(|(utt, (line, speaker))| (*line, self.row(utt, speaker, &context)))
            .collect();
        let is_used = |&column: &usize| {
            column < 3
                || rows
                    .iter()
                    .any(|(_, row)| row.as_ref().is_ok_and(|cells| !cells[column].is_empty()))
        };
        let used: Vec<_> = (0..COLUMNS.len()).filter(is_used).collect();
        let mut builder = Builder::new(used.iter().map(|&column| COLUMNS[column]))?;
        for (line, row) in rows {
            match row {
                Ok(mut cells) => builder.add(
                    line,
                    used.iter()
                        .map(|&column| std::mem::take(&mut cells[column]))
                        .collect(),
                )?,
                Err(problem) => builder.problems.push(problem.at_line(line)),
            }
        }
        builder.finish()
    }

    /// One utterance's cells, in the order of [`COLUMNS`].
    fn row(
        &self,
        utt: &str,
        speaker: &str,
        context: &Context<'_>,
    ) -> Result<[String; COLUMNS.len()]> {
        let mut segment = look_up(&self.segments, utt)?.split_whitespace();
        let recording = segment.next().unwrap_or(utt);
        let start = segment.next().unwrap_or("");
        let end = segment.next().filter(|end| !is_open_end(end)).unwrap_or("");
        let segment_channel = segment
            .next()
            .and_then(|index| index.parse::<u16>().ok())
            .map(|index| (u32::from(index) + 1).to_string());
        let mut source = look_up(&self.files, recording)?.split_whitespace();
        let (file, file_channel) = (source.next().unwrap_or(""), source.next().unwrap_or(""));
        let entry = look_up(&self.audio, recording)?;
        let (audio, command_channel) = decoded_file(entry).unwrap_or((entry, None));
        // An audio file that one recording has to itself holds that channel alone.
        let has_own_file = context.recordings_by_path.get(entry) == Some(&1);
        let channel = segment_channel
            .as_deref()
            .or(command_channel)
            .unwrap_or(if has_own_file { "" } else { file_channel });
        let side = match context.only_speaker.get(recording) {
            Some(Some(_)) => recording.to_owned(),
            _ => format!("{speaker}-{recording}"),
        };
        let session = if file.is_empty() { recording } else { file };
        let group = look_up(&self.genders, speaker)?;
        let text = look_up(&self.text, utt).unwrap_or_default();
        Ok([
            utt,
            &side,
            speaker,
            session,
            recording,
            group,
            audio,
            channel,
            start,
            end,
            file,
            file_channel,
            text,
        ]
        .map(str::to_owned))
    }
}

struct Context<'a> {
    /// Each recording's speaker, or `None` if it has several.
    only_speaker: FxHashMap<&'a str, Option<&'a str>>,
    recordings_by_path: FxHashMap<&'a str, usize>,
}

/// The file and channel of a `wav.scp` command that does nothing but decode one.
fn decoded_file(entry: &str) -> Option<(&str, Option<&str>)> {
    let mut words = entry.strip_suffix('|')?.split_whitespace();
    let program = words.next()?.rsplit('/').next()?;
    let (mut file, mut channel) = (None, None);
    while let Some(word) = words.next() {
        match (program, word) {
            ("sph2pipe", "-c") => channel = words.next(),
            ("sph2pipe", "-f") => drop(words.next()),
            ("sph2pipe", "-p") | ("flac", "-c" | "-d" | "-s" | "-cd" | "-dc" | "-cds" | "-dcs") => {
            }
            ("sph2pipe" | "flac", _)
                if file.is_none()
                    && !word.starts_with('-')
                    && !word.contains(['|', '$', '"', '\'']) =>
            {
                file = Some(word)
            }
            _ => return None,
        }
    }
    Some((file?, channel))
}
