//! Recordings as samples, for acoustic features.

use phonoprint_audio::Clip;
use phonoprint_corpus::{Argument, Token};
use speech_features::SAMPLE_RATE;

use super::parts::phones_between;
use super::segment::{Body, Segment};
use crate::input::speaker::names_no_speakers;
use crate::{Error, Input, Result};

/// The longest piece that acoustic features are computed on at once.
pub(crate) const PIECE_SECONDS: f64 = 30.0;

/// The audio that an input means.
pub(crate) fn clip(input: &Input) -> Result<Clip> {
    let [file] = input.files()? else {
        let problem = "matches several recordings; give each a manifest row";
        return Err(Error::bad_file(input.path(), problem));
    };
    if let Some(label) = input.unaided_speaker_label() {
        return Err(names_no_speakers(file.path(), label));
    }
    let channel = input.selection.channel.as_deref().unwrap_or_default();
    let unknown = |error| Error::bad_file(file.path(), error).cured_by(Argument::Channel);
    Ok(Clip {
        file: file.clone(),
        channel: channel.parse().map_err(unknown)?,
        spans: (input.speech.as_ref().or(input.selection.spans.as_ref())).cloned(),
    })
}

/// The samples in pieces, each with those of the recording's `phones` that fall inside it.
pub(crate) fn speech_segments(input: &Input, phones: Option<&[Token]>) -> Result<Vec<Segment>> {
    let mut segments = Vec::new();
    for piece in clip(input)?.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
        let piece = piece?;
        let end = piece.offset + piece.duration();
        let phones = phones.map(|phones| phones_between(phones, piece.offset, end));
        segments.push(Segment {
            offset: piece.offset,
            ..Segment::new(Body::of_speech(piece.samples, phones)?)
        });
    }
    Ok(segments)
}
