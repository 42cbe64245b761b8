//! Who speaks when in one recording.

use std::path::Path;

use phonoprint_audio::Clip;
use phonoprint_corpus::{Argument, Span, Turn};
use speech_features::{FramePlace, SAMPLE_RATE, SpeechBuilder, frame_time};
use voice_embedding::MOST_VOICES;

use super::encoder::LEAST_SECONDS;
use super::model::default_network;
use crate::reading::audio::PIECE_SECONDS;
use crate::{Error, Result, Workspace};

/// A turn goes on over a pause of up to this many seconds.
const LONGEST_PAUSE: f64 = 1.5;
/// A turn takes in this many seconds before and after its speech, where a weak sound may lie.
const MARGIN: f64 = 0.15;

/// All of a recording's speech is compared at once, which takes about 300 MB for an hour.
const MOST_HOURS: f64 = 3.0;

/// What is known of a recording whose [`turns`] are wanted.
#[derive(Debug, Clone, Copy, Default)]
pub struct TurnOptions<'a> {
    /// The channel to hear: `1`, `2`, `A`, `B` or `mix`. It is needed where the channels differ.
    pub channel: Option<&'a str>,
    /// How many people speak. Without this, their number is estimated.
    pub speakers: Option<usize>,
}

/// Proposes who speaks when, by the voice model. The turns are in order of time and do not overlap, and
/// their speakers are called `voice1`, `voice2` and so on. Someone should check them by ear.
pub fn turns(
    recording: impl AsRef<Path>,
    options: TurnOptions,
    workspace: &Workspace,
) -> Result<Vec<Turn>> {
    let path = recording.as_ref();
    if options
        .speakers
        .is_some_and(|count| !(1..=MOST_VOICES).contains(&count))
    {
        return Err(Error::request(format!(
            "the number of speakers must be from 1 to {MOST_VOICES}"
        )));
    }
    let unknown = |error| Error::bad_file(path, error).cured_by(Argument::Channel);
    let channel = options
        .channel
        .unwrap_or_default()
        .parse()
        .map_err(unknown)?;
    let pieces = Clip {
        channel,
        ..Clip::new(path)
    }
    .pieces(SAMPLE_RATE as u32, PIECE_SECONDS)?;
    let network = default_network()?;
    let (mut builder, mut offsets, mut end) = (SpeechBuilder::default(), Vec::new(), 0.0);
    for piece in pieces {
        workspace.cancellation().check()?;
        let piece = piece?;
        builder
            .add(&piece.samples)
            .map_err(|error| Error::bad_file(path, error))?;
        offsets.push(piece.offset);
        end = piece.offset + piece.duration();
        if end > MOST_HOURS * 3600.0 {
            let problem = format!(
                "is longer than the {MOST_HOURS} hours in which turns can be found; cut it into parts"
            );
            return Err(Error::bad_file(path, problem));
        }
    }
    let speech = builder.finish();
    if speech.seconds() < LEAST_SECONDS {
        return Err(Error::bad_file(
            path,
            "no speech is heard in it; check the file and its channel",
        ));
    }
    let voices = network
        .find_voices(&speech, options.speakers)
        .map_err(Error::system)?;
    let time = |place: &FramePlace| offsets[place.piece] + frame_time(place.frame);
    let heard = speech.places.iter().map(time).zip(voices.of_frames);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let turn = |Stretch { voice, span }| Turn {
        recording: name.to_string(),
        speaker: format!("voice{}", voice + 1),
        segment: span,
    };
    Ok(stretches(heard, end).into_iter().map(turn).collect())
}

#[derive(Debug, PartialEq)]
struct Stretch {
    voice: usize,
    span: Span,
}

/// Joins the frames that are `heard`, each a time and a voice, in a recording that lasts until `last`.
fn stretches(heard: impl Iterator<Item = (f64, usize)>, last: f64) -> Vec<Stretch> {
    let mut all: Vec<Stretch> = Vec::new();
    let mut before = f64::NEG_INFINITY;
    for (time, voice) in heard {
        let (between, end) = (before.midpoint(time), (time + MARGIN).min(last));
        match all.last_mut() {
            Some(own) if own.voice == voice && time - before <= LONGEST_PAUSE => own.span.end = end,
            earlier => {
                earlier
                    .into_iter()
                    .for_each(|own| own.span.end = own.span.end.min(between));
                let start = (time - MARGIN).max(between).max(0.0);
                all.push(Stretch {
                    voice,
                    span: Span { start, end },
                });
            }
        }
        before = time;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_span_short_pauses_and_meet_without_overlap() {
        let heard = [(0.1, 0), (1.0, 0), (1.2, 1), (2.0, 1), (4.0, 1), (5.0, 0)];
        let found = stretches(heard.into_iter(), 5.1).into_iter();
        let found = found
            .map(|Stretch { voice, span }| format!("{voice} {:.2} {:.2}", span.start, span.end));
        assert_eq!(
            Vec::from_iter(found),
            ["0 0.00 1.10", "1 1.10 2.15", "1 3.85 4.15", "0 4.85 5.10"]
        );
    }
}
