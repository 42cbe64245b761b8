//! Kaldi's binary archives of vectors and matrices.
//!
//! An entry is its key, a space, `\0B`, a type such as `FV `, each size as the byte 4 and a 32-bit
//! integer, and the values. Numbers are little-endian. A file of one object has no key.

use std::io::{self, BufRead, BufReader, Read};

use super::dense::DenseRows;
use super::rows::Vectors;
use crate::error::{check_limit, quote};
use crate::input::Input;
use crate::limits::MAX_DIMENSIONS;
use crate::{Error, Result};

const BINARY: &[u8] = b"\0B";
const MAX_KEY_BYTES: u64 = 4096;

pub(super) fn is_binary(head: &[u8]) -> bool {
    let mut after_key = head.splitn(2, |&byte| byte == b' ').skip(1);
    // In UTF-16 text, a space and a `B` are the same bytes, but another 0 follows.
    let starts_object = |bytes: &[u8]| matches!(bytes, [0, b'B', kind, ..] if *kind != 0);
    starts_object(head) || after_key.any(starts_object)
}

pub(super) fn read(input: Input<'_>) -> Result<Vectors> {
    let (mut input, mut rows) = (BufReader::new(input.0), DenseRows::default());
    if input
        .fill_buf()
        .map_err(Error::reading)?
        .starts_with(BINARY)
    {
        rows.push(None, &object(&mut input)?)?;
        if !input.fill_buf().map_err(Error::reading)?.is_empty() {
            return Err(damaged());
        }
    }
    loop {
        let mut key = Vec::new();
        let read = input
            .by_ref()
            .take(MAX_KEY_BYTES)
            .read_until(b' ', &mut key);
        if read.map_err(Error::reading)? == 0 {
            return rows.finish();
        }
        let key = str::from_utf8(&key).map_err(|_| damaged())?.trim();
        let values = object(&mut input).map_err(|error| {
            Error::new(
                format!("at {}, {}", quote(key), error.cause()),
                error.remedy(),
            )
        })?;
        rows.push(Some(key), &values)?;
    }
}

fn object(input: &mut impl Read) -> Result<Vec<f32>> {
    let (is_double, sizes) = match &bytes(input, 5)?[..] {
        b"\0BFV " => (false, 1),
        b"\0BDV " => (true, 1),
        b"\0BFM " => (false, 2),
        b"\0BDM " => (true, 2),
        [0, b'B', b'C', b'M', _] => {
            let remedy = "unpack it with Kaldi's `copy-feats --compress=false ark:IN ark:OUT`";
            return Err(Error::new("the matrix is compressed", remedy));
        }
        _ => return Err(damaged()),
    };
    let mut count: u64 = 1;
    for _ in 0..sizes {
        let [4, a, b, c, d] = bytes(input, 5)?[..] else {
            return Err(damaged());
        };
        count *= u64::from(u32::from_le_bytes([a, b, c, d]));
    }
    let remedy = "give vectors, not features frame by frame";
    check_limit(count, MAX_DIMENSIONS as u64, "dimensions", remedy)?;
    Ok(if is_double {
        let data = bytes(input, count * 8)?;
        let values = data.as_chunks().0.iter();
        values
            .map(|&value| f64::from_le_bytes(value) as f32)
            .collect()
    } else {
        let data = bytes(input, count * 4)?;
        let values = data.as_chunks().0.iter();
        values.map(|&value| f32::from_le_bytes(value)).collect()
    })
}

/// Memory follows the data that is there, not the size that the file claims.
fn bytes(input: &mut impl Read, count: u64) -> Result<Vec<u8>> {
    let mut data = Vec::new();
    if io::copy(&mut input.take(count), &mut data).map_err(Error::reading)? < count {
        return Err(Error::new(
            "the archive is cut short",
            "copy or write it again",
        ));
    }
    Ok(data)
}

fn damaged() -> Error {
    let cause = "this is not a Kaldi archive of float vectors or matrices";
    Error::new(cause, "write it again with `copy-vector`")
}
