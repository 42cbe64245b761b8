//! The part of a recording that belongs to one speaker.

use std::str::FromStr;

use phonoprint_corpus::{DataFile, Span};
use serde::{Deserialize, Serialize};

use crate::selection::Selection;
use crate::{Error, Pieces, Stream};

/// One channel of a recording, whole or in spans.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The recording, on disk or in memory.
    pub file: DataFile,
    /// The channel to read.
    pub channel: Channel,
    /// The times to read; `None` is the whole recording. Spans are read in order of time, and
    /// those that overlap are joined, so that no sample is read twice. Times are rounded to the
    /// file's nearest sample, and an infinite end is the end of the recording.
    pub spans: Option<Vec<Span>>,
}

impl Clip {
    /// The whole of a recording that is mono, or whose channels are identical.
    pub fn new(file: impl Into<DataFile>) -> Self {
        Self {
            file: file.into(),
            channel: Channel::Unspecified,
            spans: None,
        }
    }

    /// Reads the clip at `rate` samples a second, a small block at a time.
    ///
    /// Silence and truncation show only at the end, so read until the stream stops.
    pub fn stream(&self, rate: u32) -> Result<Stream, Error> {
        Stream::open(self, rate)
    }

    /// Reads the clip at `rate` in pieces of at most `max_seconds`, cut at pauses.
    ///
    /// A recording or span within the limit stays whole. The limit may be infinite.
    pub fn pieces(&self, rate: u32, max_seconds: f64) -> Result<Pieces, Error> {
        Pieces::open(self, rate, max_seconds)
    }

    /// A BLAKE3 digest, in hexadecimal, of the selected samples, their rate and their times.
    ///
    /// It does not depend on the file's name, format, tags or other channels. The whole clip is
    /// decoded, so any fault in it is reported.
    pub fn digest(&self) -> Result<String, Error> {
        let mut selection = Selection::open(self)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&selection.rate().to_le_bytes());
        let mut bytes = Vec::new();
        while let Some(block) = selection.next_block()? {
            bytes.clear();
            if block.starts_span {
                // No sample is NaN, so this marks a boundary without ambiguity.
                bytes.extend(f32::NAN.to_le_bytes());
                bytes.extend(block.offset.to_le_bytes());
            }
            bytes.extend(block.samples.iter().flat_map(|sample| sample.to_le_bytes()));
            hasher.update(&bytes);
        }
        Ok(hasher.finalize().to_hex().to_string())
    }
}

/// Which channel of a recording to read.
///
/// Parses from what people write: a number counted from 1, `A` or `B`, `left` or `right`, or
/// `mix`, in any letter case. Empty text is [`Unspecified`](Self::Unspecified).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// The only channel. Several are accepted if their samples are identical.
    #[default]
    Unspecified,
    /// This channel, counted from 0.
    Index(usize),
    /// The mean of all channels.
    Mix,
}

/// Text that names no [`Channel`].
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a channel; write 1, 2, … (counted from 1), A, B, left, right or mix")]
pub struct ParseChannelError(String);

impl FromStr for Channel {
    type Err = ParseChannelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "" => Ok(Self::Unspecified),
            "mix" => Ok(Self::Mix),
            "a" | "l" | "left" => Ok(Self::Index(0)),
            "b" | "r" | "right" => Ok(Self::Index(1)),
            number => number
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1))
                .map(Self::Index)
                .ok_or_else(|| ParseChannelError(text.to_owned())),
        }
    }
}
