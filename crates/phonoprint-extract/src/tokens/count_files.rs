//! Summed counts of any files, each recognised by its content.

use std::path::Path;

use htk_lattice::{NULL_WORD, ReadOptions, Weights, is_sentence_marker};
use ngram_counts::{Counter, Counts};
use phonoprint_corpus::{DataFile, TranscriptFormat, TranscriptOptions};
use phonoprint_tokenizers::Posteriors;
use rayon::prelude::*;

use super::counting::{acoustic_scale, add_scales, add_utterance};
use crate::input::inputs::file_name;
use crate::input::speaker::{distinct, keep_speaker, refuse_several_speakers};
use crate::reading::formats::{self, FileKind, OpenFile};
use crate::reading::segment::{Body, Segment};
use crate::{Error, Result, SourceSpec, TokenSpec, TranscriptSpec};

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
    /// The speaker to count, where a transcript names several.
    pub speaker_label: Option<String>,
    /// If the files are a CTC model's posteriors: its labels and its blank, without frames.
    pub posteriors: Option<Posteriors>,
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
        options: TranscriptOptions {
            tier_speaker: options.speaker_label.clone(),
            ..options.transcripts.clone()
        },
        keyed: None,
    });
    let mut counter = Counter::new(options.order, &spec.rules).map_err(Error::setup)?;
    let mut scales = Vec::new();
    for file in files {
        let path = file.path();
        let file = OpenFile::new(file)?;
        // A file that is named as a lattice but is none is damaged, not a text.
        let has_lattices = options.transcripts.format.is_none()
            && (is_named_as_lattice(path) || matches!(file.kind(), FileKind::Lattices(_)));
        let (mut is_empty, mut has_speech) = (true, false);
        let mut add = |segment: Segment| {
            is_empty = false;
            has_speech = has_speech || holds_speech(&segment);
            add_scales(&mut scales, acoustic_scale(&spec, &segment));
            add_utterance(&spec, &mut counter, &[segment])
                .map_err(|fault| Error::bad_file(path, fault))
        };
        if let Some(model) = &options.posteriors {
            formats::read(file, &SourceSpec::Posteriors(model.clone()), None, add)?;
        } else if has_lattices {
            let tier = options.transcripts.tier.as_ref();
            if let Some(choice) = options.speaker_label.as_ref().or(tier) {
                let problem = format!(
                    "lattices have no speakers or tiers, so {choice:?} cannot be chosen; leave it out"
                );
                return Err(Error::bad_file(path, problem));
            }
            formats::read(file, &lattices, None, add)?;
        } else {
            let segments = one_speaker(file, &transcripts, options.speaker_label.as_deref())?;
            segments.into_iter().try_for_each(&mut add)?;
        }
        if is_empty {
            let problem = "the file is empty, or holds no speech; check it or leave it out";
            return Err(Error::bad_file(path, problem));
        }
        if !has_speech {
            tracing::warn!("{} holds no speech", path.display());
        }
    }
    let counts = counter.finish().map_err(Error::setup)?;
    Ok(Run { counts, scales })
}

/// A transcript's segments, which must be one speaker's unless `label` chooses among them.
fn one_speaker(file: OpenFile, source: &SourceSpec, label: Option<&str>) -> Result<Vec<Segment>> {
    let path = file.path().to_owned();
    let mut segments = Vec::new();
    formats::read(file, source, None, |segment| {
        segments.push(segment);
        Ok(())
    })?;
    let Some(label) = label.filter(|_| !segments.is_empty()) else {
        refuse_several_speakers(&segments, &path)?;
        warn_of_several_channels(&segments, &path);
        return Ok(segments);
    };
    let mut chosen = segments.iter().collect();
    keep_speaker(&mut chosen, label, &path)?;
    Ok(chosen.into_iter().cloned().collect())
}

/// Two channels of one recording are summed, though they may be two speakers.
fn warn_of_several_channels(segments: &[Segment], path: &Path) {
    let places = distinct(
        segments
            .iter()
            .filter_map(|own| Some((&own.key, own.channel.as_ref()?))),
    );
    if places.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        let channels = distinct(places.into_iter().map(|(_, channel)| channel));
        let path = path.display();
        tracing::warn!("{path}: the channels {channels:?} are summed; a speaker label chooses one");
    }
}

fn holds_speech(segment: &Segment) -> bool {
    let is_spoken = |label: &str| label != NULL_WORD && !is_sentence_marker(label);
    match &segment.body {
        Body::Lattice(lattice) => lattice
            .links()
            .iter()
            .any(|link| is_spoken(lattice.word(link))),
        Body::Tokens(tokens) => tokens.iter().any(|token| is_spoken(&token.label)),
        _ => true,
    }
}

fn is_named_as_lattice(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let mut endings = name.split('.').skip(1);
    endings.any(|ending| ["slf", "lat", "lattice"].contains(&ending))
}
