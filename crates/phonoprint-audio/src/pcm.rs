//! Samples as the bytes of a file: raw, or as mono WAV.

use std::io::{self, Write};

/// WAV's tags for integer and floating-point samples.
const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
/// The bytes of the header that RIFF counts in the file's length.
const HEADER_BYTES: u32 = 36;

/// Little-endian 16-bit samples, rounded and clipped. Audio read from 16 bits comes back exactly.
pub fn pcm16(samples: &[f32]) -> Vec<u8> {
    let quantise = |sample: &f32| ((sample * 32_768.0).round() as i16).to_le_bytes();
    samples.iter().flat_map(quantise).collect()
}

/// Writes a mono 16-bit WAV file with the plain 44-byte header.
pub fn write_wav(mut out: impl Write, samples: &[f32], rate: u32) -> io::Result<()> {
    let data = pcm16(samples);
    if data.len() > (u32::MAX - HEADER_BYTES) as usize {
        return Err(io::Error::other("the audio is too long for a WAV file"));
    }
    out.write_all(&wav_header(INTEGER, 2, rate, data.len()))?;
    out.write_all(&data)
}

/// A mono WAV file of 32-bit floats, from which the samples are read back exactly.
pub fn float_wav(samples: &[f32], rate: u32) -> Vec<u8> {
    let mut wav = wav_header(FLOAT, 4, rate, size_of_val(samples));
    wav.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    wav
}

/// A length beyond 4 GiB is written as unknown, as it is in WAV from a pipe.
fn wav_header(tag: u16, sample_bytes: u16, rate: u32, data_bytes: usize) -> Vec<u8> {
    let data_bytes = u32::try_from(data_bytes).unwrap_or(u32::MAX);
    let fields: [&[u8]; 11] = [
        b"RIFF",
        &data_bytes.saturating_add(HEADER_BYTES).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &tag.to_le_bytes(),
        &[1, 0], // one channel
        &rate.to_le_bytes(),
        &rate.saturating_mul(sample_bytes.into()).to_le_bytes(),
        &sample_bytes.to_le_bytes(),
        &(8 * sample_bytes).to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ];
    fields.concat()
}
