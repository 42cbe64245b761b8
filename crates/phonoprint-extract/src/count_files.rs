//! Summed counts of any files, each recognised by its content.

use std::path::Path;

use htk_lattice::{ReadOptions, Weights};
use ngram_counts::{Counter, Counts};
use phonoprint_config::{SourceSpec, TokenSpec, TranscriptSpec};
use phonoprint_corpus::{DataFile, TranscriptFormat, TranscriptOptions};
use rayon::prelude::*;

use crate::counting::{acoustic_scale, add_scales, add_utterance};
use crate::formats::{self, FileKind, OpenFile};
use crate::input::file_name;
use crate::{Error, Result};

/// Files are summed in this many runs at most, whatever the thread count, so that sums round alike.
const RUNS: usize = 4;
/// Above this order, tables are so large that several cost more than threads gain.
const HIGHEST_PARALLEL_ORDER: usize = 3;

/// How [`count_files`] reads and counts.
#[derive(Debug, Clone, Default)]
pub struct CountOptions {
    /// Orders 1 to this are counted.
    pub order: usize,
    /// Overrides for lattices' weights.
    pub weights: Weights,
    /// Count only the best path of each lattice.
    pub one_best: bool,
    /// How transcripts are read. Its symbol table serves lattices too.
    pub transcripts: TranscriptOptions,
}

/// The counts of some of the files, and the acoustic scales of their lattices.
struct Run {
    counts: Counts,
    scales: Vec<f64>,
}

/// The summed counts of lattice and transcript files. Archives of any size are walked one lattice
/// at a time.
pub fn count_files(files: &[DataFile], options: &CountOptions) -> Result<Counts> {
    let is_parallel = options.order <= HIGHEST_PARALLEL_ORDER;
    let run_length = files.len().div_ceil(if is_parallel { RUNS } else { 1 });
    let runs: Vec<Result<Run>> = (files.par_chunks(run_length.max(1)))
        .map(|files| count_run(files, options))
        .collect();
    let runs: Vec<Run> = runs.into_iter().collect::<Result<_>>()?;
    let mut scales = Vec::new();
    add_scales(&mut scales, runs.iter().flat_map(|run| run.scales.clone()));
    if !scales.is_empty() {
        tracing::info!("acoustic scale {scales:?}");
    }
    let counts = runs.into_iter().map(|run| run.counts);
    Ok(counts.reduce(|sum, more| &sum + &more).unwrap_or_default())
}

fn count_run(files: &[DataFile], options: &CountOptions) -> Result<Run> {
    let spec = TokenSpec {
        is_one_best: options.one_best,
        weights: options.weights,
        ..TokenSpec::default()
    };
    let lattices = SourceSpec::Lattices(ReadOptions {
        symbols: options.transcripts.symbols.clone(),
        ..ReadOptions::default()
    });
    let transcripts = SourceSpec::Transcripts(TranscriptSpec {
        format: TranscriptFormat::TEXT,
        options: options.transcripts.clone(),
        keyed: None,
    });
    let mut counter = Counter::new(options.order, &spec.rules).map_err(Error::setup)?;
    let mut scales = Vec::new();
    for file in files {
        let path = file.path();
        let file = OpenFile::new(file)?;
        // A file that is named as a lattice but is none is damaged, not a text.
        let has_lattices =
            is_named_as_lattice(path) || matches!(file.kind(), FileKind::Lattices(_));
        let source = if has_lattices {
            &lattices
        } else {
            &transcripts
        };
        let mut is_empty = true;
        formats::read(file, source, None, |segment| {
            is_empty = false;
            add_scales(&mut scales, acoustic_scale(&spec, &segment));
            add_utterance(&spec, &mut counter, &[segment])
                .map_err(|fault| Error::bad_file(path, fault))
        })?;
        if is_empty {
            return Err(Error::bad_file(
                path,
                "the file is empty; check it or leave it out",
            ));
        }
    }
    let counts = counter.finish().map_err(Error::setup)?;
    Ok(Run { counts, scales })
}

fn is_named_as_lattice(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let mut endings = name.split('.').skip(1);
    endings.any(|ending| ["slf", "lat", "lattice"].contains(&ending))
}
