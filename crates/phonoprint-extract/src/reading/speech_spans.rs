//! Leaving out a recording's long stretches without speech, before anything is made of it.

use std::borrow::Cow;

use phonoprint_audio::Clip;
use phonoprint_corpus::Span;
use speech_features::{SAMPLE_RATE, SpeechFinder, frame_time};

use super::audio::{PIECE_SECONDS, clip};
use super::recogniser::FindsSpeech;
use super::stream::Stream;
use crate::{Digest, Error, Input, Result};

/// In seconds: a longer stretch without speech is left out, but for a margin on either side.
const LONGEST_PAUSE: f64 = 2.0;
const MARGIN: f64 = 0.25;
/// A shorter sound between two such stretches is taken for a click or a cough. Its margins count.
const LEAST_KEPT: f64 = 1.0;
/// Pieces that lie closer together than this are one stretch of the recording.
const ADJOINING: f64 = 0.005;

impl Stream<'_> {
    /// The input without its long silences, noises and music.
    pub fn speech_of<'i>(&self, input: &'i Input) -> Result<Cow<'i, Input>> {
        let Some(key) = self.key_of_speech(input)? else {
            return Ok(Cow::Borrowed(input));
        };
        if let Some(known) = self.cached_speech(input, key) {
            return Ok(known);
        }
        let clip = clip(input)?;
        // What is wrong with a recording is reported by whatever reads it next.
        let Ok(speech) = self
            .call
            .reading(std::slice::from_ref(input), || Ok(find(&clip)))?
        else {
            return Ok(Cow::Borrowed(input));
        };
        let edges = speech
            .as_ref()
            .map(|spans| Vec::from_iter(spans.iter().map(|span| [span.start, span.end])));
        self.call
            .keep_decoded(key, &rmp_serde::to_vec(&edges).map_err(Error::setup)?)?;
        Ok(Cow::Owned(Input {
            speech,
            ..input.clone()
        }))
    }

    /// Where the input's spans of speech are cached, unless it stays whole.
    fn key_of_speech(&self, input: &Input) -> Result<Option<Digest>> {
        // Given words are aligned to the whole of their utterance.
        let stays_whole =
            input.simulated.is_some() || input.transcript.is_some() || !input.file.is_repeatable();
        if !self.spec.finds_speech || stays_whole || !self.is_heard(input) {
            return Ok(None);
        }
        let clip = clip(input)?;
        let choices = rmp_serde::to_vec(&(clip.channel, &clip.spans)).map_err(Error::setup)?;
        let key = Digest::of(concat!("spans of speech ", env!("CARGO_PKG_VERSION")));
        Ok(Some(
            key.and(self.call.digest(input)?.as_bytes()).and(choices),
        ))
    }

    fn cached_speech<'i>(&self, input: &Input, key: Digest) -> Option<Cow<'i, Input>> {
        let edges: Option<Vec<[f64; 2]>> = rmp_serde::from_slice(&self.call.decoded(key)?).ok()?;
        let speech = edges.map(|all| {
            all.into_iter()
                .map(|[start, end]| Span { start, end })
                .collect()
        });
        Some(Cow::Owned(Input {
            speech,
            ..input.clone()
        }))
    }
}

impl FindsSpeech for Stream<'_> {
    fn find_speech<'i>(&self, input: &'i Input) -> Result<Cow<'i, Input>> {
        self.speech_of(input)
    }

    fn known_speech_of<'i>(&self, input: &'i Input) -> Option<Cow<'i, Input>> {
        match self.key_of_speech(input) {
            Ok(Some(key)) => self.cached_speech(input, key),
            _ => Some(Cow::Borrowed(input)),
        }
    }
}

/// The spans to keep, unless that is all of the clip. So it is if none of it seems to be speech, which
/// is for the encoders and a store's checks to refuse.
fn find(clip: &Clip) -> Result<Option<Vec<Span>>> {
    let (mut finder, mut offsets) = (SpeechFinder::default(), Vec::new());
    let mut whole: Vec<Span> = Vec::new();
    for piece in clip.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
        let piece = piece?;
        finder.add(&piece.samples).map_err(Error::system)?;
        offsets.push(piece.offset);
        let (start, end) = (piece.offset, piece.offset + piece.duration());
        match whole.last_mut() {
            Some(last) if start - last.end < ADJOINING => last.end = end,
            _ => whole.push(Span { start, end }),
        }
    }
    let places = finder.finish().into_iter();
    let times = Vec::from_iter(places.map(|place| offsets[place.piece] + frame_time(place.frame)));
    let kept = Vec::from_iter(whole.iter().flat_map(|span| without_pauses(span, &times)));
    Ok((kept != whole && !kept.is_empty()).then_some(kept))
}

/// What is left of `whole`, given the `times` of all frames of speech in ascending order.
fn without_pauses(whole: &Span, times: &[f64]) -> Vec<Span> {
    let position = |edge: f64| times.partition_point(|&time| time < edge);
    let inside = &times[position(whole.start)..position(whole.end)];
    let (mut kept, mut start, mut last) = (Vec::new(), whole.start, whole.start);
    for &time in inside.iter().chain([&whole.end]) {
        if time - last > LONGEST_PAUSE {
            kept.push(Span {
                start,
                end: last + MARGIN,
            });
            start = time - MARGIN;
        }
        last = time;
    }
    kept.push(Span {
        start,
        end: whole.end,
    });
    kept.retain(|span| span == whole || span.end - span.start >= LEAST_KEPT);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_pauses_and_lone_clicks_go_and_short_pauses_stay() {
        let span = |start, end| Span { start, end };
        let times = [5.0, 6.0, 7.5, 12.0, 20.0, 21.0, 22.5];
        assert_eq!(
            without_pauses(&span(0.0, 24.0), &times),
            [span(4.75, 7.75), span(19.75, 24.0)]
        );
        assert_eq!(without_pauses(&span(4.0, 9.0), &times), [span(4.0, 9.0)]);
        assert_eq!(
            without_pauses(&span(11.8, 12.2), &times),
            [span(11.8, 12.2)]
        );
        assert_eq!(without_pauses(&span(13.0, 19.0), &times), []);
    }
}
