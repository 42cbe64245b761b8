//! How an uncompressed sample is stored.

/// The full scale of a 32-bit integer, and that of a G.711 code expanded to 16 bits.
const INTEGER_SCALE: f32 = 2_147_483_648.0;
const G711_SCALE: f32 = 32_768.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Coding {
    /// A 32-bit float with its most significant byte first.
    Float,
    /// A signed integer of 1 to 4 bytes.
    Pcm { width: usize, big_endian: bool },
    /// G.711 μ-law.
    MuLaw,
    /// G.711 A-law.
    ALaw,
}

impl Coding {
    /// The bytes of one sample.
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Float => size_of::<f32>(),
            Self::Pcm { width, .. } => width,
            Self::MuLaw | Self::ALaw => 1,
        }
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Vec<f32> {
        match self {
            Self::Float => {
                let floats = bytes.as_chunks().0.iter();
                floats.map(|&float| f32::from_be_bytes(float)).collect()
            }
            Self::Pcm { width, big_endian } => {
                let integers = bytes.chunks_exact(width);
                integers.map(|integer| pcm(integer, big_endian)).collect()
            }
            Self::MuLaw => bytes.iter().copied().map(mu_law).collect(),
            Self::ALaw => bytes.iter().copied().map(a_law).collect(),
        }
    }
}

fn pcm(bytes: &[u8], big_endian: bool) -> f32 {
    let append = |value: i32, byte: &u8| (value << 8) | i32::from(*byte);
    let value = match big_endian {
        true => bytes.iter().fold(0, append),
        false => bytes.iter().rev().fold(0, append),
    };
    (value << (32 - 8 * bytes.len())) as f32 / INTEGER_SCALE
}

/// The sign bit, three bits of exponent and four of mantissa of a G.711 code.
fn g711_fields(code: u8) -> (bool, u8, i32) {
    (code & 0x80 != 0, (code >> 4) & 7, i32::from(code & 15))
}

/// Codes of μ-law are stored inverted.
fn mu_law(code: u8) -> f32 {
    let (negative, exponent, mantissa) = g711_fields(!code);
    let magnitude = ((8 * mantissa + 132) << exponent) - 132;
    let value = if negative { -magnitude } else { magnitude };
    value as f32 / G711_SCALE
}

/// Codes of A-law are stored with every other bit inverted.
fn a_law(code: u8) -> f32 {
    let (positive, exponent, mantissa) = g711_fields(code ^ 0x55);
    let magnitude = match exponent {
        0 => 16 * mantissa + 8,
        _ => (16 * mantissa + 264) << (exponent - 1),
    };
    let value = if positive { magnitude } else { -magnitude };
    value as f32 / G711_SCALE
}
