//! Recognising a format by its content.

use std::io::Read;

use crate::format::Format;
use crate::input::{CHUNK, GZIP_MAGIC};
use crate::{kaldi, slf};

/// Enough inflated bytes to hold the first lines of nearly every lattice.
const FIRST_LOOK: u64 = 512;

impl Format {
    /// The format of a plain or gzipped file, from its first 64 KiB of content; `None` if it is
    /// no kind of lattice. Reading a format that is only recognised gives an error that names it.
    pub fn detect(bytes: &[u8]) -> Option<Format> {
        if !bytes.starts_with(&GZIP_MAGIC) {
            return Self::of_plain(bytes);
        }
        // Inflating is the larger part of reading a lattice, so try a little before a lot.
        let mut decoder = flate2::bufread::MultiGzDecoder::new(bytes);
        let mut head = Vec::new();
        [FIRST_LOOK, CHUNK as u64].into_iter().find_map(|more| {
            // A damaged stream is judged by what came out before the damage; reading reports it.
            let _ = decoder.by_ref().take(more).read_to_end(&mut head);
            Self::of_plain(&head)
        })
    }

    pub(crate) fn of_plain(bytes: &[u8]) -> Option<Format> {
        let bytes = &bytes[..bytes.len().min(CHUNK)];
        if let [0xff, 0xfe, text @ ..] | [0xfe, 0xff, text @ ..] = bytes {
            let ascii: Vec<u8> = text.iter().copied().filter(|&byte| byte != 0).collect();
            return (Self::of_text(&ascii) == Some(Self::Slf)).then_some(Self::Utf16Slf);
        }
        if bytes.starts_with(&kaldi::FST_MAGIC) {
            return Some(Self::OpenFst);
        }
        if kaldi::is_binary_archive(bytes) {
            return Some(Self::KaldiBinary);
        }
        Self::of_text(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
    }

    fn of_text(bytes: &[u8]) -> Option<Format> {
        let mut lines = content_lines(bytes);
        let (first, second) = (lines.next()?, lines.next().unwrap_or_default());
        if first.starts_with(b"N=") && second.starts_with(b"k=") {
            Some(Self::ConfusionNetwork)
        } else if first.starts_with(b"Frames ") && second.starts_with(b"Nodes ") {
            Some(Self::SphinxNative)
        } else if slf::is_header_line(first) || slf::is_header_line(second) {
            Some(Self::Slf)
        } else {
            kaldi::is_text_archive(content_lines(bytes)).then_some(Self::KaldiText)
        }
    }
}

/// The lines that are neither blank nor comments.
pub(crate) fn content_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .map(<[u8]>::trim_ascii);
    lines.filter(|line| line.first().is_some_and(|&byte| byte != b'#'))
}
