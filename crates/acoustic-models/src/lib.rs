#![doc = include_str!("../README.md")]

mod background;
mod cepstral;
mod covariance;
mod durations;
mod error;
mod gmm;
mod kmeans;
mod measures;
mod mllr;
mod plda;
mod prosody;
mod random;
mod traits;

pub use cepstral::{Cepstral, CepstralSettings, CepstralSide, CepstralSpeaker, Scoring};
pub use durations::{Durations, PhoneDuration};
pub use error::{Error, MAX_PLDA_DIMENSIONS};
pub use gmm::{AdaptedMeans, DiagGmm, Frames, Reservoir, Shortlist, Statistics, TrainSettings};
pub use kmeans::KMeans;
pub use measures::Measure;
pub use mllr::{Mllr, MllrSettings};
pub use plda::{Plda, PldaPoint, PldaSettings, PldaSpeaker};
pub use prosody::{Prosody, ProsodySettings};
pub use traits::Traits;
