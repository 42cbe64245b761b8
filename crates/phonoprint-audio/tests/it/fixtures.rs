//! Signals, and small writers that share no code with the readers.

use std::path::PathBuf;

use phonoprint_audio::{Clip, Problem};
use phonoprint_corpus::Span;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn clip(&self, name: &str, bytes: &[u8]) -> Clip {
        std::fs::write(self.path(name), bytes).unwrap();
        Clip::new(self.path(name))
    }
}

/// Two tones at `time` seconds.
pub fn signal(time: f64) -> f64 {
    let tone = |hertz: f64| (std::f64::consts::TAU * hertz * time).sin();
    0.3 * tone(441.3) + 0.2 * tone(2_713.7)
}

pub fn tones(rate: u32, seconds: f64) -> Vec<i16> {
    let sample = |n| (signal(f64::from(n) / f64::from(rate)) * 32_768.0).round() as i16;
    (0..(seconds * f64::from(rate)) as u32)
        .map(sample)
        .collect()
}

pub fn floats(samples: &[i16]) -> Vec<f32> {
    samples
        .iter()
        .map(|&sample| f32::from(sample) / 32_768.0)
        .collect()
}

pub fn little_endian(samples: &[i16]) -> Vec<u8> {
    samples
        .iter()
        .flat_map(|sample| sample.to_le_bytes())
        .collect()
}

/// A WAV file with the given format tag: 1 is PCM, 3 float, 6 A-law and 7 μ-law.
pub fn coded_wav(tag: u16, bits: u16, channels: u16, rate: u32, data: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let mut format = [tag, channels].map(u16::to_le_bytes).concat();
    format.extend(
        [rate, rate * u32::from(block)]
            .map(u32::to_le_bytes)
            .concat(),
    );
    format.extend([block, bits, 0].map(u16::to_le_bytes).concat());
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    chunk(
        b"RIFF",
        &[
            &b"WAVE"[..],
            &chunk(b"fmt ", &format),
            &chunk(b"data", data),
        ]
        .concat(),
    )
}

pub fn wav(rate: u32, samples: &[i16]) -> Vec<u8> {
    coded_wav(1, 16, 1, rate, &little_endian(samples))
}

pub fn stereo(left: &[i16], right: &[i16]) -> Vec<u8> {
    let frames: Vec<i16> = left.iter().zip(right).flat_map(|(&l, &r)| [l, r]).collect();
    coded_wav(1, 16, 2, 16_000, &little_endian(&frames))
}

/// A 16 kHz SPHERE file with these further header lines.
pub fn sphere(fields: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("NIST_1A\n   1024\nsample_rate -i 16000\n{fields}\nend_head\n");
    [format!("{header:1024}").as_bytes(), data].concat()
}

pub fn pcm_sphere(samples: &[i16]) -> Vec<u8> {
    let fields = format!(
        "sample_n_bytes -i 2\nsample_byte_format -s2 01\nsample_count -i {}",
        samples.len()
    );
    sphere(&fields, &little_endian(samples))
}

pub fn read(clip: &Clip, rate: u32) -> Vec<f32> {
    clip.pieces(rate, f64::INFINITY)
        .unwrap()
        .flat_map(|piece| piece.unwrap().samples)
        .collect()
}

/// Why a clip cannot be read, after checking that the message names its file.
pub fn problem(clip: &Clip) -> Problem {
    let error = clip.digest().unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with(clip.file.path().to_str().unwrap())
    );
    error.problem
}

pub fn span(start: f64, end: f64) -> Span {
    Span { start, end }
}
