//! Samples as 16-bit integers, for programs that read them from a file.

use std::io::{self, Write};

/// Little-endian 16-bit samples, rounded and clipped. Audio read from 16 bits comes back exactly.
pub fn pcm16(samples: &[f32]) -> Vec<u8> {
    let quantise = |sample: &f32| ((sample * 32_768.0).round() as i16).to_le_bytes();
    samples.iter().flat_map(quantise).collect()
}

/// Writes a mono 16-bit WAV file with the plain 44-byte header.
pub fn write_wav(mut out: impl Write, samples: &[f32], rate: u32) -> io::Result<()> {
    let riff_bytes = u32::try_from(2 * samples.len() + 36)
        .map_err(|_| io::Error::other("the audio is too long for a WAV file"))?;
    let header: [&[u8]; 10] = [
        b"RIFF",
        &riff_bytes.to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &[1, 0, 1, 0], // PCM, one channel
        &rate.to_le_bytes(),
        &rate.saturating_mul(2).to_le_bytes(),
        &[2, 0],  // bytes in a frame
        &[16, 0], // bits in a sample
        b"data",
        &(riff_bytes - 36).to_le_bytes(),
    ];
    out.write_all(&header.concat())?;
    out.write_all(&pcm16(samples))
}
