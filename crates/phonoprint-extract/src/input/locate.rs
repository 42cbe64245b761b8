//! From a manifest's rows to each stream's files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_corpus::{
    Argument, DataFile, Manifest, ManifestSide, ManifestUtterance, PathPattern, Span, read_text,
};
use rayon::prelude::*;

use super::inputs::{Listing, Place};
use crate::{
    Error, ErrorKind, Input, Memo, Needs, Result, Selection, SideInputs, StreamSpec, Streams,
    list_some,
};

/// The inputs that `needs` calls for, of the manifest's sides at the positions `wanted`.
///
/// Files that are missing are all reported together, except in streams that skip them.
pub fn locate(
    manifest: &Manifest,
    wanted: &[usize],
    streams: &Streams,
    needs: &Needs,
) -> Result<Vec<SideInputs>> {
    let without_inputs = |&position: &usize| SideInputs {
        identity: manifest.sides[position].identity.clone(),
        ..SideInputs::default()
    };
    let mut sides: Vec<SideInputs> = wanted.iter().map(without_inputs).collect();
    let mut first_lines: BTreeMap<String, usize> = BTreeMap::new();
    for name in needs.streams() {
        let stream = &streams[name];
        let mut all = inputs(manifest, stream, &stream.pattern)?;
        for (side, &position) in sides.iter_mut().zip(wanted) {
            side.inputs.insert(name.into(), take(&mut all[position]));
        }
        if let Some(pattern) = &stream.test_pattern {
            let mut all = inputs(manifest, stream, pattern)?;
            for (side, &position) in sides.iter_mut().zip(wanted) {
                side.test_inputs
                    .insert(name.into(), take(&mut all[position]));
            }
        }
        let missing: Vec<Error> = (sides.par_iter().zip(wanted))
            .flat_map_iter(|(side, &at)| missing_files(side, &manifest.sides[at], stream))
            .collect();
        for error in missing {
            let line = error.line.unwrap_or_default();
            first_lines.entry(error.message).or_insert(line);
        }
    }
    let problems: Vec<String> = (first_lines.iter())
        .map(|(problem, line)| format!("{problem} (manifest line {line})"))
        .collect();
    let count = match problems.len() {
        0 => return Ok(sides),
        1 => "1 file is".into(),
        several => format!("{several} files are"),
    };
    let message = format!(
        "{count} missing; check `corpus.root` and the streams' paths, or set `missing = \"skip\"` \
         in the stream:{}",
        list_some(&problems)
    );
    Err(Error::new(ErrorKind::Missing, message).cured_by(Argument::Root))
}

/// An error for each file that the side lacks, with the manifest's line.
fn missing_files(side: &SideInputs, listed: &ManifestSide, stream: &StreamSpec) -> Vec<Error> {
    let mut errors = Vec::new();
    for inputs in side.in_stream(&stream.name) {
        for (input, row) in inputs.iter().zip(&listed.utterances) {
            // A file that many sides share is not one utterance's to skip.
            if (!stream.skips_missing || input.is_shared())
                && let Err(error) = input.files()
            {
                let line = Some(row.line);
                errors.push(Error { line, ..error });
            }
        }
    }
    errors
}

/// Every side's inputs under one pattern.
fn inputs(manifest: &Manifest, stream: &StreamSpec, pattern: &str) -> Result<Vec<Vec<Input>>> {
    let in_stream = |error| Error::config(format!("stream {:?}: {error}", stream.name));
    let parse = |pattern: &str| PathPattern::new(pattern, manifest).map_err(in_stream);
    let paths = parse(pattern)?;
    let tiers = stream.tier.as_deref().map(parse).transpose()?;
    let transcripts = stream.transcript.as_deref().map(parse).transpose()?;
    let keyed_texts = Memo::default();
    let input = |row: &ManifestUtterance| {
        let fill = |pattern: &PathPattern| pattern.fill(row).map_err(in_stream);
        let span = Span {
            start: row.start.unwrap_or(0.0),
            end: row.end.unwrap_or(f64::INFINITY),
        };
        let said = |pattern| transcript(&stream.root, pattern, row, &keyed_texts);
        Ok(Input {
            file: DataFile::at(stream.root.join(fill(&paths)?)),
            matches: None,
            selection: Selection {
                channel: row.channel.clone().or_else(|| stream.channel.clone()),
                spans: row.start.or(row.end).map(|_| vec![span]),
                tier: tiers.as_ref().map(fill).transpose()?,
                speaker_label: row
                    .get("speaker_label")
                    .filter(|own| !own.is_empty())
                    .map(String::from),
            },
            stated: Selection::default(),
            transcript: transcripts.as_ref().map(said).transpose()?,
            listing: None,
            simulated: None,
            speech: None,
        })
    };
    let mut sides: Vec<Vec<Input>> = (manifest.sides.iter())
        .map(|side| side.utterances.iter().map(input).collect())
        .collect::<Result<_>>()?;
    add_listings(&mut sides, manifest, &paths);
    if pattern.contains('*') {
        let mut folders = HashMap::new();
        let mut known = HashMap::new();
        for input in sides.iter_mut().flatten() {
            let matches = known.entry(input.path().to_owned());
            let matches = matches.or_insert_with(|| matching(input.path(), &mut folders));
            input.matches = matches.clone();
        }
    }
    Ok(sides)
}

/// A row of the manifest, by the positions of its side and of itself in that side.
struct RowPlace {
    side: usize,
    utterance: usize,
}

/// Tells each input which other rows and sides name its file.
fn add_listings(sides: &mut [Vec<Input>], manifest: &Manifest, paths: &PathPattern) {
    let mut rows_by_file: HashMap<_, Vec<RowPlace>> = HashMap::new();
    for (side, inputs) in sides.iter().enumerate() {
        for (utterance, input) in inputs.iter().enumerate() {
            let file = (input.path().to_owned(), input.selection.tier.clone());
            let rows = rows_by_file.entry(file).or_default();
            rows.push(RowPlace { side, utterance });
        }
    }
    let row_at = |place: &RowPlace| &manifest.sides[place.side].utterances[place.utterance];
    let all: Arc<HashSet<_>> = Arc::new(manifest.utterances().map(|row| row.id.clone()).collect());
    for places in rows_by_file.values() {
        let mut lines: Vec<usize> = places.iter().map(|place| row_at(place).line).collect();
        lines.sort_unstable();
        let by_side: Vec<&[RowPlace]> = places.chunk_by(|a, b| a.side == b.side).collect();
        for (side_index, places) in by_side.iter().enumerate() {
            let side = &manifest.sides[places[0].side].identity;
            let siblings: Arc<[_]> = places.iter().map(|at| row_at(at).id.clone()).collect();
            for place in *places {
                let row = row_at(place);
                let audio = row.get("audio").map(Path::new);
                let recordings = [
                    row.get("recording"),
                    Some(side.id.as_str()),
                    row.get("file"),
                    side.session.as_deref(),
                    audio.and_then(|path| path.file_stem()?.to_str()),
                ];
                sides[place.side][place.utterance].listing = Some(Listing {
                    utt: row.id.clone(),
                    side: side.id.clone(),
                    recordings: recordings.into_iter().flatten().map(String::from).collect(),
                    has_own_file: paths.columns().any(|column| column == "utt"),
                    is_patterned: paths.columns().next().is_some(),
                    siblings: siblings.clone(),
                    all_utterances: all.clone(),
                    among_rows: Place {
                        index: lines.partition_point(|&line| line < row.line),
                        count: lines.len(),
                    },
                    among_sides: Place {
                        index: side_index,
                        count: by_side.len(),
                    },
                });
            }
        }
    }
}

/// The files that the `*` in a path's last part matches, in order. `folders` keeps sorted listings.
fn matching(path: &Path, folders: &mut HashMap<PathBuf, Vec<String>>) -> Option<Arc<[DataFile]>> {
    let folder = path.parent()?;
    let (before, after) = path.file_name()?.to_str()?.split_once('*')?;
    let names = folders.entry(folder.into()).or_insert_with(|| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.collect();
        names.sort_unstable();
        names
    });
    let matches = names[names.partition_point(|name| name.as_str() < before)..]
        .iter()
        .take_while(|name| name.starts_with(before))
        .filter(|name| name[before.len()..].ends_with(after));
    Some(matches.map(|name| folder.join(name).into()).collect())
}

/// What is said in a row's utterance: a cell of the row, a file of its own, or its line in a file
/// that is keyed by utterance.
fn transcript(
    root: &Path,
    pattern: &PathPattern,
    row: &ManifestUtterance,
    keyed_texts: &Memo<PathBuf, Arc<HashMap<String, String>>>,
) -> Result<String> {
    let filled = pattern.fill(row)?;
    let path = root.join(&filled);
    if let Some(column) = pattern.columns().next() {
        let is_the_cell = row.get(column) == Some(&filled) && !path.is_file();
        return Ok(if is_the_cell {
            filled
        } else {
            read_text(&path)?
        });
    }
    let lines = keyed_texts.get(path.clone(), || {
        let text = read_text(&path)?;
        let split = text
            .lines()
            .filter_map(|line| line.trim().split_once(char::is_whitespace));
        Ok(Arc::new(
            split.map(|(key, said)| (key.into(), said.into())).collect(),
        ))
    })?;
    let problem = || format!("has no line for utterance {:?}; add one", row.id);
    let said = lines.get(&row.id).cloned();
    said.ok_or_else(|| Error::bad_file(&path, problem()))
}
