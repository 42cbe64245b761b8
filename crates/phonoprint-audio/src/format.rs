//! Audio formats, told apart by their first bytes.

use crate::mp3;

/// How much of the start of a file [`is_audio`] needs. Only an MP3 with padding needs over 1,024 bytes.
pub const SIGNATURE_BYTES: usize = 1 << 17;

/// How the first packet of each kind of audio in Ogg starts.
const OGG_CODINGS: [&[u8]; 4] = [b"\x01vorbis", b"OpusHead", b"Speex   ", b"\x7fFLAC"];

/// Where an Ogg page says how many segments it has. A byte for each follows, and then its packets.
const OGG_SEGMENTS_AT: usize = 26;

/// The length of a packet of an MPEG transport stream, and the byte that starts each.
pub(crate) const TRANSPORT_PACKET: usize = 188;
pub(crate) const TRANSPORT_SYNC: u8 = 0x47;

/// Whether a file that starts with `head` is a recording, be it one that needs ffmpeg.
pub fn is_audio(head: &[u8]) -> bool {
    Format::recognise(head).is_some()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Wav,
    Flac,
    Ogg,
    Mp3,
    Sphere,
    /// AAC frames without a container.
    Adts,
    Aiff,
    Amr,
    Au,
    Caf,
    Matroska,
    Mp4,
    /// The container of Windows Media.
    Asf,
    /// An MPEG transport stream, with this many bytes before each packet.
    Transport {
        lead: usize,
    },
    /// Another video container that only ffmpeg reads.
    Video,
    /// An audio format, with its name, that only ffmpeg reads.
    Other(&'static str),
}

impl Format {
    /// What a reader would call a file of this format.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wav => "WAV",
            Self::Flac => "FLAC",
            Self::Ogg => "Ogg",
            Self::Mp3 => "MP3",
            Self::Sphere => "NIST SPHERE",
            Self::Adts => "ADTS",
            Self::Aiff => "AIFF",
            Self::Amr => "AMR",
            Self::Au => "AU",
            Self::Caf => "CAF",
            Self::Matroska => "Matroska",
            Self::Mp4 => "MP4",
            Self::Asf => "Windows Media",
            Self::Transport { .. } => "an MPEG transport stream",
            Self::Video => "a video",
            Self::Other(name) => name,
        }
    }

    pub(crate) fn recognise(head: &[u8]) -> Option<Self> {
        let has =
            |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let mp4_boxes = [b"ftyp", b"moov", b"mdat", b"wide", b"free"];
        // Bytes that are not text, such as versions, keep out prose that starts with these letters.
        Some(match head {
            _ if has(0, b"RIFF") && has(8, b"WAVE") => Self::Wav,
            [b'I', b'D', b'3', 2..=4, 0, ..] => Self::Mp3,
            // No layer I: the byte-order mark of UTF-16 is also the start of such a frame.
            [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => Self::Mp3,
            [0xff, 0xf4 | 0xf5 | 0xfc | 0xfd, ..] => Self::Other("MP2"),
            [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => Self::Adts,
            _ if has(0, b"NIST_1A") => Self::Sphere,
            _ if has(0, b"fLaC") => Self::Flac,
            _ if has(0, b"OggS\0") => Self::Ogg,
            _ if has(0, b"\0") && mp4_boxes.iter().any(|name| has(4, *name)) => Self::Mp4,
            _ if has(0, b"FORM") && has(8, b"AIF") => Self::Aiff,
            _ if has(0, b".snd\0") => Self::Au,
            _ if has(0, b"caff\0") => Self::Caf,
            _ if has(0, b"\x1a\x45\xdf\xa3") => Self::Matroska,
            _ if has(0, b"\x30\x26\xb2\x75") => Self::Asf,
            _ if (has(0, b"RF64") || has(0, b"BW64")) && has(8, b"WAVE") => Self::Other("RF64"),
            _ if has(0, b"RIFX") && has(8, b"WAVE") => Self::Other("big-endian WAV"),
            _ if has(0, b"riff\x2e\x91\xcf\x11") => Self::Other("Wave64"),
            _ if has(0, b"#!AMR") => Self::Amr,
            _ if has(0, b"wvpk") && has(9, b"\x04") => Self::Other("WavPack"),
            _ if has(0, b"\x0b\x77") => Self::Other("AC-3"),
            [2 | 3, b'd', b's', b's', ..] => Self::Other("DSS"),
            _ if has(0, b"RIFF") && has(8, b"AVI ") => Self::Video,
            _ if has(0, b"FLV\x01") || has(0, b"\0\0\x01\xba") => Self::Video,
            _ => match transport_lead(head) {
                Some(lead) => Self::Transport { lead },
                None => mp3::has_frames(head).then_some(Self::Mp3)?,
            },
        })
    }
}

/// How many audio tracks start together in an Ogg file. Symphonia lists only those that it knows.
pub(crate) fn ogg_audio_tracks(head: &[u8]) -> usize {
    let (mut rest, mut tracks) = (head, 0);
    // The pages that are marked as the first of a track come before all others.
    while rest.starts_with(b"OggS\0\x02")
        && let Some([segments, page @ ..]) = rest.get(OGG_SEGMENTS_AT..)
        && let Some((lengths, packet)) = page.split_at_checked(usize::from(*segments))
    {
        tracks += usize::from(OGG_CODINGS.iter().any(|name| packet.starts_with(name)));
        let length = lengths.iter().map(|&length| usize::from(length)).sum();
        rest = packet.get(length..).unwrap_or_default();
    }
    tracks
}

/// Whether the first packet of an Ogg file is the header of Opus.
pub(crate) fn is_ogg_opus(head: &[u8]) -> bool {
    // That packet is alone on its page, and has one segment.
    head.get(OGG_SEGMENTS_AT + 2..)
        .is_some_and(|packet| packet.starts_with(b"OpusHead"))
}

/// Cameras put four bytes of time before each packet.
fn transport_lead(head: &[u8]) -> Option<usize> {
    let has_packets = |lead: usize| {
        let start = |packet: usize| head.get(lead + packet * (lead + TRANSPORT_PACKET));
        (0..5).all(|packet| start(packet) == Some(&TRANSPORT_SYNC))
    };
    [0, 4]
        .into_iter()
        .find(|&lead| has_packets(lead) && head.contains(&0))
}
