//! NumPy's `.npy` arrays of one or two dimensions.

use std::io::{self, Read, Write};

use super::npy_header::{Header, MAGIC};
use crate::input::{Input, with_file};
use crate::limits::{MAX_DIMENSIONS, MAX_STREAMED_BYTES};
use crate::{DataFile, Error, Result};

/// A matrix with at least one row and one column.
#[derive(Debug, Clone, PartialEq)]
pub struct NpyArray {
    /// The number of rows; 1 for a one-dimensional array.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The values row by row, whichever order the file has.
    pub values: Vec<f32>,
}

/// Reads a `.npy` array of floats or integers. Beyond two dimensions, those of size 1 are dropped.
///
/// Minus infinity is allowed, as the logarithm of a zero posterior. NaN and plus infinity are not.
pub fn read_npy(file: impl Into<DataFile>) -> Result<NpyArray> {
    with_file(file, from_input)
}

pub(super) fn from_input(Input(mut input): Input<'_>) -> Result<NpyArray> {
    let header = Header::read(&mut input)?;
    let (rows, columns) = matrix_shape(&header)?;
    // Memory follows the data that is there, not the size that the header claims.
    let (mut values, mut block) = (Vec::new(), Vec::new());
    while values.len() < rows * columns {
        let wanted = (rows * columns - values.len()).min(1 << 14) * header.element.bytes;
        block.clear();
        if input
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut block)
            .map_err(Error::reading)?
            < wanted
        {
            return Err(Error::new(
                format!("the file ends before its {rows} × {columns} values do"),
                "copy or write it again",
            ));
        }
        header.element.decode(&block, &mut values);
    }
    if input.read(&mut [0]).map_err(Error::reading)? > 0 {
        return Err(Error::new(
            format!("more data follows the {rows} × {columns} values"),
            "save one array in each file",
        ));
    }
    if header.column_major {
        values = (0..values.len())
            .map(|at| values[at % columns * rows + at / columns])
            .collect();
    }
    let array = NpyArray {
        rows,
        columns,
        values,
    };
    array.refuse(|value| value.is_nan() || value == f32::INFINITY)?;
    Ok(array)
}

fn matrix_shape(header: &Header) -> Result<(usize, usize)> {
    let mut surplus = header.shape.len().saturating_sub(2);
    let mut shape = header.shape.clone();
    shape.retain(|&size| {
        let dropped = size == 1 && surplus > 0;
        surplus -= usize::from(dropped);
        !dropped
    });
    let (rows, columns) = match shape[..] {
        [columns] if columns > 0 => (1, columns),
        [rows, columns] if rows > 0 && columns > 0 => (rows, columns),
        _ => {
            let cause = format!(
                "the array has the shape {:?}",
                &header.shape[..header.shape.len().min(8)]
            );
            return Err(Error::new(
                cause,
                "save a vector or a matrix that is not empty",
            ));
        }
    };
    if columns > MAX_DIMENSIONS as u64 {
        return Err(Error::over_limit(
            "dimensions",
            MAX_DIMENSIONS,
            "save a matrix with a row for each vector",
        ));
    }
    if rows.saturating_mul(columns * header.element.bytes as u64)
        > MAX_STREAMED_BYTES.min(usize::MAX as u64)
    {
        return Err(Error::over_limit(
            "bytes",
            MAX_STREAMED_BYTES,
            "save a file for each side",
        ));
    }
    Ok((rows as usize, columns as usize))
}

impl NpyArray {
    pub(super) fn refuse(&self, is_bad: impl Fn(f32) -> bool) -> Result<()> {
        let Some(at) = self.values.iter().position(|value| is_bad(*value)) else {
            return Ok(());
        };
        let cause = format!(
            "element [{}, {}] is {} in single precision",
            at / self.columns,
            at % self.columns,
            self.values[at]
        );
        Err(Error::new(
            cause,
            "correct the value, or the program that wrote it",
        ))
    }
}

/// Writes a single-precision `.npy` matrix one row at a time.
#[derive(Debug)]
pub struct NpyWriter<W> {
    out: W,
    rows_left: usize,
    columns: usize,
}

impl<W: Write> NpyWriter<W> {
    /// Writes the header of a matrix of this shape.
    pub fn new(mut out: W, rows: usize, columns: usize) -> io::Result<Self> {
        // With the ten bytes before it, the header ends on a multiple of 64, as NumPy's do.
        const LENGTH: u8 = 118;
        let header =
            format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
        out.write_all(MAGIC)?;
        out.write_all(&[1, 0, LENGTH, 0])?;
        writeln!(out, "{header:width$}", width = usize::from(LENGTH) - 1)?;
        Ok(Self {
            out,
            rows_left: rows,
            columns,
        })
    }

    /// Writes the next row, which must have a value for every column.
    pub fn write_row(&mut self, row: &[f32]) -> io::Result<()> {
        if self.rows_left == 0 || row.len() != self.columns {
            return Err(wrong_shape());
        }
        self.rows_left -= 1;
        self.out.write_all(
            &row.iter()
                .flat_map(|value| value.to_le_bytes())
                .collect::<Vec<_>>(),
        )
    }

    /// Checks that every row was written, and flushes.
    pub fn finish(mut self) -> io::Result<()> {
        if self.rows_left > 0 {
            Err(wrong_shape())
        } else {
            self.out.flush()
        }
    }
}

fn wrong_shape() -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidInput,
        "the rows do not fit the shape in the .npy header",
    )
}
