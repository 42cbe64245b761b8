//! From a manifest's rows to each stream's files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use phonoprint_corpus::{Manifest, ManifestUtterance, PathPattern, read_text};
use rayon::prelude::*;

use crate::archive::Memo;
use crate::input::Listing;
use crate::{Error, Identity, Input, Result, Span, Stream, Streams, list_some};

/// Where one side's material is.
#[derive(Debug, Clone)]
pub struct SideInputs {
    /// The side.
    pub identity: Identity,
    /// By the stream's name.
    pub streams: BTreeMap<String, StreamInputs>,
}

/// Where one side's material is in one stream.
#[derive(Debug, Clone, Default)]
pub struct StreamInputs {
    /// Its utterances.
    pub inputs: Vec<Input>,
    /// The same when the side is tested, if the stream has other files for that.
    pub as_test: Option<Vec<Input>>,
}

/// The inputs of the manifest's sides at the positions `wanted`, in the streams called `names`.
/// Files that are missing are all reported together, except in streams that skip them.
pub fn locate(
    manifest: &Manifest,
    wanted: &[usize],
    streams: &Streams,
    names: &[&str],
) -> Result<Vec<SideInputs>> {
    let identity = |&side: &usize| SideInputs {
        identity: (&manifest.sides[side]).into(),
        streams: BTreeMap::new(),
    };
    let mut sides: Vec<SideInputs> = wanted.iter().map(identity).collect();
    let mut missing: BTreeMap<String, usize> = BTreeMap::new();
    for &name in names {
        let stream = &streams[name];
        let mut all = inputs(manifest, stream, &stream.pattern)?;
        let mut tests = stream
            .test_pattern
            .as_ref()
            .map(|pattern| inputs(manifest, stream, pattern))
            .transpose()?;
        for (side, &position) in sides.iter_mut().zip(wanted) {
            let own = StreamInputs {
                inputs: take(&mut all[position]),
                as_test: tests.as_mut().map(|all| take(&mut all[position])),
            };
            side.streams.insert(name.into(), own);
        }
        let lacking = |(side, &position): (&SideInputs, &usize)| {
            let (own, rows) = (
                &side.streams[name],
                manifest.sides[position].utterances.iter().cycle(),
            );
            let inputs = own
                .inputs
                .iter()
                .chain(own.as_test.iter().flatten())
                .zip(rows);
            // A file that many sides share is not one utterance's to skip.
            let required = inputs.filter(|(input, _)| !stream.skips_missing || input.is_shared());
            required
                .filter_map(|(input, row)| Some((input.files().err()?.to_string(), row.line)))
                .collect::<Vec<_>>()
        };
        for (problem, line) in sides
            .par_iter()
            .zip(wanted)
            .flat_map_iter(lacking)
            .collect::<Vec<_>>()
        {
            missing.entry(problem).or_insert(line);
        }
    }
    if missing.is_empty() {
        return Ok(sides);
    }
    let problems: Vec<String> = missing
        .iter()
        .map(|(problem, line)| format!("{problem} (manifest line {line})"))
        .collect();
    Err(Error::Missing(format!(
        "{} missing; check `corpus.root` and the streams' paths, or set `missing = \"skip\"` in the stream:{}",
        if problems.len() == 1 {
            "1 file is".into()
        } else {
            format!("{} files are", problems.len())
        },
        list_some(&problems)
    )))
}

/// Every side's inputs under one pattern.
fn inputs(manifest: &Manifest, stream: &Stream, pattern: &str) -> Result<Vec<Vec<Input>>> {
    let in_stream = |error| Error::setup(format!("stream {:?}: {error}", stream.name));
    let parse = |pattern: &str| PathPattern::new(pattern, manifest).map_err(in_stream);
    let has_star = pattern.contains('*');
    let pattern = parse(pattern)?;
    let tier = stream.tier.as_deref().map(parse).transpose()?;
    let transcript = stream.transcript.as_deref().map(parse).transpose()?;
    let texts = Memo::default();
    let own_file = pattern.columns().any(|column| column == "utt");
    let input = |row: &ManifestUtterance| -> Result<Input> {
        let fill = |pattern: &PathPattern| pattern.fill(row).map_err(in_stream);
        let span = Span {
            start: row.start.unwrap_or(0.0),
            end: row.end,
        };
        Ok(Input {
            path: stream.root.join(fill(&pattern)?),
            matches: None,
            channel: row.channel.clone().or_else(|| stream.channel.clone()),
            spans: (row.start.is_some() || row.end.is_some()).then(|| vec![span]),
            tier: tier.as_ref().map(fill).transpose()?,
            transcript: transcript
                .as_ref()
                .map(|pattern| said(stream, pattern, row, &texts))
                .transpose()?,
            listing: None,
        })
    };
    let mut sides: Vec<Vec<Input>> = manifest
        .sides
        .iter()
        .map(|side| side.utterances.iter().map(input).collect())
        .collect::<Result<_>>()?;

    // For each file, its rows as (manifest line, side, utterance).
    let mut files: HashMap<_, Vec<(usize, usize, usize)>> = HashMap::new();
    for (side, inputs) in sides.iter().enumerate() {
        for (utterance, input) in inputs.iter().enumerate() {
            let line = manifest.sides[side].utterances[utterance].line;
            files
                .entry((input.path.clone(), input.tier.clone()))
                .or_default()
                .push((line, side, utterance));
        }
    }
    let all: Arc<HashSet<String>> =
        Arc::new(manifest.utterances().map(|row| row.id.clone()).collect());
    let mut folders = HashMap::new();
    for ((path, _), rows) in &files {
        let matches = has_star.then(|| matching(path, &mut folders)).flatten();
        let mut lines: Vec<usize> = rows.iter().map(|row| row.0).collect();
        lines.sort_unstable();
        let owners: Vec<_> = rows.chunk_by(|a, b| a.1 == b.1).collect();
        for (owner, own_rows) in owners.iter().enumerate() {
            let side = &manifest.sides[own_rows[0].1];
            let siblings: Arc<[String]> = own_rows
                .iter()
                .map(|row| side.utterances[row.2].id.clone())
                .collect();
            for &(line, position, utterance) in *own_rows {
                let row = &side.utterances[utterance];
                let audio = row
                    .get("audio")
                    .and_then(|path| Path::new(path).file_stem()?.to_str());
                let recordings = [
                    row.get("recording"),
                    Some(side.id.as_str()),
                    side.session.as_deref(),
                    audio,
                ];
                sides[position][utterance].matches = matches.clone();
                sides[position][utterance].listing = Some(Listing {
                    utt: row.id.clone(),
                    side: side.id.clone(),
                    recordings: recordings.into_iter().flatten().map(String::from).collect(),
                    own_file,
                    is_patterned: pattern.columns().next().is_some(),
                    siblings: siblings.clone(),
                    all: all.clone(),
                    row: (lines.partition_point(|&other| other < line), rows.len()),
                    owner: (owner, owners.len()),
                });
            }
        }
    }
    Ok(sides)
}

/// The files that the `*` in a path's last part matches, in order. `folders` keeps sorted listings.
fn matching(path: &Path, folders: &mut HashMap<PathBuf, Vec<String>>) -> Option<Arc<[PathBuf]>> {
    let (folder, (before, after)) = (path.parent()?, path.file_name()?.to_str()?.split_once('*')?);
    let names = folders.entry(folder.into()).or_insert_with(|| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort_unstable();
        names
    });
    let candidates = names[names.partition_point(|name| name.as_str() < before)..].iter();
    let matches = candidates
        .take_while(|name| name.starts_with(before))
        .filter(|name| name[before.len()..].ends_with(after));
    Some(matches.map(|name| folder.join(name)).collect())
}

/// What is said in a row's utterance: a cell of the row, a file of its own, or its line in a keyed file.
fn said(
    stream: &Stream,
    pattern: &PathPattern,
    row: &ManifestUtterance,
    texts: &Memo<PathBuf, Arc<HashMap<String, String>>>,
) -> Result<String> {
    let filled = pattern.fill(row)?;
    match pattern.columns().next() {
        Some(column)
            if row.get(column) == Some(&filled) && !stream.root.join(&filled).is_file() =>
        {
            Ok(filled)
        }
        Some(_) => Ok(read_text(&stream.root.join(filled))?),
        None => {
            let path = stream.root.join(filled);
            let keyed = |line: &str| {
                line.trim()
                    .split_once(char::is_whitespace)
                    .map(|(key, text)| (key.into(), text.into()))
            };
            let lines = texts.get(path.clone(), || {
                Ok(Arc::new(
                    read_text(&path)?.lines().filter_map(keyed).collect(),
                ))
            })?;
            let lacking = || {
                Error::in_file(
                    &path,
                    format!("has no line for utterance {:?}; add one", row.id),
                )
            };
            lines.get(&row.id).cloned().ok_or_else(lacking)
        }
    }
}
