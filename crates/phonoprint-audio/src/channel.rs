//! The choice of a channel, and its samples.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Which channel of a recording to read.
///
/// Parses from what people write: a number counted from 1, `A` or `B`, `left` or `right`, or
/// `mix`, in any letter case. Empty text is [`Unspecified`](Self::Unspecified).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// The only channel. Of several that are copies of one sound, it is the first.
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
            other => match other.parse::<usize>() {
                Ok(number @ 1..) => Ok(Self::Index(number - 1)),
                _ => Err(ParseChannelError(text.to_owned())),
            },
        }
    }
}

pub(crate) fn mono(interleaved: &[f32], channels: usize, channel: Channel) -> Vec<f32> {
    if channels == 1 {
        return interleaved.to_vec();
    }
    let frames = interleaved.chunks_exact(channels);
    let mean = |frame: &[f32]| frame.iter().sum::<f32>() / channels as f32;
    match channel {
        Channel::Index(index) => frames.map(|frame| frame[index]).collect(),
        Channel::Mix => frames.map(mean).collect(),
        Channel::Unspecified => frames.map(|frame| frame[0]).collect(),
    }
}
