//! Sounds to decode.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use phonoprint_audio::{Clip, write_wav};
use phonoprint_corpus::Span;
use phonoprint_tokenizers::{DecodedPiece, Request};

pub fn save(path: &Path, samples: &[f32]) -> Request {
    write_wav(File::create(path).unwrap(), samples, 16_000).unwrap();
    Request::new(Clip::new(path))
}

pub fn tone(seconds: f64) -> Vec<f32> {
    (0..(seconds * 16_000.0) as usize)
        .map(|n| 0.3 * (n as f32 * 0.2).sin())
        .collect()
}

/// `text` as espeak-ng says it, at 16 kHz.
pub fn speech(text: &str) -> Vec<f32> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("speech.wav");
    let status = Command::new("espeak-ng")
        .args(["-v", "en-us", "-s", "150", "-w"])
        .arg(&path)
        .arg(text)
        .status();
    assert!(status.expect("espeak-ng is installed").success());
    Clip::new(path)
        .pieces(16_000, f64::INFINITY)
        .unwrap()
        .flat_map(|piece| piece.unwrap().samples)
        .collect()
}

pub fn labels(pieces: &[DecodedPiece]) -> Vec<&str> {
    pieces
        .iter()
        .flat_map(|piece| piece.tokens.iter().flatten())
        .map(|token| &*token.label)
        .collect()
}

pub fn span(start: f64, end: f64) -> Span {
    Span { start, end }
}
