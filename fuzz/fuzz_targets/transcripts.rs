//! Every transcript reader, Word documents, symbol tables and token lists.
//!
//! The first byte picks the reader, or recognition by content, and the second sets options. A form
//! feed separates a text from its symbol table.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::Arc;

use phonoprint_corpus::*;

/// The first byte that picks the parser of token lists.
const TOKEN_LIST: u8 = b'T';

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [reader, flags, bytes @ ..] = data else {
        return;
    };
    if *reader == TOKEN_LIST {
        return drop(parse_token_list(bytes));
    }
    let is_set = |bit: u8| flags & (1 << bit) != 0;
    let is_archive = bytes.starts_with(b"PK");
    let mut files = bytes.splitn(2, |byte| *byte == b'\x0c' && !is_archive);
    let mut transcript = files.next().unwrap_or_default().to_vec();
    if is_set(4) {
        transcript = docx(&transcript);
    }
    let options = TranscriptOptions {
        format: TranscriptFormat::ALL
            .get(usize::from(reader & 0x1f))
            .copied(),
        words: is_set(0),
        centre_phones: is_set(1),
        tier: is_set(2).then(|| "phones".to_owned()),
        tier_speaker: is_set(3).then(|| "ann".to_owned()),
        symbols: files
            .next()
            .and_then(|bytes| parse_symbols(bytes).ok())
            .map(Arc::new),
    };
    let Ok(transcript) = parse_transcript(&transcript, &options) else {
        return;
    };
    for token in transcript
        .utterances
        .iter()
        .flat_map(|utterance| &utterance.tokens)
    {
        assert!(!token.label.is_empty() && !token.label.contains(char::is_whitespace));
        assert!(token.start.into_iter().chain(token.end).all(f64::is_finite));
        assert!(
            token
                .start
                .zip(token.end)
                .is_none_or(|(start, end)| start <= end)
        );
    }
});

/// A sound archive round the XML, since a checksum would stop nearly every changed one.
fn docx(xml: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("word/document.xml", options).unwrap();
    archive.write_all(xml).unwrap();
    archive.finish().unwrap().into_inner()
}
