//! Recordings of every format, which the input's own first bytes pick. ffmpeg is never run.
#![no_main]

use phonoprint_audio::{Channel, Clip, Decoders};
use phonoprint_corpus::{DataFile, Span};

libfuzzer_sys::fuzz_target!(
    // Symphonia's panics are caught and become errors, so only one that escapes is a finding.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| {
        let mut clip = Clip::new(DataFile::in_memory("recording", bytes));
        clip.channel = Channel::Mix;
        let _ = clip.digest_with(Decoders::BuiltIn);
        // A late start makes the decoder seek.
        clip.spans = Some(vec![Span { start: 5.0, end: 5.5 }]);
        let _ = clip.digest_with(Decoders::BuiltIn);
    }
);
