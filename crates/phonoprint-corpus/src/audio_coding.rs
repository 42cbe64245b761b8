//! How a recording is stored.

use std::fmt;

use serde::Serialize;

/// What a recording's file says of itself. Any earlier coding of the same sound does not show here.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AudioCoding {
    /// The kind of file, such as `MP4`.
    pub container: String,
    /// The coding of its sound, such as `aac`, if that can be told.
    pub codec: Option<String>,
    /// The library or program that decodes it.
    pub decoder: String,
    /// The samples a second that it is decoded to.
    pub rate: u32,
    /// Its number of channels.
    pub channels: usize,
}

impl fmt::Display for AudioCoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            container,
            codec,
            decoder,
            rate,
            channels,
        } = self;
        if let Some(codec) = codec {
            write!(f, "{codec} in ")?;
        }
        let plural = if *channels == 1 { "" } else { "s" };
        write!(
            f,
            "{container}, {rate} Hz, {channels} channel{plural}, decoded by {decoder}"
        )
    }
}
