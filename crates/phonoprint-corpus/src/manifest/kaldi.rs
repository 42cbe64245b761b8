//! A Kaldi data directory as a manifest.

use std::ops::RangeInclusive;
use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::build::Builder;
use super::records::Manifest;
use crate::error::{Place, Problems, quote};
use crate::input::filled_lines;
use crate::number::parse_seconds;
use crate::{DataFile, Error, Result, read_text};

/// The manifest's columns, each with one utterance's cell.
type Row = [(&'static str, String); 12];

pub(super) fn read_directory(folder: &Path) -> Result<Manifest> {
    read_kaldi_directory(folder, |name| {
        let paths = [folder.join(name), folder.join(format!("{name}.gz"))];
        let mut present = paths.iter().filter(|path| path.symlink_metadata().is_ok());
        present.next().map(DataFile::at)
    })
}

/// Reads a Kaldi data directory, whose files `find` gives by name. `folder` is for messages.
///
/// `utt2spk` is required. `wav.scp`, `segments`, `spk2gender`, `reco2file_and_channel` and `text`
/// add columns. A side is one speaker's utterances in one recording. It is named after the
/// recording, or `speaker-recording` if the recording has several speakers. There is no session,
/// since two recordings may be of one occasion.
pub fn read_kaldi_directory(
    folder: &Path,
    find: impl Fn(&str) -> Option<DataFile>,
) -> Result<Manifest> {
    let load = |name, fields| {
        find(name)
            .map(|file| KeyedFile::read(name, file, fields))
            .transpose()
    };
    let Some(speakers) = load("utt2spk", 1..=1)? else {
        let remedy = "name a manifest file or a Kaldi data directory";
        return Err(Error::new("the folder has no `utt2spk`", remedy).in_file(folder));
    };
    let directory = Directory {
        audio: load("wav.scp", 1..=usize::MAX)?,
        segments: load("segments", 3..=4)?,
        genders: load("spk2gender", 1..=1)?,
        files: load("reco2file_and_channel", 2..=2)?,
        text: load("text", 0..=usize::MAX)?,
    };
    if let Some(segments) = &directory.segments {
        segments.check_times().in_file(segments.file.path())?;
    }
    directory.manifest(&speakers).in_file(speakers.file.path())
}

/// A file of `key value…` lines: each key's line and the rest of that line.
struct KeyedFile {
    name: &'static str,
    file: DataFile,
    entries: IndexMap<String, (usize, String), rustc_hash::FxBuildHasher>,
}

impl KeyedFile {
    /// `fields` is how many may follow a key.
    fn read(name: &'static str, file: DataFile, fields: RangeInclusive<usize>) -> Result<Self> {
        let mut entries = IndexMap::default();
        for (line, text) in filled_lines(&read_text(&file)?) {
            let fail = |cause, remedy| Error::new(cause, remedy).at_line(line).in_file(file.path());
            let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            if !fields.contains(&value.split_whitespace().count()) {
                let least = fields.start() + 1;
                let remedy = format!("a line of `{name}` has {least} fields separated by spaces");
                let cause = format!("cannot read the line {}", quote(text));
                return Err(fail(cause, remedy));
            }
            if let Some((first, _)) = entries.insert(key.into(), (line, value.trim().into())) {
                let cause = format!("{} is also on line {first}", quote(key));
                return Err(fail(cause, "delete one line".into()));
            }
        }
        Ok(Self {
            name,
            file,
            entries,
        })
    }

    fn check_times(&self) -> Result<()> {
        for (line, value) in self.entries.values() {
            let times = value.split_whitespace().skip(1).take(2);
            for time in times.filter(|time| !is_open_end(time)) {
                parse_seconds(time).at_line(*line)?;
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
fn look_up<'a>(file: &'a Option<KeyedFile>, key: &str) -> Result<&'a str> {
    let Some(file) = file else { return Ok("") };
    let Some((_, value)) = file.entries.get(key) else {
        let cause = format!("{} has no line in `{}`", quote(key), file.name);
        return Err(Error::new(
            cause,
            "add one, or run Kaldi's utils/fix_data_dir.sh",
        ));
    };
    Ok(value)
}

struct Directory {
    audio: Option<KeyedFile>,
    segments: Option<KeyedFile>,
    genders: Option<KeyedFile>,
    files: Option<KeyedFile>,
    text: Option<KeyedFile>,
}

impl Directory {
    fn manifest(&self, speakers: &KeyedFile) -> Result<Manifest> {
        let mut sharing = Sharing::default();
        for (utt, (_, speaker)) in &speakers.entries {
            let segment = look_up(&self.segments, utt).unwrap_or_default();
            let recording = segment.split_whitespace().next().unwrap_or(utt);
            let only = sharing.only_speaker.entry(recording);
            only.or_insert(Some(speaker))
                .take_if(|first| first != speaker);
        }
        for (_, path) in self.audio.iter().flat_map(|audio| audio.entries.values()) {
            *sharing.recordings_by_path.entry(path).or_default() += 1;
        }
        let mut rows = Vec::new();
        let mut problems = Problems::default();
        for (utt, (line, speaker)) in &speakers.entries {
            match self.row(utt, speaker, &sharing) {
                Ok(row) => rows.push((*line, row)),
                Err(problem) => problems.push(problem.at_line(*line)),
            }
        }
        // Columns that are empty throughout are left out.
        let mut columns = vec!["utt", "side", "speaker"];
        if let Some((_, first)) = rows.first() {
            let is_filled = |&at: &usize| rows.iter().any(|(_, row)| !row[at].1.is_empty());
            columns = (0..first.len())
                .filter(is_filled)
                .map(|at| first[at].0)
                .collect();
        }
        let mut builder = Builder::new(columns.iter().copied())?;
        builder.problems = problems;
        for (line, row) in rows {
            let kept = row.into_iter().filter(|(name, _)| columns.contains(name));
            builder.add(line, kept.map(|(_, cell)| cell).collect())?;
        }
        builder.finish()
    }

    fn row(&self, utt: &str, speaker: &str, sharing: &Sharing<'_>) -> Result<Row> {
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
        let has_own_file = sharing.recordings_by_path.get(entry) == Some(&1);
        let channel = segment_channel
            .as_deref()
            .or(command_channel)
            .unwrap_or(if has_own_file { "" } else { file_channel });
        let side = match sharing.only_speaker.get(recording) {
            Some(Some(_)) => recording.to_owned(),
            _ => format!("{speaker}-{recording}"),
        };
        let cells = [
            ("utt", utt),
            ("side", &side),
            ("speaker", speaker),
            ("recording", recording),
            ("group", look_up(&self.genders, speaker)?),
            ("audio", audio),
            ("channel", channel),
            ("start", start),
            ("end", end),
            ("file", file),
            ("file_channel", file_channel),
            ("text", look_up(&self.text, utt).unwrap_or_default()),
        ];
        Ok(cells.map(|(column, cell)| (column, cell.to_owned())))
    }
}

/// Which recordings have several speakers, and which audio files hold several recordings.
#[derive(Default)]
struct Sharing<'a> {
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
        let is_path = !word.starts_with('-') && !word.contains(['|', '$', '"', '\'']);
        match (program, word) {
            ("sph2pipe", "-c") => channel = words.next(),
            ("sph2pipe", "-f") => drop(words.next()),
            ("sph2pipe", "-p") => {}
            ("flac", "-c" | "-d" | "-s" | "-cd" | "-dc" | "-cds" | "-dcs") => {}
            // These only say how the output is packed. Before the file, they would say how to read it.
            ("sox", "-t" | "-b") if file.is_some() => drop(words.next()),
            ("sox", "-R" | "-") if file.is_some() => {}
            ("sph2pipe" | "flac" | "sox", _) if file.is_none() && is_path => file = Some(word),
            _ => return None,
        }
    }
    Some((file?, channel))
}
