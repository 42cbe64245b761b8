//! SphinxTrain's arrays: a text header, a mark of the byte order, sizes, floats and a checksum.

use super::bytes::{Parsed, Reader, damaged, ensure};

const HEADER_END: &[u8] = b"endhdr\n";
const ORDER_MARK: u32 = 0x1122_3344;
/// The checksum is turned left by this many bits before each word is added.
const CHECKSUM_TURN: u32 = 20;

/// Transition matrices, mixture weights or a feature transform.
pub(super) struct Matrices {
    pub count: usize,
    pub rows: usize,
    pub columns: usize,
    values: Vec<f32>,
}

/// The means or the variances.
pub(super) struct Gaussians {
    pub shape: Shape,
    /// By codebook, then stream, then Gaussian.
    pub values: Vec<f32>,
}

#[derive(PartialEq)]
pub(super) struct Shape {
    pub codebooks: usize,
    /// In each stream of each codebook.
    pub gaussians: usize,
    pub stream_lengths: Vec<usize>,
}

impl Matrices {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let mut reader = open(bytes)?;
        let (count, rows, columns) = (reader.number()?, reader.number()?, reader.number()?);
        Ok(Self {
            count,
            rows,
            columns,
            values: floats(reader, [count, rows, columns])?,
        })
    }

    /// The rows of one matrix.
    pub fn matrix(&self, index: usize) -> impl Iterator<Item = &[f32]> {
        let rows = self.values.chunks(self.columns);
        rows.skip(index * self.rows).take(self.rows)
    }

    /// The rows of a matrix of counts as probabilities. Those that `is_floored` picks are raised
    /// to `floor`.
    pub fn probabilities(
        &self,
        index: usize,
        floor: f64,
        is_floored: fn(f64) -> bool,
    ) -> Parsed<Vec<Vec<f64>>> {
        ensure(index < self.count, "it has fewer matrices than mdef needs")?;
        let normalise = |row: &mut [f64]| {
            let total = row.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            row.iter_mut().for_each(|value| *value /= total);
        };
        let mut rows = Vec::new();
        for counts in self.matrix(index) {
            ensure(counts.iter().all(|&n| n >= 0.0), "a weight is negative")?;
            let mut row = Vec::from_iter(counts.iter().copied().map(f64::from));
            normalise(&mut row);
            for value in row.iter_mut().filter(|value| is_floored(**value)) {
                *value = value.max(floor);
            }
            normalise(&mut row);
            rows.push(row);
        }
        Ok(rows)
    }
}

impl Gaussians {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let mut reader = open(bytes)?;
        let (codebooks, streams, gaussians) =
            (reader.number()?, reader.number()?, reader.number()?);
        let stream_lengths = (0..streams).map(|_| reader.number());
        let stream_lengths = stream_lengths.collect::<Parsed<Vec<usize>>>()?;
        ensure(!stream_lengths.contains(&0), "a stream is empty")?;
        Ok(Self {
            values: floats(reader, [codebooks, gaussians, stream_lengths.iter().sum()])?,
            shape: Shape {
                codebooks,
                gaussians,
                stream_lengths,
            },
        })
    }

    /// The values of one stream of a codebook, one Gaussian after another.
    pub fn of(&self, codebook: usize, stream: usize) -> &[f32] {
        let lengths = &self.shape.stream_lengths;
        let earlier =
            codebook * lengths.iter().sum::<usize>() + lengths[..stream].iter().sum::<usize>();
        &self.values[earlier * self.shape.gaussians..][..lengths[stream] * self.shape.gaussians]
    }
}

/// What lies between the mark and the checksum, once that is checked.
fn open(bytes: &[u8]) -> Parsed<Reader<'_>> {
    let mut windows = bytes.windows(HEADER_END.len());
    let end = windows.position(|window| window == HEADER_END);
    let (header, rest) = bytes.split_at(end.ok_or_else(|| damaged("it has no header"))?);
    let rest = &rest[HEADER_END.len()..];
    let mut reader = Reader {
        rest,
        is_big_endian: rest.starts_with(&ORDER_MARK.to_be_bytes()),
    };
    ensure(
        reader.number()? == ORDER_MARK as usize,
        "it has no mark of its byte order",
    )?;
    if String::from_utf8_lossy(header).contains("chksum0") {
        let body = reader.take(&[reader.rest.len().saturating_sub(4)])?;
        let stated = reader.number()?;
        reader.rest = body;
        let (mut words, mut sum) = (reader.after(&[0])?, 0_u32);
        while !words.rest.is_empty() {
            sum = (sum.rotate_left(CHECKSUM_TURN)).wrapping_add(words.number()? as u32);
        }
        ensure(sum as usize == stated, "its checksum does not match")?;
    }
    Ok(reader)
}

/// The rest of the file: a count, which is the product of `sizes`, and that many floats.
fn floats(mut reader: Reader, sizes: [usize; 3]) -> Parsed<Vec<f32>> {
    let count = reader.number()?;
    let product = sizes.into_iter().fold(1, usize::saturating_mul);
    ensure(
        count > 0 && count == product && reader.rest.len() == 4 * count,
        "its sizes do not match its length",
    )?;
    let values = (0..count).map(|_| Ok(f32::from_bits(reader.number()? as u32)));
    let values = values.collect::<Parsed<Vec<f32>>>()?;
    ensure(
        values.iter().all(|value| value.is_finite()),
        "a value is not a number",
    )?;
    Ok(values)
}
