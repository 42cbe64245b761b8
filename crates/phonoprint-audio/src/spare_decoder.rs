//! Using one Vorbis decoder for many files.
//!
//! Building its codebooks takes as long as decoding four seconds of speech, and the files of a
//! corpus nearly always have the same ones.

use std::cell::Cell;

use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};

thread_local! {
    static SPARE: Cell<Option<Box<dyn AudioDecoder>>> = const { Cell::new(None) };
}

/// Keeps a decoder that has read its file to the end without a fault, with its samples cleared.
pub(crate) fn keep(mut decoder: Box<dyn AudioDecoder>) {
    if decoder.codec_params().codec == CODEC_ID_VORBIS {
        decoder.reset();
        SPARE.set(Some(decoder));
    }
}

/// This thread's last decoder, if it was made from the same headers.
pub(crate) fn take(wanted: &AudioCodecParameters) -> Option<Box<dyn AudioDecoder>> {
    SPARE.take().filter(|decoder| {
        let own = decoder.codec_params();
        own.codec == wanted.codec
            && own.extra_data == wanted.extra_data
            && own.sample_rate == wanted.sample_rate
            && own.channels == wanted.channels
    })
}
