//! Tests of the public interface, a module for each family of files.

mod formats;
mod in_memory;
mod input;
mod layouts;
mod lists;
mod manifest;
mod misread;
mod properties;
mod real_files;
mod segments;
mod transcripts;
mod vectors;

use std::fmt::Debug;
use std::io::Write;

use phonoprint_corpus::{Result, Transcript};

/// Asserts that reading failed with a message that has all of `parts`.
#[track_caller]
fn fails<T: Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.expect_err("the input is bad").to_string();
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{parts:?} are not all in: {message}"
    );
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A text as other systems save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        gzip(windows.as_bytes()),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

/// Each utterance's labels, joined by spaces.
fn sentences(transcript: &Transcript) -> Vec<String> {
    let labels = |tokens: &[phonoprint_corpus::Token]| {
        tokens
            .iter()
            .map(|token| &*token.label)
            .collect::<Vec<_>>()
            .join(" ")
    };
    transcript
        .utterances
        .iter()
        .map(|utterance| labels(&utterance.tokens))
        .collect()
}
