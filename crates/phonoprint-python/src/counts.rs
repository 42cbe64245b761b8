//! Lattices, transcripts and posteriors to a sparse matrix of n-gram counts.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use htk_lattice::Weights;
use ngram_counts::{Counts, CtcOptions};
use numpy::IntoPyArray;
use phonoprint::{Error, Result};
use phonoprint_corpus::{DataFile, TranscriptOptions};
use phonoprint_extract::{CountOptions, count_files};
use phonoprint_tokenizers::Posteriors;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;

use crate::errors::request;
use crate::matrix::Rows;
use crate::work::Work;

/// A file's content, or its path.
#[derive(FromPyObject)]
pub enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

/// The keywords of `count` and `count_posteriors`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CountKeys {
    orders: Vec<usize>,
    acoustic_scale: Option<f64>,
    one_best: bool,
    words: bool,
    /// The label of each column of posteriors, and the blank's place among them.
    tokens: Option<Vec<String>>,
    blank: usize,
    /// The columns, if they are given.
    ngrams: Option<Vec<String>>,
}

/// A row for each side, and each column's n-gram with spaces between its tokens.
#[derive(IntoPyObject)]
pub struct Counted<'py> {
    rows: Rows<'py, f64>,
    ngrams: Vec<String>,
}

#[derive(Default)]
struct Table {
    values: Vec<f64>,
    columns: Vec<u32>,
    starts: Vec<usize>,
    ngrams: Vec<String>,
}

/// Counts each side, which is one file or more.
#[pyfunction]
pub fn count<'py>(
    py: Python<'py>,
    sides: Vec<Vec<Source>>,
    keys: CountKeys,
) -> PyResult<Counted<'py>> {
    let mut files: Vec<Vec<DataFile>> = Vec::new();
    for (row, sources) in sides.into_iter().enumerate() {
        let file = |(index, source)| match source {
            Source::Bytes(bytes) => {
                DataFile::in_memory(&format!("side {row}, part {index}"), &bytes[..])
            }
            Source::Path(path) => DataFile::at(path),
        };
        files.push(sources.into_iter().enumerate().map(file).collect());
    }
    let table = Work::default().run(py, move |workspace| {
        let options = keys.options()?;
        let one = |files: &Vec<DataFile>| {
            workspace
                .cancellation()
                .check()
                .and_then(|()| count_files(files, &options))
        };
        let counts: Vec<Result<Counts>> = files.par_iter().map(one).collect();
        Ok(Table::new(
            &counts.into_iter().collect::<Result<Vec<_>, Error>>()?,
            keys,
        ))
    })?;
    Ok(Counted {
        rows: Rows {
            data: table.values.into_pyarray(py),
            indices: table.columns.into_pyarray(py),
            indptr: table.starts.into_pyarray(py),
            columns: table.ngrams.len(),
        },
        ngrams: table.ngrams,
    })
}

impl CountKeys {
    fn options(&self) -> Result<CountOptions> {
        if self.orders.is_empty() || self.orders.contains(&0) {
            return Err(request("`orders` must list orders from 1, such as [1, 2]"));
        }
        if self
            .acoustic_scale
            .is_some_and(|scale| !(scale > 0.0 && scale.is_finite()))
        {
            return Err(request("`acoustic_scale` must be a number above 0"));
        }
        Ok(CountOptions {
            order: self.orders.iter().copied().max().unwrap_or_default(),
            weights: Weights {
                acoustic_scale: self.acoustic_scale,
                ..Weights::default()
            },
            one_best: self.one_best,
            transcripts: TranscriptOptions {
                words: self.words,
                ..TranscriptOptions::default()
            },
            speaker_label: None,
            posteriors: self.tokens.clone().map(|tokens| Posteriors {
                log_probs: Vec::new(),
                tokens,
                blank: self.blank,
                frame_shift: CtcOptions::default().frame_shift,
            }),
        })
    }
}

impl Table {
    /// Without given columns, there is one for each n-gram that any side has, by order and then by text.
    fn new(sides: &[Counts], keys: CountKeys) -> Self {
        let wanted = |side| {
            let all = Counts::iter(side);
            all.filter(|(ngram, _)| keys.orders.contains(&ngram.order()))
        };
        let ngrams = keys.ngrams.clone().unwrap_or_else(|| {
            let seen = sides
                .iter()
                .flat_map(wanted)
                .map(|(ngram, _)| (ngram.order(), ngram.to_string()));
            BTreeSet::from_iter(seen)
                .into_iter()
                .map(|(_, text)| text)
                .collect()
        });
        let column_of: HashMap<&String, u32> = ngrams.iter().zip(0..).collect();
        let mut table = Self {
            starts: vec![0],
            ..Self::default()
        };
        for side in sides {
            for (ngram, count) in wanted(side) {
                if let Some(&column) = column_of.get(&ngram.to_string()) {
                    table.columns.push(column);
                    table.values.push(count);
                }
            }
            table.starts.push(table.values.len());
        }
        Self { ngrams, ..table }
    }
}
