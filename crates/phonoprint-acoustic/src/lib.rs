//! Acoustic and prosodic speaker models, fitted on background sides.
//!
//! | Model | Reads | Gives |
//! |---|---|---|
//! | [`Cepstral`] | [`SideFrames`](speech_features::SideFrames) | Likelihood-ratio scores, or a supervector |
//! | [`Mllr`] | The same, with classes | A vector of transform coefficients |
//! | [`Prosody`] | [`SideSyllables`](speech_features::SideSyllables) | A vector of mixture weights |
//!
//! Each `fit` reads the background once, from an iterator that may load sides as it goes and fail with
//! the caller's own error, and keeps a bounded sample. A side without speech gives a score of 0 and the
//! vector of an average speaker; callers that would rather refuse it can check its `speech_seconds`.
//!
//! ```
//! use phonoprint_acoustic::{Cepstral, CepstralSettings, Error};
//! use speech_features::SideFrames;
//!
//! let side = |shift: f32| SideFrames {
//!     dimension: 2,
//!     values: (0..2000).map(|i| (i as f32).sin() + shift).collect(),
//!     classes: None,
//!     unknown_phones: Vec::new(),
//! };
//! let settings = CepstralSettings { components: 2, ..CepstralSettings::default() };
//! let cepstral = Cepstral::fit(&settings, [-0.5, 0.0, 0.5].map(|shift| Ok::<_, Error>(side(shift))))?;
//!
//! let speaker = cepstral.enrol([&cepstral.prepare(&side(0.3))?])?;
//! let score = |shift| cepstral.score(&speaker, &cepstral.prepare(&side(shift))?);
//! assert!(score(0.3)? > score(-0.3)?);
//! # Ok::<(), Error>(())
//! ```

mod background;
mod cepstral;
mod error;
mod measures;
mod mllr;
mod prosody;

pub use cepstral::{Cepstral, CepstralSettings, CepstralSide, CepstralSpeaker, Scoring};
pub use error::Error;
pub use measures::Measure;
pub use mllr::{Mllr, MllrSettings};
pub use prosody::{Prosody, ProsodySettings};
