//! NIST SPHERE: a text header, then interleaved samples.

mod header;

use std::io::{Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

pub use header::{MAX_SPHERE_HEADER, SphereCoding, SphereHeader};

use crate::Problem;
use crate::source::Source;

const BLOCK_FRAMES: u64 = 4_096;

pub(crate) struct Sphere {
    file: Box<dyn MediaSource>,
    header: SphereHeader,
    frame_bytes: u64,
    frames: u64,
    position: u64,
    bytes: Vec<u8>,
}

impl Sphere {
    pub(crate) fn open(mut file: Box<dyn MediaSource>) -> Result<Self, Problem> {
        let mut bytes = Vec::new();
        let mut start = file.by_ref().take(MAX_SPHERE_HEADER as u64);
        start.read_to_end(&mut bytes)?;
        let header = SphereHeader::parse(&bytes)?;
        if matches!(bytes[header.length..], [b'a', b'j', b'k', b'g', 0..=3, ..]) {
            let coding = "though its header does not say so";
            return Err(Problem::Shorten(coding.to_owned()));
        }
        let frame_bytes = (header.channels * header.coding.width()) as u64;
        let file_bytes = file.seek(SeekFrom::End(0))?;
        let present = file_bytes.saturating_sub(header.length as u64) / frame_bytes;
        let frames = match header.frames {
            None => present,
            Some(stated) if stated <= present => stated,
            // Some telephone corpora count the samples of both channels together.
            Some(stated) if stated == present * header.channels as u64 => present,
            Some(_) => {
                let at = present as f64 / f64::from(header.rate);
                return Err(Problem::Truncated { at });
            }
        };
        Ok(Self {
            file,
            header,
            frame_bytes,
            frames,
            position: 0,
            bytes,
        })
    }
}

impl Source for Sphere {
    fn rate(&self) -> u32 {
        self.header.rate
    }

    fn channels(&self) -> usize {
        self.header.channels
    }

    fn skip_towards(&mut self, frame: u64) -> Result<(), Problem> {
        self.position = frame.clamp(self.position, self.frames);
        Ok(())
    }

    fn read(&mut self, samples: &mut Vec<f32>) -> Result<Option<u64>, Problem> {
        let first = self.position;
        let frames = BLOCK_FRAMES.min(self.frames - first);
        if frames == 0 {
            return Ok(None);
        }
        self.bytes.resize((frames * self.frame_bytes) as usize, 0);
        let offset = self.header.length as u64 + first * self.frame_bytes;
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut self.bytes)?;
        let coding = self.header.coding;
        samples.clear();
        let coded = self.bytes.chunks_exact(coding.width());
        samples.extend(coded.map(|bytes| coding.decode(bytes)));
        self.position += frames;
        Ok(Some(first))
    }
}

impl SphereCoding {
    fn width(self) -> usize {
        match self {
            Self::Pcm { bytes, .. } => bytes,
            Self::MuLaw | Self::ALaw => 1,
        }
    }

    fn decode(self, bytes: &[u8]) -> f32 {
        let append = |value: i32, byte: &u8| (value << 8) | i32::from(*byte);
        let spare_bits = 32 - 8 * bytes.len();
        let full_scale = match self {
            Self::Pcm {
                big_endian: true, ..
            } => bytes.iter().fold(0, append) << spare_bits,
            Self::Pcm { .. } => bytes.iter().rev().fold(0, append) << spare_bits,
            Self::MuLaw => mu_law(bytes[0]) << 16,
            Self::ALaw => a_law(bytes[0]) << 16,
        };
        full_scale as f32 / 2_147_483_648.0
    }
}

/// The sign bit, three bits of exponent and four of mantissa of a G.711 code.
fn g711_fields(code: u8) -> (bool, u8, i32) {
    (code & 0x80 != 0, (code >> 4) & 7, i32::from(code & 15))
}

/// G.711 μ-law to 16 bits. Codes are stored inverted.
fn mu_law(code: u8) -> i32 {
    let (negative, exponent, mantissa) = g711_fields(!code);
    let magnitude = ((8 * mantissa + 132) << exponent) - 132;
    if negative { -magnitude } else { magnitude }
}

/// G.711 A-law to 16 bits. Codes are stored with every other bit inverted.
fn a_law(code: u8) -> i32 {
    let (positive, exponent, mantissa) = g711_fields(code ^ 0x55);
    let magnitude = match exponent {
        0 => 16 * mantissa + 8,
        _ => (16 * mantissa + 264) << (exponent - 1),
    };
    if positive { magnitude } else { -magnitude }
}
