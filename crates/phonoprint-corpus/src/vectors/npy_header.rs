//! The header of NumPy's `.npy`: a Python dictionary with `descr`, `fortran_order` and `shape`.

use std::io::Read;

use crate::error::quote;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const MAX_HEADER_BYTES: u32 = 1 << 20;

pub(super) struct Header {
    pub shape: Vec<u64>,
    pub column_major: bool,
    pub element: Element,
}

pub(super) struct Element {
    pub bytes: usize,
    big_endian: bool,
    /// From the element's bits to its value.
    convert: fn(u64) -> f32,
}

impl Header {
    pub fn read(input: &mut impl Read) -> Result<Self> {
        let damaged = || Error::new("this is not a whole .npy file", "write it with numpy.save");
        let mut fill = |buffer: &mut [u8]| {
            input.read_exact(buffer).map_err(|error| {
                if error.kind() == std::io::ErrorKind::UnexpectedEof {
                    damaged()
                } else {
                    Error::reading(error)
                }
            })
        };
        let (mut start, mut length) = ([0; 8], [0; 4]);
        fill(&mut start)?;
        if start.starts_with(ZIP_MAGIC) {
            return Err(Error::new(
                "this is a zip archive, such as .npz or .pt",
                "write the one array with numpy.save",
            ));
        }
        match start.strip_prefix(MAGIC) {
            Some([1, _]) => fill(&mut length[..2])?,
            Some([2 | 3, _]) => fill(&mut length)?,
            _ => return Err(damaged()),
        }
        let length = u32::from_le_bytes(length);
        if length > MAX_HEADER_BYTES {
            return Err(damaged());
        }
        let mut text = vec![0; length as usize];
        fill(&mut text)?;
        let text = String::from_utf8_lossy(&text).replace('"', "'");
        let field = |name: &str| {
            Some(
                text.split_once(&format!("'{name}'"))?
                    .1
                    .trim_start()
                    .strip_prefix(':')?
                    .trim_start(),
            )
        };
        let shape = field("shape").and_then(parse_shape).ok_or_else(damaged)?;
        let column_major = field("fortran_order")
            .ok_or_else(damaged)?
            .starts_with("True");
        let descr = field("descr").ok_or_else(damaged)?;
        let descr = descr
            .strip_prefix('\'')
            .and_then(|rest| rest.split('\'').next())
            .unwrap_or("record");
        let element = Element::parse(descr).ok_or_else(|| {
            Error::new(
                format!("the array's type {} is not a plain number", quote(descr)),
                "save `array.astype(numpy.float32)`",
            )
        })?;
        Ok(Self {
            shape,
            column_major,
            element,
        })
    }
}

fn parse_shape(text: &str) -> Option<Vec<u64>> {
    let sizes = text
        .strip_prefix('(')?
        .split_once(')')?
        .0
        .split(',')
        .map(str::trim);
    // Python 2 wrote long integers with an `L`.
    sizes
        .filter(|size| !size.is_empty())
        .map(|size| size.trim_end_matches('L').parse().ok())
        .collect()
}

impl Element {
    fn parse(descr: &str) -> Option<Self> {
        let code = descr.trim_start_matches(['<', '>', '|', '=']);
        let convert: fn(u64) -> f32 = match code {
            "f2" => |bits| half_to_single(bits as u16),
            "f4" => |bits| f32::from_bits(bits as u32),
            "f8" => |bits| f64::from_bits(bits) as f32,
            "i1" => |bits| f32::from(bits as i8),
            "i2" => |bits| f32::from(bits as i16),
            "i4" => |bits| bits as i32 as f32,
            "i8" => |bits| bits as i64 as f32,
            "b1" | "u1" | "u2" | "u4" | "u8" => |bits| bits as f32,
            _ => return None,
        };
        Some(Self {
            bytes: code[1..].parse().ok()?,
            big_endian: descr.starts_with('>'),
            convert,
        })
    }

    /// Appends the values of whole elements.
    pub fn decode(&self, data: &[u8], values: &mut Vec<f32>) {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        values.extend(data.chunks_exact(self.bytes).map(|bytes| {
            (self.convert)(if self.big_endian {
                bytes.iter().fold(0, append)
            } else {
                bytes.iter().rfold(0, append)
            })
        }));
    }
}

/// IEEE 754 binary16: a sign, five exponent bits with bias 15, and ten fraction bits.
fn half_to_single(bits: u16) -> f32 {
    let fraction = f32::from(bits & 0x3ff) / 1024.0;
    let magnitude = match i32::from(bits >> 10 & 0x1f) {
        0 => fraction * 2f32.powi(-14),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        exponent => (1.0 + fraction) * 2f32.powi(exponent - 15),
    };
    if bits >> 15 == 1 {
        -magnitude
    } else {
        magnitude
    }
}
