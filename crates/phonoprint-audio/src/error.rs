//! What can be wrong with a recording.

use std::io;
use std::path::{Path, PathBuf};

use phonoprint_corpus::Argument;

/// A recording that cannot be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), self.reason())]
pub struct Error {
    /// The recording.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

impl Error {
    /// The message without the file's name in front: the problem, and any command that cures it.
    pub fn reason(&self) -> String {
        format!("{}{}", self.problem, self.command_to_paste())
    }

    /// The conversion that would cure the error, after a colon, or else nothing.
    fn command_to_paste(&self) -> String {
        let track = match self.problem {
            Problem::Unsupported(_) => "",
            Problem::SeveralTracks => " -map 0:a:0",
            _ => return String::new(),
        };
        // A path that starts with a folder is taken neither for an option nor for an address.
        let path = Path::new(".").join(&self.path);
        let quoted = path.to_string_lossy().replace('\'', r"'\''");
        format!(": ffmpeg -i '{quoted}'{track} -c:a pcm_f32le '{quoted}.wav'")
    }

    /// Which of the caller's arguments would cure the error, if any would.
    pub fn argument(&self) -> Option<Argument> {
        match self.problem {
            Problem::ChannelsDiffer(_) | Problem::NoSuchChannel { .. } => Some(Argument::Channel),
            _ => None,
        }
    }
}

/// The cause of an [`Error`]. Messages count channels from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The file cannot be opened or read.
    #[error("cannot be read: {0}")]
    Io(io::Error),
    /// The file does not start as any audio format does.
    #[error("is not WAV, FLAC, MP3, M4A or any other known kind of recording; convert it to WAV")]
    NotAudio,
    /// The named format or coding is not one that is decoded here, and ffmpeg did not take over.
    #[error("{0} is not supported by the built-in decoders; install ffmpeg, or convert the file")]
    Unsupported(String),
    /// The named rate, number of channels or SPHERE coding cannot be used, with ffmpeg or without.
    #[error("{0} is not supported; export the recording again")]
    Unusable(String),
    /// There are several audio tracks, and nothing says which is meant.
    #[error("has several audio tracks; extract the speaker's, counting from 0 in `0:a:0`")]
    SeveralTracks,
    /// The first error that ffmpeg reported.
    #[error(
        "is damaged, or ffmpeg cannot decode all of it ({0}); copy or export the recording again"
    )]
    Ffmpeg(String),
    /// SPHERE samples compressed with shorten; holds the header's `sample_coding`.
    #[error(
        "is SPHERE audio compressed with shorten ({0}), which is not supported; \
         convert it with `sph2pipe -p -f wav IN OUT`"
    )]
    Shorten(String),
    /// The content breaks the rules of its format.
    #[error("is damaged ({0}); copy or export the recording again")]
    Damaged(String),
    /// The audio stops before the end that its format declares.
    #[error("is truncated: the audio breaks off at {at:.2} s; copy or export the recording again")]
    Truncated {
        /// Where it stops, in seconds.
        at: f64,
    },
    /// There are no samples.
    #[error("holds no audio")]
    Empty,
    /// The signal never spans more than 16 steps of 16-bit audio (−72 dB of full scale).
    #[error("is silent; check the recording, and any channel or times chosen")]
    Silent,
    /// No channel was chosen, and the channels are not copies of each other.
    #[error("has {0} channels that differ; choose the speaker's channel (1 to {0}), or `mix`")]
    ChannelsDiffer(usize),
    /// The chosen channel does not exist.
    #[error("has no channel {}: it has {channels}", index.saturating_add(1))]
    NoSuchChannel {
        /// The channel asked for, from 0.
        index: usize,
        /// How many the file has.
        channels: usize,
    },
    /// A span reaches beyond the recording.
    #[error("the time {time} s is past the end of the recording; times are in seconds")]
    PastEnd {
        /// The start or end that lies outside, in seconds.
        time: f64,
    },
    /// The spans, rate or piece length asked for make no sense for any recording.
    #[error("{0}")]
    BadRequest(String),
}

/// The fault of a file that ends early, at a time that is not known.
const CUT_SHORT: &str = "it is truncated";

impl Problem {
    pub(crate) fn unsupported(what: &str) -> Self {
        Self::Unsupported(what.to_owned())
    }

    pub(crate) fn cut_short() -> Self {
        Self::Damaged(CUT_SHORT.to_owned())
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(self, Self::Damaged(fault) if fault == CUT_SHORT)
    }

    pub(crate) fn at(self, path: &Path) -> Error {
        Error {
            path: path.to_owned(),
            problem: self,
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
