//! What a phonetician measures of a sample: pitch, formants, sibilants, tempo and voice quality.

mod builder;
mod content;
mod figure;
mod formants;
mod quality;
mod segments;
mod survey;

pub use builder::{Heard, PhoneticsBuilder};
pub use content::{
    Formants, LeftOut, Measured, Phonetics, Pitch, PitchBin, Point, Sibilants, TimedPhone, Vowel,
};
pub use figure::{Figure, Percentile};
pub use survey::Survey;
