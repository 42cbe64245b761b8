//! Vectors made elsewhere: `.npy`, svmlight and Kaldi text archives.

mod kaldi;
mod npy;
mod npy_header;
mod svmlight;

use rustc_hash::FxHashMap;

use crate::error::quote;
use crate::input::{Input, with_file};
use crate::{DataFile, Error, Result};

pub use npy::{NpyArray, NpyWriter, read_npy};
pub use svmlight::write_svmlight_row;

/// At least one row of finite values, all dense or all sparse.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    /// The rows' names, all different; `None` if the file gives only their order.
    pub keys: Option<Vec<String>>,
    /// The length of a dense row, or one more than the largest sparse index.
    pub dimensions: usize,
    values: Vec<f32>,
    sparse: Option<SparseLayout>,
}

#[derive(Debug, Clone, PartialEq)]
struct SparseLayout {
    /// Where each row starts in `indices`, and where the last ends.
    offsets: Vec<usize>,
    indices: Vec<u32>,
}

/// One vector.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row<'a> {
    /// A value for every dimension.
    Dense(&'a [f32]),
    /// Values for some dimensions; the others are 0.
    Sparse {
        /// The dimensions, ascending. An svmlight index is kept as written, whether the file
        /// counts from 0 or from 1, so that separate files always agree.
        indices: &'a [u32],
        /// Their values.
        values: &'a [f32],
    },
}

impl<'a> Row<'a> {
    /// Each stored value with its dimension, in ascending order.
    pub fn entries(self) -> impl Iterator<Item = (usize, f32)> + 'a {
        let (indices, values) = match self {
            Self::Dense(values) => (None, values),
            Self::Sparse { indices, values } => (Some(indices), values),
        };
        values
            .iter()
            .enumerate()
            .map(move |(at, value)| (indices.map_or(at, |indices| indices[at] as usize), *value))
    }
}

impl Vectors {
    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.sparse.as_ref().map_or_else(
            || self.values.len() / self.dimensions,
            |sparse| sparse.offsets.len() - 1,
        )
    }

    /// One row. Panics unless `index` is below [`Self::row_count`].
    pub fn row(&self, index: usize) -> Row<'_> {
        match &self.sparse {
            None => Row::Dense(&self.values[index * self.dimensions..][..self.dimensions]),
            Some(SparseLayout { offsets, indices }) => {
                let range = offsets[index]..offsets[index + 1];
                Row::Sparse {
                    indices: &indices[range.clone()],
                    values: &self.values[range],
                }
            }
        }
    }

    /// The rows in file order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.row_count()).map(|index| self.row(index))
    }
}

/// Reads `.npy`, svmlight or a Kaldi text archive, told apart by content.
///
/// A one-dimensional `.npy` array is one row. A Kaldi matrix is flattened, row by row, into one vector.
pub fn read_vectors(file: impl Into<DataFile>) -> Result<Vectors> {
    with_file(file, from_input)
}

fn from_input(mut input: Input<'_>) -> Result<Vectors> {
    if input.starts_with(npy_header::MAGIC)? || input.starts_with(npy_header::ZIP_MAGIC)? {
        let array = npy::from_input(input)?;
        array.refuse(|value| !value.is_finite())?;
        return Ok(Vectors {
            keys: None,
            dimensions: array.columns,
            values: array.values,
            sparse: None,
        });
    }
    let mut lines = input.lines();
    let mut reader: Option<Box<dyn TextReader>> = None;
    while let Some((number, line)) = lines.next_line().map_err(suggest_text_archive)? {
        let line = line.trim();
        if !line.is_empty() && !line.starts_with('#') {
            let reader = reader.get_or_insert_with(|| {
                if kaldi::recognise(line) {
                    Box::<kaldi::Reader>::default()
                } else {
                    Box::<svmlight::Reader>::default()
                }
            });
            reader
                .add_line(number, line)
                .map_err(|error| error.at_line(number))?;
        }
    }
    reader
        .ok_or_else(|| Error::new("the file has no vectors", "make it again"))?
        .finish()
}

fn suggest_text_archive(error: Error) -> Error {
    if error.line() != Some(1) {
        return error;
    }
    Error::new(
        error.cause(),
        "give .npy or text; Kaldi's `copy-vector ark:IN ark,t:OUT` converts a binary archive",
    )
}

/// A reader that is given every line with content.
trait TextReader {
    fn add_line(&mut self, number: usize, line: &str) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<Vectors>;
}

/// The names of the rows read so far, which either all have one or all have none.
#[derive(Default)]
struct Keys {
    names: Vec<String>,
    lines: FxHashMap<String, usize>,
    unnamed: usize,
}

impl Keys {
    fn add(&mut self, key: Option<&str>, line: usize) -> Result<()> {
        if let Some(key) = key {
            if let Some(first) = self.lines.insert(key.to_owned(), line) {
                return Err(Error::new(
                    format!("the vector {} is also on line {first}", quote(key)),
                    "give each vector its own name",
                ));
            }
            self.names.push(key.to_owned());
        } else {
            self.unnamed += 1;
        }
        if self.unnamed > 0 && !self.names.is_empty() {
            return Err(Error::new(
                "some vectors have a name and some have none",
                "name them all",
            ));
        }
        Ok(())
    }

    fn finish(self) -> Option<Vec<String>> {
        (self.unnamed == 0).then_some(self.names)
    }
}

fn parse_value(text: &str) -> Result<f32> {
    let value = text
        .parse()
        .ok()
        .or_else(|| crate::table::parse_number(text).map(|value| value as f32));
    value.filter(|value| value.is_finite()).ok_or_else(|| {
        Error::new(
            format!("{} is not a finite single-precision number", quote(text)),
            "correct the value, or the program that wrote it",
        )
    })
}
