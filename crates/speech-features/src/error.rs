//! What can go wrong in extraction.

/// The longest piece accepted, in seconds.
pub const MAX_PIECE_SECONDS: usize = 3600;

/// Why features could not be extracted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` is {value}, but must be {expected}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f32,
        /// The allowed values.
        expected: &'static str,
    },
    /// A piece is longer than [`MAX_PIECE_SECONDS`].
    #[error(
        "a piece of audio lasts {seconds} s; cut it into pieces of at most {MAX_PIECE_SECONDS} s"
    )]
    TooLong {
        /// Its length.
        seconds: usize,
    },
    /// A side's frames do not fit in memory.
    #[error(
        "there is no memory for the frames of more than {minutes} minutes of speech; \
         allow more memory, or give a shorter part of the recording"
    )]
    OutOfMemory {
        /// How much speech did fit.
        minutes: usize,
    },
    /// A sample is not a number, or far beyond full scale.
    #[error("sample {index} is {value}, but full scale is ±1; the audio is probably damaged")]
    Sample {
        /// Its position in the piece.
        index: usize,
        /// Its value.
        value: f32,
    },
    /// A phone's times are reversed or lie outside its piece.
    #[error(
        "phone `{label}` runs from {start} to {end} s in audio of {seconds} s; \
         give times in seconds from the start of the same piece"
    )]
    PhoneTimes {
        /// The phone.
        label: String,
        /// Its start.
        start: f64,
        /// Its end.
        end: f64,
        /// The piece's length.
        seconds: f64,
    },
    /// Most phones have no known class.
    #[error(
        "most phones have no known broad class (such as {examples}); \
         use ARPAbet or IPA labels, or assign each label a class"
    )]
    UnknownPhones {
        /// Some of the labels.
        examples: String,
    },
    /// No phone is known to be a vowel, and some are unknown.
    #[error(
        "no phone is a known vowel (unknown labels include {examples}); use ARPAbet or IPA labels, \
         or assign the vowels the class `high-vowel` or `low-vowel`"
    )]
    NoVowels {
        /// Some of the unknown labels.
        examples: String,
    },
}
