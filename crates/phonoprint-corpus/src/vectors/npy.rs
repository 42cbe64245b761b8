//! NumPy's `.npy` arrays of one or two dimensions.

use std::io::{self, BufReader, BufWriter, Read, Write};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::dense::DenseRows;
use super::rows::Vectors;
use crate::error::{check_limit, quote, unwritable};
use crate::input::{Input, with_file};
use crate::limits::{MAX_DIMENSIONS, MAX_STREAMED_BYTES};
use crate::{DataFile, Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// A plain array's header has about a hundred bytes.
const MAX_HEADER_BYTES: u32 = 1 << 20;
/// Room is made for at most this many values on the word of a header.
const MOST_RESERVED: u64 = 1 << 28;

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

pub(super) fn from_input(input: Input<'_>) -> Result<NpyArray> {
    let mut input = BufReader::new(input.0);
    let header = read_header(&mut input)?;
    let (rows, columns) = matrix_shape(header.shape())?;
    let order = header.order();
    let Some(values) = read_values(NpyFile::with_header(header, &mut input))? else {
        let cause = format!("the file ends before its {rows} × {columns} values do");
        return Err(Error::new(cause, "copy or write it again"));
    };
    if input.read(&mut [0]).map_err(Error::reading)? > 0 {
        let cause = format!("more data follows the {rows} × {columns} values");
        return Err(Error::new(cause, "save one array in each file"));
    }
    let transposed = |at| values[at % columns * rows + at / columns];
    let values = match order {
        Order::C => values,
        Order::Fortran => (0..values.len()).map(transposed).collect(),
    };
    let array = NpyArray {
        rows,
        columns,
        values,
    };
    array.refuse(|value| value.is_nan() || value == f32::INFINITY)?;
    Ok(array)
}

/// Whether these are the bytes of an array of strings, or of Python objects, which mostly are strings.
pub(super) fn holds_text(mut bytes: &[u8]) -> bool {
    read_header(&mut bytes).is_ok_and(|header| {
        matches!(header.dtype(), DType::Plain(element)
            if matches!(element.type_char(), TypeChar::UnicodeStr | TypeChar::ByteStr | TypeChar::Object))
    })
}

/// An array of strings or of whole numbers, as text.
pub(super) fn read_names(mut bytes: &[u8]) -> Result<Vec<String>> {
    fn all<T: Deserialize + ToString>(file: NpyFile<&[u8]>) -> io::Result<Vec<String>> {
        let values = file.data::<T>().map_err(io::Error::other)?;
        values.map(|value| Ok(value?.to_string())).collect()
    }
    let unusable = || {
        let cause = "the names are not plain strings, and pickled objects are never loaded";
        Error::new(cause, "save `numpy.array(list(names), dtype=str)`")
    };
    let header = read_header(&mut bytes)?;
    let DType::Plain(element) = header.dtype() else {
        return Err(unusable());
    };
    // Each string is given its whole width before it is read.
    if element
        .num_bytes()
        .is_none_or(|width| width == 0 || width > bytes.len())
    {
        return Err(unusable());
    }
    let file = NpyFile::with_header(header, bytes);
    let names = match (element.type_char(), element.size_field()) {
        (TypeChar::UnicodeStr | TypeChar::ByteStr, _) => all::<String>(file),
        (TypeChar::Int, 4) => all::<i32>(file),
        (TypeChar::Int, 8) => all::<i64>(file),
        _ => return Err(unusable()),
    };
    names.map_err(Error::reading)
}

/// Checks the header before npyz sees it, since npyz trusts its length, its nesting and its sizes.
fn read_header(input: &mut impl Read) -> Result<NpyHeader> {
    let damaged = || Error::new("this is not a whole .npy file", "write it with numpy.save");
    let mut fill = |buffer: &mut [u8]| {
        input
            .read_exact(buffer)
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => damaged(),
                _ => Error::reading(error),
            })
    };
    let (mut start, mut length) = ([0; 8], [0; 4]);
    fill(&mut start)?;
    if start.starts_with(ZIP_MAGIC) {
        let cause = "this is a zip archive, such as .npz or .pt";
        return Err(Error::new(cause, "write the one array with numpy.save"));
    }
    match start.strip_prefix(MAGIC) {
        Some([1, _]) => fill(&mut length[..2])?,
        Some([2 | 3, _]) => fill(&mut length)?,
        _ => return Err(damaged()),
    }
    if u32::from_le_bytes(length) > MAX_HEADER_BYTES {
        return Err(damaged());
    }
    let mut text = vec![0; u32::from_le_bytes(length) as usize];
    fill(&mut text)?;
    // Python 2 wrote long integers with an `L`, and `=` is the byte order of nearly every machine.
    let text = String::from_utf8_lossy(&text)
        .replace('L', "")
        .replace('=', "<");
    // Brackets beyond the dictionary's and the shape's describe the fields of a record.
    if text.matches(['{', '(', '[']).count() > 2 {
        return Err(not_a_number("record"));
    }
    // The only numbers are the shape and the size of an element, so their product is the data's
    // size.
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .flat_map(str::parse::<u64>);
    let bytes = numbers.fold(1, |bytes: u64, size| bytes.saturating_mul(size.max(1)));
    check_limit(
        bytes,
        MAX_STREAMED_BYTES,
        "bytes",
        "save a file for each side",
    )?;
    let text = text.trim_end_matches(|c: char| c == '\0' || c.is_whitespace());
    let length = (text.len() as u32).to_le_bytes();
    let header = [MAGIC, &[2, 0], &length, text.as_bytes()].concat();
    NpyHeader::from_reader(&header[..]).map_err(|_| damaged())
}

/// The values in the file's order; `None` if it ends too soon.
fn read_values(file: NpyFile<impl Read>) -> Result<Option<Vec<f32>>> {
    let DType::Plain(element) = file.dtype() else {
        return Err(not_a_number("record"));
    };
    let values = match (element.type_char(), element.size_field()) {
        (TypeChar::Float, 2) => convert(file, f16::to_f32),
        (TypeChar::Float, 4) => convert(file, |value: f32| value),
        (TypeChar::Float, 8) => convert(file, |value: f64| value as f32),
        (TypeChar::Int, 1) => convert::<i8>(file, f32::from),
        (TypeChar::Int, 2) => convert::<i16>(file, f32::from),
        (TypeChar::Int, 4) => convert(file, |value: i32| value as f32),
        (TypeChar::Int, 8) => convert(file, |value: i64| value as f32),
        (TypeChar::Uint, 1) => convert::<u8>(file, f32::from),
        (TypeChar::Uint, 2) => convert::<u16>(file, f32::from),
        (TypeChar::Uint, 4) => convert(file, |value: u32| value as f32),
        (TypeChar::Uint, 8) => convert(file, |value: u64| value as f32),
        (TypeChar::Bool, 1) => convert::<bool>(file, f32::from),
        _ => return Err(not_a_number(&element.to_string())),
    };
    match values {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
        other => other.map(Some).map_err(Error::reading),
    }
}

/// Memory follows the data that is there, not the size that the header claims.
fn convert<T: Deserialize>(
    file: NpyFile<impl Read>,
    single: impl Fn(T) -> f32,
) -> io::Result<Vec<f32>> {
    let mut all = Vec::new();
    // Room that is never touched costs nothing, and growing by steps would hold the values twice. A header that
    // claims more than can be had is found out by reading on.
    let _ = all.try_reserve_exact(file.len().min(MOST_RESERVED) as usize);
    for value in file.data::<T>().map_err(io::Error::other)? {
        all.push(single(value?));
    }
    Ok(all)
}

fn not_a_number(element: &str) -> Error {
    let cause = format!("the array's type {} is not a plain number", quote(element));
    Error::new(cause, "save `array.astype(numpy.float32)`")
}

fn matrix_shape(stated: &[u64]) -> Result<(usize, usize)> {
    let mut surplus = stated.len().saturating_sub(2);
    let mut shape = stated.to_vec();
    shape.retain(|&size| {
        let dropped = size == 1 && surplus > 0;
        surplus -= usize::from(dropped);
        !dropped
    });
    let (rows, columns) = match shape[..] {
        [columns] if columns > 0 => (1, columns),
        [rows, columns] if rows > 0 && columns > 0 => (rows, columns),
        _ => {
            let shown = &stated[..stated.len().min(8)];
            let remedy = "save a vector or a matrix that is not empty";
            return Err(Error::new(
                format!("the array has the shape {shown:?}"),
                remedy,
            ));
        }
    };
    let remedy = "save a matrix with a row for each vector";
    check_limit(columns, MAX_DIMENSIONS as u64, "dimensions", remedy)?;
    check_limit(
        rows,
        MAX_STREAMED_BYTES,
        "rows",
        "save a file for each side",
    )?;
    Ok((rows as usize, columns as usize))
}

impl NpyArray {
    /// Its rows, with a name for each if there are any.
    pub(super) fn into_vectors(self, names: Option<Vec<String>>) -> Result<Vectors> {
        self.refuse(|value| !value.is_finite())?;
        let Some(names) = names else {
            return Ok(Vectors {
                keys: None,
                dimensions: self.columns,
                values: self.values,
                sparse: None,
            });
        };
        if names.len() != self.rows {
            let cause = format!("there are {} names for {} rows", names.len(), self.rows);
            return Err(Error::new(cause, "save a matrix with a row for each name"));
        }
        let mut rows = DenseRows::default();
        for (name, row) in names.iter().zip(self.values.chunks(self.columns)) {
            rows.push(Some(name), row)?;
        }
        rows.finish()
    }

    fn refuse(&self, is_bad: impl Fn(f32) -> bool) -> Result<()> {
        let Some(at) = self.values.iter().position(|value| is_bad(*value)) else {
            return Ok(());
        };
        let (row, column, value) = (at / self.columns, at % self.columns, self.values[at]);
        let cause = format!("element [{row}, {column}] is {value} in single precision");
        let remedy = "correct the value, or the program that wrote it";
        Err(Error::new(cause, remedy))
    }
}

/// Writes a single-precision `.npy` matrix one row at a time.
pub struct NpyWriter<W: Write> {
    values: npyz::NpyWriter<f32, BufWriter<W>>,
    columns: usize,
}

impl<W: Write> NpyWriter<W> {
    /// Writes the header of a matrix of this shape.
    pub fn new(out: W, rows: usize, columns: usize) -> io::Result<Self> {
        let shape = [rows as u64, columns as u64];
        let options = WriteOptions::new().default_dtype().shape(&shape);
        let values = options.writer(BufWriter::new(out)).begin_nd()?;
        Ok(Self { values, columns })
    }

    /// Writes the next row, which must have a value for every column.
    pub fn write_row(&mut self, row: &[f32]) -> io::Result<()> {
        if row.len() != self.columns {
            let cause = "a row does not fit the shape in the .npy header";
            return Err(unwritable(cause, "give rows of one length"));
        }
        self.values.extend(row.iter().copied())
    }

    /// Checks that the stated number of rows was written, and flushes.
    pub fn finish(self) -> io::Result<()> {
        self.values.finish()
    }
}
