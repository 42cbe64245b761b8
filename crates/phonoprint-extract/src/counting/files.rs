//! Summed counts of any files, each recognised by its content.

use std::collections::BTreeSet;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use htk_lattice::{Format, ReadOptions, Reader, Weights};
use ngram_counts::{Counter, Counts};
use phonoprint_corpus::{TranscriptOptions, parse_transcript};
use rayon::prelude::*;

use super::TokenSettings;
use crate::segment::{Body, Segment};
use crate::sources::unless_recording;
use crate::{Error, Result};

/// Files are summed in this many runs at most, whatever the thread count, so that sums round alike.
const RUNS: usize = 4;
/// Enough of a file to tell its format.
const HEAD_BYTES: u64 = 1 << 17;

/// How [`count_files`] reads and counts.
#[derive(Debug, Clone, Default)]
pub struct CountOptions {
    /// Orders 1 to this are counted.
    pub order: usize,
    /// Overrides for lattices' weights.
    pub weights: Weights,
    /// Count only the best path of each lattice.
    pub one_best: bool,
    /// For lattices.
    pub lattices: ReadOptions,
    /// For everything else.
    pub transcripts: TranscriptOptions,
}

/// The summed counts of lattice and transcript files; `-` is standard input. Archives of any size are
/// walked one lattice at a time.
pub fn count_files(paths: &[PathBuf], options: &CountOptions) -> Result<Counts> {
    let settings = TokenSettings {
        is_one_best: options.one_best,
        weights: options.weights,
        ..TokenSettings::default()
    };
    let count_run = |paths: &[PathBuf]| {
        let mut counter = Counter::new(options.order, &settings.rules).map_err(Error::setup)?;
        let mut scales = BTreeSet::new();
        for path in paths {
            each_body(path, options, |body| {
                let run = [Segment {
                    path: PathBuf::new(),
                    name: String::new(),
                    pairing: String::new(),
                    offset: 0.0,
                    body,
                }];
                scales.extend(settings.scales(&run).iter().map(|scale| scale.to_bits()));
                settings
                    .add(&mut counter, &run, &options.weights)
                    .map_err(|fault| Error::in_file(path, fault))
            })?;
        }
        Ok((counter.finish().map_err(Error::setup)?, scales))
    };
    // High orders make tables so large that several cost more than threads gain.
    let runs = if options.order <= 3 { RUNS } else { 1 };
    let runs: Vec<Result<_>> = paths
        .par_chunks(paths.len().div_ceil(runs).max(1))
        .map(count_run)
        .collect();
    let (counts, scales): (Vec<Counts>, Vec<BTreeSet<u64>>) =
        runs.into_iter().collect::<Result<_>>()?;
    let scales: Vec<f64> = scales
        .into_iter()
        .flatten()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(f64::from_bits)
        .collect();
    if !scales.is_empty() {
        tracing::info!("acoustic scale {scales:?}");
    }
    Ok(counts
        .into_iter()
        .reduce(|sum, counts| &sum + &counts)
        .unwrap_or_default())
}

fn each_body(
    path: &Path,
    options: &CountOptions,
    mut add: impl FnMut(Body) -> Result<()>,
) -> Result<()> {
    let unreadable = |cause| Error::unreadable(path, &cause);
    let mut source: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(unreadable)?),
    };
    let mut bytes = Vec::with_capacity(HEAD_BYTES as usize);
    source
        .by_ref()
        .take(HEAD_BYTES)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    let is_whole = (bytes.len() as u64) < HEAD_BYTES;
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    // A file that is named as a lattice but is none is damaged, not a text.
    let is_named_lattice = name
        .split('.')
        .skip(1)
        .any(|part| ["slf", "lat", "lattice"].contains(&part));
    if is_named_lattice || Format::detect(&bytes).is_some() {
        let reader = match is_whole {
            true => Reader::from_bytes(&bytes, &options.lattices),
            false => Reader::new(
                BufReader::new(Cursor::new(&bytes).chain(source)),
                &options.lattices,
            ),
        };
        let in_file = |error: htk_lattice::Error| Error::from(error.in_file(path));
        return reader
            .map_err(in_file)?
            .try_for_each(|lattice| add(Body::Lattice(Arc::new(lattice.map_err(in_file)?))));
    }
    source
        .take(phonoprint_corpus::limits::MAX_WHOLE_FILE_BYTES)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    let transcript = parse_transcript(&bytes, &options.transcripts)
        .map_err(|error| unless_recording(path, error.in_file(path)))?;
    if transcript.utterances.is_empty() {
        return Err(Error::in_file(
            path,
            "the file is empty; check it or leave it out",
        ));
    }
    transcript
        .utterances
        .into_iter()
        .try_for_each(|utterance| add(Body::Tokens(utterance.tokens.into())))
}
