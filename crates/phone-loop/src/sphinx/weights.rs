//! The mixture weights: as counts in `mixture_weights`, or quantised in `sendump`.

use super::arrays::{Matrices, Shape};
use super::bytes::{Parsed, Reader, damaged, ensure};

/// Sphinx's default `-mixwfloor`.
const WEIGHT_FLOOR: f64 = 1e-7;
/// In `sendump`, a byte v is the weight `LOG_BASE`^(−`LOG_STEP` · v).
const LOG_BASE: f64 = 1.0001;
const LOG_STEP: f64 = 1024.0;
/// With clusters, half a byte picks one of this many values.
const CLUSTERS: usize = 16;
const MISFIT: &str = "its sizes do not match mdef and means";

/// For each stream, the weight of each Gaussian in one senone.
pub(super) type Weights = Vec<Vec<f32>>;

/// The weights of the `wanted` senones, out of `senones` in all.
pub(super) fn from_counts(
    bytes: &[u8],
    shape: &Shape,
    senones: usize,
    wanted: &[usize],
) -> Parsed<Vec<Weights>> {
    let counts = Matrices::parse(bytes)?;
    let expected = [senones, shape.stream_lengths.len(), shape.gaussians];
    ensure(
        [counts.count, counts.rows, counts.columns] == expected,
        MISFIT,
    )?;
    let narrow = |row: Vec<f64>| row.into_iter().map(|weight| weight as f32).collect();
    let of_senone = |&senone: &usize| {
        let rows = counts.probabilities(senone, WEIGHT_FLOOR, |_| true)?;
        Ok(rows.into_iter().map(narrow).collect())
    };
    wanted.iter().map(of_senone).collect()
}

/// The same from a dump, which has strings, then for each stream and Gaussian a row of senones.
pub(super) fn from_dump(
    bytes: &[u8],
    shape: &Shape,
    senones: usize,
    wanted: &[usize],
) -> Parsed<Vec<Weights>> {
    // The file starts with the length of a short title.
    let mut reader = Reader {
        rest: bytes,
        is_big_endian: bytes.starts_with(&[0, 0]),
    };
    let strings = strings(&mut reader)?;
    let setting = |name: &str| {
        let value = |text: &&str| text.strip_prefix(name)?.trim().parse::<usize>().ok();
        strings.iter().rev().find_map(value)
    };
    let mut clusters = None;
    let mut columns = setting("model_count ").unwrap_or(senones);
    if setting("cluster_count ").unwrap_or(0) > 0 {
        ensure(
            setting("cluster_bits ") == Some(4),
            "its clusters are not of 4 bits",
        )?;
        clusters = Some(reader.take(&[CLUSTERS])?);
    } else {
        ensure(reader.number()? == shape.gaussians, MISFIT)?;
        columns = reader.number()?;
    }
    let row_bytes = columns.div_ceil(if clusters.is_some() { 2 } else { 1 });
    let table = reader.take(&[shape.stream_lengths.len(), shape.gaussians, row_bytes])?;
    ensure(columns >= senones.max(1) && reader.rest.is_empty(), MISFIT)?;
    let of_senone = |&senone: &usize| {
        let weight = |row: &[u8]| {
            let byte = match clusters {
                Some(values) => values[usize::from(row[senone / 2] >> (senone % 2 * 4)) % CLUSTERS],
                None => row[senone],
            };
            LOG_BASE.powf(-LOG_STEP * f64::from(byte)) as f32
        };
        let streams = table.chunks(shape.gaussians * row_bytes);
        Vec::from_iter(streams.map(|rows| rows.chunks(row_bytes).map(weight).collect()))
    };
    Ok(wanted.iter().map(of_senone).collect())
}

/// Strings with their lengths before them, up to an empty one.
fn strings<'a>(reader: &mut Reader<'a>) -> Parsed<Vec<&'a str>> {
    let mut strings = Vec::new();
    while let length @ 1.. = reader.number()? {
        let text = str::from_utf8(reader.take(&[length])?);
        let text = text.map_err(|_| damaged("its header is not text"))?;
        strings.push(text.trim_end_matches('\0'));
    }
    Ok(strings)
}
