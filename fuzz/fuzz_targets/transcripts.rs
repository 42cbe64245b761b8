//! Every transcript reader, and symbol tables.
//!
//! The first byte's low four bits pick the reader, or recognition by content. The rest set options.
#![no_main]

use std::sync::Arc;

use phonoprint_corpus::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, bytes)) = data.split_first() else {
        return;
    };
    let mut files = bytes.splitn(2, |byte| *byte == b'\x0c');
    let transcript = files.next().unwrap_or_default();
    let options = TranscriptOptions {
        format: TranscriptFormat::ALL
            .get(usize::from(choice & 0x0f))
            .copied(),
        words: choice & 0x10 != 0,
        centre_phones: choice & 0x20 != 0,
        tier: (choice & 0x40 != 0).then(|| "phones".to_owned()),
        symbols: files
            .next()
            .and_then(|bytes| parse_symbols(bytes).ok())
            .map(Arc::new),
    };
    let Ok(transcript) = parse_transcript(transcript, &options) else {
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
