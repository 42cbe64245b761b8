//! Lattices, transcripts and posteriors to a sparse matrix of n-gram counts.

use std::collections::HashMap;
use std::path::PathBuf;

use htk_lattice::Weights;
use ngram_counts::{Counts, CtcOptions};
use phonoprint::Result;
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
pub struct Counted {
    rows: Rows<f64>,
    ngrams: Vec<String>,
}

/// Counts each side, which is one file or more.
#[pyfunction]
pub fn count(py: Python, sides: Vec<Vec<Source>>, keys: CountKeys) -> PyResult<Counted> {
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
    Work::default().run(py, move |workspace| {
        let options = keys.options()?;
        let one = |files: &Vec<DataFile>| {
            workspace.cancellation().check()?;
            count_files(files, &options)
        };
        let counts: Vec<Result<Counts>> = files.par_iter().map(one).collect();
        let counts: Vec<Counts> = counts.into_iter().collect::<Result<_>>()?;
        Ok(Counted::new(&counts, keys))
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

impl Counted {
    /// Without given columns, there is one for each n-gram that any side has, by order and then by text.
    fn new(sides: &[Counts], keys: CountKeys) -> Self {
        let given = keys.ngrams.iter().flatten().cloned();
        let mut column_of: HashMap<String, u32> = given.zip(0..).collect();
        // Those that are not given are first numbered as they are seen.
        let (mut seen, mut text, mut rows) = (Vec::new(), String::new(), Rows::default());
        rows.indptr.0.push(0);
        for side in sides {
            for (ngram, count) in side
                .iter()
                .filter(|(ngram, _)| keys.orders.contains(&ngram.order()))
            {
                text.clear();
                ngram.tokens().for_each(|token| text.extend([token, " "]));
                text.pop();
                let column = column_of.get(&text).copied().or_else(|| {
                    let column = keys.ngrams.is_none().then_some(seen.len() as u32)?;
                    seen.push((ngram.order(), text.clone(), column));
                    column_of.insert(text.clone(), column);
                    Some(column)
                });
                rows.indices.0.extend(column);
                rows.data.0.extend(column.and(Some(count)));
            }
            rows.indptr.0.push(rows.data.0.len());
        }
        let ngrams = keys.ngrams.unwrap_or_else(|| {
            seen.sort_unstable();
            let mut places = vec![0; seen.len()];
            for (&(_, _, number), place) in seen.iter().zip(0..) {
                places[number as usize] = place;
            }
            rows.indices
                .0
                .iter_mut()
                .for_each(|column| *column = places[*column as usize]);
            seen.into_iter().map(|(_, text, _)| text).collect()
        });
        rows.columns = ngrams.len();
        Self { rows, ngrams }
    }
}
