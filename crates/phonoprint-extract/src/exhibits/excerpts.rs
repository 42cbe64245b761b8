//! Short stretches of a recording, to be listened to.

use phonoprint_audio::{Clip, write_wav};
use phonoprint_corpus::{Excerpt, Span};
use speech_features::SAMPLE_RATE;

use crate::reading::audio::PIECE_SECONDS;
use crate::{Error, Result};

/// A phone cannot be judged alone, so this many seconds are heard before it and after it.
const MARGIN: f64 = 0.35;
const RATE: f64 = SAMPLE_RATE as f64;

/// An excerpt around each of `stretches`, from one pass over the recording. No excerpt goes outside
/// the clip's own spans, where someone else may be speaking.
pub fn cut_excerpts(clip: &Clip, stretches: &[Span]) -> Result<Vec<Excerpt>> {
    let windows = stretches
        .iter()
        .map(|&stretch| window(stretch, clip.spans.as_deref()));
    let windows = Vec::from_iter(windows);
    let mut heard = vec![Vec::new(); windows.len()];
    for piece in clip.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
        let piece = piece?;
        let index =
            |time: f64| (((time - piece.offset) * RATE).round() as usize).min(piece.samples.len());
        for (window, samples) in windows.iter().zip(&mut heard) {
            samples.extend_from_slice(&piece.samples[index(window.start)..index(window.end)]);
        }
    }
    let mut excerpts = Vec::new();
    for (window, samples) in windows.iter().zip(heard) {
        let mut wav = Vec::new();
        write_wav(&mut wav, &samples, SAMPLE_RATE as u32)
            .map_err(|cause| Error::bad_file(clip.file.path(), cause))?;
        excerpts.push(Excerpt {
            start: window.start,
            end: window.start + samples.len() as f64 / RATE,
            wav,
            samples,
        });
    }
    Ok(excerpts)
}

/// The stretch with its margins, within those of the `spans` that it touches.
fn window(stretch: Span, spans: Option<&[Span]>) -> Span {
    let (mut start, mut end) = ((stretch.start - MARGIN).max(0.0), stretch.end + MARGIN);
    if let Some(spans) = spans {
        let touched = spans
            .iter()
            .filter(|span| span.start < stretch.end && span.end > stretch.start);
        start = start.max(
            touched
                .clone()
                .fold(stretch.end, |first, span| first.min(span.start)),
        );
        end = end.min(touched.fold(stretch.start, |last, span| last.max(span.end)));
    }
    Span {
        start,
        end: end.max(start),
    }
}
