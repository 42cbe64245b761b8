//! A side's traits: its cepstra, summed under the phone loop's state posteriors.

use std::iter::Peekable;

use phone_loop::PathWeights;
use phonoprint_audio::Piece;
use phonoprint_tokenizers::DecodedPiece;
use speech_features::{
    FRAME_SECONDS, FrameSettings, Mfcc, SAMPLE_RATE, SideTraits, TraitsBuilder, frame_time,
};

use crate::kinds::kind::{About, Encoder, Material};
use crate::reading::audio::{PIECE_SECONDS, clip};
use crate::reading::segment::{Body, Heard, Segment};
use crate::{Aspect, Error, Input, Reading, Readings, Result, StreamSpec};

/// Much sharper or softer posteriors measure worse.
const WEIGHTS: PathWeights = PathWeights::scaled(0.12);

/// The cepstral coefficient that is the tilt of the spectrum.
const TILT: usize = 1;

pub(super) const SOUND: Aspect = Aspect {
    name: "sound",
    heading: "Sound of",
    class: None,
    unit: "spectral tilt (c1) against the sample’s mean",
    least_weight: Some(5.0),
    more_and_less: ["sound of"; 2],
};

impl Encoder for SideTraits {
    type Options = ();

    const ABOUT: About = About {
        has_places: true,
        ..About::SECONDS
    };

    fn encode(material: &Material, (): &()) -> Result<Option<Self>> {
        let mut builder = None;
        for segment in material.segments {
            let Body::Likelihoods { heard, .. } = &segment.body else {
                continue;
            };
            let Heard {
                likelihoods,
                cepstra,
            } = &*heard.get()?;
            let (phone_loop, dimension) = (
                likelihoods.phone_loop(),
                cepstra.len() / likelihoods.frames(),
            );
            let builder = builder.get_or_insert_with(|| {
                let phones = phone_loop.speech_phones().iter();
                let labels = phones.map(|phone| phone.label.clone()).collect();
                TraitsBuilder::new(labels, phone_loop.states_per_phone(), dimension)
            });
            let posteriors = (likelihoods.state_posteriors(WEIGHTS))
                .map_err(|error| Error::bad_file(&segment.origin.path, error))?;
            builder.add(cepstra, &posteriors);
        }
        Ok(builder.map(TraitsBuilder::finish))
    }

    fn speech(&self) -> f64 {
        self.speech_seconds() * Self::ABOUT.steps
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.sums[..])
    }

    fn readings(&self, (): &()) -> Vec<Readings> {
        let states = self.frames.len() / self.phones.len();
        let by_state = self.sums.chunks(self.sums.len() / self.frames.len());
        let reading = |(state, sums): (usize, &[f32])| {
            sums.get(TILT).map(|&tilt| Reading {
                label: self.phones[state / states].clone(),
                sum: tilt.into(),
                weight: self.frames[state].into(),
            })
        };
        vec![Readings {
            aspect: &SOUND,
            detail: 0,
            sums: by_state.enumerate().filter_map(reading).collect(),
        }]
    }

    fn note(_: &StreamSpec) -> Option<String> {
        Some("“Sounds of phones” (also called traits) is acoustic evidence. It measures how each phone sounds, which the \
            microphone and the room affect too. Where a rate is listed for such a phone, it is only that phone’s share of the \
            speech.".into())
    }
}

/// The cepstra of one piece of a recording.
struct CepstraPiece {
    offset: f64,
    values: Vec<f32>,
}

/// The decoded pieces of a recording, each with the cepstra at its frames.
///
/// A model may have its own rate and pieces, so frames are matched by their times.
pub(super) fn with_cepstra(
    decoded: impl Iterator<Item = Result<DecodedPiece>>,
    input: &Input,
    settings: &FrameSettings,
) -> Result<Vec<Segment>> {
    let mfcc = Mfcc::new(settings).map_err(Error::setup)?;
    let of_piece = |piece: Result<Piece, phonoprint_audio::Error>| {
        let Piece {
            offset, samples, ..
        } = piece?;
        let values = mfcc
            .compute(&samples)
            .map_err(|error| Error::bad_file(input.path(), error))?;
        Ok((!values.is_empty()).then_some(CepstraPiece { offset, values }))
    };
    let pieces = clip(input)?.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)?;
    let mut later = pieces
        .map(of_piece)
        .filter_map(Result::transpose)
        .peekable();
    let mut segments = Vec::new();
    let Some(mut current) = later.next().transpose()? else {
        return Ok(segments);
    };
    for piece in decoded {
        let DecodedPiece {
            offset,
            likelihoods: Some(likelihoods),
            ..
        } = piece?
        else {
            continue;
        };
        let mut cepstra = Vec::new();
        for frame in 0..likelihoods.frames() {
            let start = offset + frame as f64 * likelihoods.phone_loop().frame_seconds();
            current.move_on(&mut later, start)?;
            let (plain, deltas) = current
                .frame_at(start, mfcc.dimension())
                .split_at(settings.cepstra);
            cepstra.extend(plain);
            // The changes in the highest third of the cepstra are mostly noise.
            for order in deltas.chunks(settings.cepstra) {
                cepstra.extend(&order[..order.len() - order.len() / 3]);
            }
        }
        cepstra.shrink_to_fit();
        segments.push(Segment {
            offset,
            ..Segment::new(Body::of_likelihoods(likelihoods, cepstra)?)
        });
    }
    Ok(segments)
}

impl CepstraPiece {
    /// Becomes the last of the `later` pieces that has begun by the middle of the frame at `start`, if any has.
    fn move_on(
        &mut self,
        later: &mut Peekable<impl Iterator<Item = Result<Self>>>,
        start: f64,
    ) -> Result<()> {
        let is_due = |next: &Result<Self>| {
            next.as_ref()
                .map_or(true, |next| next.offset <= start + frame_time(0))
        };
        while let Some(next) = later.next_if(is_due) {
            *self = next?;
        }
        Ok(())
    }

    /// The features of the frame that starts nearest to a time in the recording.
    fn frame_at(&self, start: f64, dimension: usize) -> &[f32] {
        let frame = ((start - self.offset) / FRAME_SECONDS).round() as usize;
        &self.values[(frame * dimension).min(self.values.len() - dimension)..][..dimension]
    }
}
