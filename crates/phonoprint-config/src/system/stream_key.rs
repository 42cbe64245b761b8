//! Finding the stream that a system names.

use phonoprint_corpus::nearest_name;
use phonoprint_extract::{StreamSpec, Streams};
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;
use speech_features::SideFrames;

#[derive(Deserialize, JsonSchema)]
pub(super) struct StreamKey {
    /// The name of the stream that the system reads.
    pub stream: String,
}

/// What a model needs its stream to hold.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Anything,
    Tokens,
    Frames,
    SpeechOrVectors,
    Scores,
}

/// The stream that the key `stream` names.
pub(super) fn read_stream<'a>(
    section: &mut Section,
    streams: &'a Streams,
    wanted: Wanted,
) -> Result<&'a StreamSpec> {
    let StreamKey { stream } = section.read()?;
    find_stream(streams, &stream, wanted).map_err(|problem| section.error("stream", problem))
}

/// The stream called `name`, or what is wrong with the key that names it.
pub(super) fn find_stream<'a>(
    streams: &'a Streams,
    name: &str,
    wanted: Wanted,
) -> Result<&'a StreamSpec, String> {
    let Some(stream) = streams.get(name) else {
        return Err(unknown_name("stream", name, streams.keys()));
    };
    let needed = match wanted {
        Wanted::Tokens if !stream.has_tokens() => "phones or words",
        Wanted::Frames if !stream.gives::<SideFrames>() => "audio with `features = \"cepstral\"`",
        Wanted::SpeechOrVectors if stream.has_scores() => "speech or vectors",
        Wanted::Scores if !stream.has_scores() => "scores",
        _ => return Ok(stream),
    };
    Err(format!(
        "names {name:?}, but this model needs a stream of {needed}"
    ))
}

/// What is wrong with a key that names a stream or system that is not among `known`.
pub(crate) fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a String>,
) -> String {
    let nearest = nearest_name(name, known.map(String::as_str)).unwrap_or_default();
    if nearest.starts_with(&format!("{name}@")) {
        format!("names the {what} {name:?}, which is swept; name a variant, such as {nearest:?}")
    } else {
        format!("names the {what} {name:?}, which the config lacks; did you mean {nearest:?}?")
    }
}
