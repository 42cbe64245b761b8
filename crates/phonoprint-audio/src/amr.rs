//! AMR with pauses, as telephones send it.
//!
//! A frame lasts 20 ms. In a pause it describes the background noise or holds nothing, and ffmpeg
//! rejects or drops such frames. So ffmpeg gets only the speech, and the pauses are put back as silence.
//! The layout is that of RFC 4867, section 5.

use crate::Problem;
use crate::raw::RawSamples;
use crate::spool::Spool;

const FRAMES_A_SECOND: u32 = 50;

/// The types of frame that stand for lost speech and for no data. They are a header alone.
const EMPTY_TYPES: [usize; 2] = [14, 15];

/// The bytes of a frame that describes noise, with its header. Its type follows those of speech.
const NOISE_BYTES: usize = 6;

struct Band {
    magic: &'static [u8],
    /// The bytes of each type of speech frame, with its header.
    speech_bytes: &'static [usize],
}

const BANDS: [Band; 2] = [
    Band {
        magic: b"#!AMR\n",
        speech_bytes: &[13, 14, 16, 18, 20, 21, 27, 32],
    },
    Band {
        magic: b"#!AMR-WB\n",
        speech_bytes: &[18, 24, 33, 37, 41, 47, 51, 59, 61],
    },
];

/// The frames of an AMR file, with the speech set apart.
pub(crate) struct Frames {
    /// An AMR file of the speech frames alone.
    pub speech: Vec<u8>,
    /// Whether each frame of the whole file is speech.
    is_speech: Vec<bool>,
}

impl Frames {
    pub(crate) fn read(file: &[u8]) -> Result<Self, Problem> {
        let Some(band) = BANDS.iter().find(|band| file.starts_with(band.magic)) else {
            return Err(Problem::Unusable("this kind of AMR".to_owned()));
        };
        let (mut speech, mut is_speech) = (band.magic.to_vec(), Vec::new());
        let mut at = band.magic.len();
        while let Some(header) = file.get(at) {
            let kind = usize::from(header >> 3) & 0b1111;
            let speech_bytes = band.speech_bytes.get(kind);
            let length = match speech_bytes {
                Some(&length) => length,
                None if kind == band.speech_bytes.len() => NOISE_BYTES,
                None if EMPTY_TYPES.contains(&kind) => 1,
                None => return Err(Problem::Damaged(format!("no frame starts at byte {at}"))),
            };
            let frame = file.get(at..at + length).ok_or_else(Problem::cut_short)?;
            if speech_bytes.is_some() {
                speech.extend(frame);
            }
            is_speech.push(speech_bytes.is_some());
            at += length;
        }
        if !is_speech.contains(&true) {
            return Err(Problem::Empty);
        }
        Ok(Self { speech, is_speech })
    }

    /// The whole recording, given the samples of [`Self::speech`].
    pub(crate) fn with_pauses(self, mut speech: RawSamples) -> Result<RawSamples, Problem> {
        let length = speech.shape.rate / FRAMES_A_SECOND;
        let mut whole = Spool::new(speech.shape);
        for is_speech in self.is_speech {
            let mut samples = vec![0.0; length as usize];
            if is_speech {
                speech.read_frames(length.into(), &mut samples)?;
            }
            if samples.len() != length as usize {
                return Err(Problem::Ffmpeg("it dropped frames of speech".to_owned()));
            }
            whole.push(&samples)?;
        }
        Ok(whole.finish())
    }
}
