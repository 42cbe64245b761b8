//! What a phonetician would measure of some recordings. No system reads it.

use phonoprint_audio::Clip;
use phonoprint_corpus::Token;
use phonoprint_tokenizers::{Request, Settings};
use speech_features::{Heard, Phone, Phonetics, PhoneticsBuilder, SAMPLE_RATE, Survey};

use crate::reading::audio::{PIECE_SECONDS, clip};
use crate::reading::parts::phones_between;
use crate::reading::recognised::one_best;
use crate::{Cancellation, Error, ErrorKind, Result, SideInputs, Streams};

/// The recordings of a side: those of its first stream of audio, if it has one.
pub fn recordings_of(side: &SideInputs, streams: &Streams) -> Result<Vec<Clip>> {
    let of_audio = side
        .inputs
        .iter()
        .find(|(name, _)| streams[*name].has_audio());
    let inputs = of_audio.into_iter().flat_map(|(_, inputs)| inputs);
    // A side's rows that all name one whole recording mean that recording once.
    inputs
        .filter(|input| input.is_first() || input.selection.spans.is_some())
        .map(clip)
        .collect()
}

/// Measures some `clips` as one sample. Without the phone loop's model, what needs phones is left out.
pub fn measure_phonetics(clips: &[Clip], cancellation: &Cancellation) -> Result<Phonetics> {
    let mut survey = Survey::default();
    for clip in clips {
        for piece in clip.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            cancellation.check()?;
            survey
                .add(&piece?.samples)
                .map_err(|error| Error::bad_file(clip.file.path(), error))?;
        }
    }
    let (mut builder, phone_loop) = (
        PhoneticsBuilder::new(survey),
        Settings::default().build().ok(),
    );
    for (file, clip) in clips.iter().enumerate() {
        let decoded = phone_loop
            .as_ref()
            .map(|own| own.decode_gradually(&Request::new(clip.clone())));
        let tokens = match decoded
            .map(|pieces| one_best(pieces, clip.file.path()))
            .transpose()
        {
            Err(error) if error.kind == ErrorKind::Missing => Some(Vec::new()),
            tokens => tokens?,
        };
        for piece in clip.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            cancellation.check()?;
            let piece = piece?;
            let own = tokens
                .as_ref()
                .map(|all| phones_between(all, piece.offset, piece.offset + piece.duration()));
            let phones = own
                .as_ref()
                .map(|own| Vec::from_iter(own.iter().filter_map(phone)));
            let heard = Heard {
                samples: &piece.samples,
                file,
                offset: piece.offset,
                phones: phones.as_deref(),
            };
            builder
                .add(heard)
                .map_err(|error| Error::bad_file(clip.file.path(), error))?;
        }
    }
    Ok(builder.finish())
}

fn phone(token: &Token) -> Option<Phone<'_>> {
    Some(Phone {
        label: &token.label,
        start: token.start?,
        end: token.end?,
    })
}
