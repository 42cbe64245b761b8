//! Cepstral and prosodic features of speech.
//!
//! Input is mono audio at [`SAMPLE_RATE`], full scale ±1, one piece (an utterance, or up to about a
//! minute) at a time. A [`FramesBuilder`] turns the pieces of one side into normalised cepstra,
//! [`SideFrames`]. A [`SyllablesBuilder`] turns them, with their timed phones, into [`SideSyllables`].
//! A [`TraitsBuilder`] sums cepstra by the states of a recogniser's phones, into [`SideTraits`].
//! A [`SpeechBuilder`] leaves out silence, noise and music, and gives the filter bank of the [`Speech`].
//! All four depend on that side alone and can be cached. A [`Survey`] and then a [`PhoneticsBuilder`] give what a
//! phonetician measures, as [`Phonetics`].
//!
//! The steps are also public: [`Mfcc`], [`detect_speech`] and [`track_pitch`]. All use the same frames,
//! 25 ms long and 10 ms apart; see [`frame_time`].
//!
//! ```
//! use speech_features::{FrameSettings, FramesBuilder, track_pitch};
//!
//! // A second of 200 Hz buzz between two half-seconds of faint hiss.
//! let sample = |i: usize| match i {
//!     8_000..24_000 => (i % 80) as f32 / 200.0 - 0.2,
//!     _ => (i as f32).powi(2).sin() * 1e-3,
//! };
//! let samples: Vec<f32> = (0..32_000).map(sample).collect();
//!
//! let mut builder = FramesBuilder::new(&FrameSettings::default())?;
//! builder.add(&samples)?;
//! assert!((builder.finish()?.speech_seconds() - 1.0).abs() < 0.2);
//! assert_eq!(track_pitch(&samples)?[100].map(f32::round), Some(200.0));
//! # Ok::<(), speech_features::Error>(())
//! ```

mod activity;
mod error;
mod filter_bank;
mod lanes;
mod mfcc;
mod phone_names;
mod phone_set;
mod phones;
mod phonetics;
mod pitch;
mod side_frames;
mod side_syllables;
mod side_traits;
mod signal;
mod spectrogram;
mod spectrum;
mod speech;
mod syllabify;
mod syllable;

pub use activity::detect_speech;
pub use error::{Error, MAX_PIECE_SECONDS};
pub use mfcc::{FrameSettings, Mfcc};
pub use phone_names::{PhoneName, name_phones};
pub use phone_set::{PhoneClass, PhoneSet};
pub use phones::Phone;
pub use phonetics::{
    Figure, Formants, Heard, LeftOut, Measured, Percentile, Phonetics, PhoneticsBuilder, Pitch,
    PitchBin, Point, Sibilants, Survey, TimedPhone, Vowel,
};
pub use pitch::track_pitch;
pub use side_frames::{FramesBuilder, SideFrames};
pub use side_syllables::{SideSyllables, SyllablesBuilder};
pub use side_traits::{SideTraits, TraitsBuilder};
pub use signal::{PLAIN_MEASURES, PlainMeasure, SignalAspect, SignalMeter, highest_frequency};
pub use spectrogram::Spectrogram;
pub use spectrum::{FRAME_SECONDS, SAMPLE_RATE, Window, frame_time};
pub use speech::{FILTERS, FramePlace, Speech, SpeechBuilder, SpeechFinder};
pub use syllable::{Contour, Syllable};
