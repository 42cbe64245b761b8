//! Audio formats, told apart by their first bytes.

/// How much of the start of a file [`is_audio`] looks at.
pub const SIGNATURE_BYTES: usize = 64;

/// Whether a file that starts with `head` is a recording.
///
/// Common formats that are not decoded, such as M4A, count too: reading one gives an error that
/// names the format.
pub fn is_audio(head: &[u8]) -> bool {
    Format::recognise(head).is_some()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Wav,
    /// WAV written to a pipe, whose header holds a stand-in for the length.
    PipedWav,
    Flac,
    Ogg,
    Mp3,
    Sphere,
    Unsupported(&'static str),
}

impl Format {
    pub(crate) fn recognise(head: &[u8]) -> Option<Self> {
        let has =
            |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        Some(match head {
            _ if has(0, b"RIFF") && has(8, b"WAVE") => {
                match u32::from_le_bytes(*head[4..].first_chunk()?) {
                    // Writers that cannot go back state a length near 2 GiB, or the greatest.
                    0x7fff_e000..=0x8000_1000 | u32::MAX => Self::PipedWav,
                    _ => Self::Wav,
                }
            }
            // The version bytes keep text that starts with these letters out.
            [b'I', b'D', b'3', 2..=4, 0, ..] => Self::Mp3,
            // Layer III only: the byte-order mark of UTF-16 is also the start of a layer I frame.
            [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => Self::Mp3,
            [0xff, 0xf1 | 0xf9, ..] => Self::Unsupported("AAC audio"),
            _ if has(0, b"NIST_1A") => Self::Sphere,
            _ if has(0, b"fLaC") => Self::Flac,
            _ if has(0, b"OggS\0") && has(28, b"OpusHead") => Self::Unsupported("Opus audio"),
            _ if has(0, b"OggS\0") => Self::Ogg,
            _ if has(0, b"\0") && has(4, b"ftyp") => Self::Unsupported("MP4 or M4A audio"),
            _ if has(0, b"FORM") && has(8, b"AIF") => Self::Unsupported("AIFF audio"),
            _ if has(0, b"RF64") && has(8, b"WAVE") => Self::Unsupported("RF64 audio"),
            _ if has(0, b"RIFX") && has(8, b"WAVE") => Self::Unsupported("big-endian WAV"),
            _ if has(0, b"\x1a\x45\xdf\xa3") => Self::Unsupported("WebM or Matroska audio"),
            _ if has(0, b"\x30\x26\xb2\x75") => Self::Unsupported("Windows Media audio"),
            _ if has(0, b"#!AMR") => Self::Unsupported("AMR audio"),
            _ => return None,
        })
    }
}
