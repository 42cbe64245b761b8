//! Vectors made elsewhere: NumPy's files, Kaldi archives, svmlight and tables.

mod dense;
mod kaldi;
mod npy;
mod npz;
mod rows;
mod table;
mod text;

use crate::input::{Input, with_file};
use crate::{DataFile, Result};

pub use npy::{NpyArray, NpyWriter, read_npy};
pub use rows::{Row, Vectors};
pub use text::write_svmlight_row;

/// A file's format shows in so many of its first bytes.
const HEAD_BYTES: usize = 1 << 14;

/// Reads `.npy`, `.npz`, a Kaldi archive, svmlight or a table such as CSV, told apart by content.
///
/// A one-dimensional `.npy` array is one row. A Kaldi matrix is flattened, row by row, into one
/// vector.
pub fn read_vectors(file: impl Into<DataFile>) -> Result<Vectors> {
    with_file(file, from_input)
}

fn from_input(mut input: Input<'_>) -> Result<Vectors> {
    let head = input.head(HEAD_BYTES)?;
    if head.starts_with(npy::MAGIC) {
        npy::from_input(input)?.into_vectors(None)
    } else if head.starts_with(npy::ZIP_MAGIC) {
        npz::read(&input.bytes()?)
    } else if kaldi::is_binary(&head) {
        kaldi::read(input)
    } else if text::recognise(&Input::new(&head[..])?.unchecked_text()?) {
        text::read(input)
    } else {
        table::read(input)
    }
}
