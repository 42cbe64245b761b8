//! Vectors made elsewhere: `.npy`, svmlight and Kaldi text archives.

mod npy;
mod rows;
mod text;

use crate::input::{Input, with_file};
use crate::{DataFile, Result};

pub use npy::{NpyArray, NpyWriter, read_npy};
pub use rows::{Row, Vectors};
pub use text::write_svmlight_row;

/// Reads `.npy`, svmlight or a Kaldi text archive, told apart by content.
///
/// A one-dimensional `.npy` array is one row. A Kaldi matrix is flattened, row by row, into one
/// vector.
pub fn read_vectors(file: impl Into<DataFile>) -> Result<Vectors> {
    with_file(file, from_input)
}

fn from_input(mut input: Input<'_>) -> Result<Vectors> {
    if !input.starts_with(npy::MAGIC)? && !input.starts_with(npy::ZIP_MAGIC)? {
        return text::read(input);
    }
    let array = npy::from_input(input)?;
    array.refuse(|value| !value.is_finite())?;
    Ok(Vectors {
        keys: None,
        dimensions: array.columns,
        values: array.values,
        sparse: None,
    })
}
