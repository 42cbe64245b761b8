#![doc = include_str!("../README.md")]

mod error;
mod espressif;
mod layer;
mod moments;
mod network;
mod two_voices;
mod vectors;
mod voices;

pub use error::Error;
pub use espressif::{MODEL_BYTES, MODEL_SHA256, MODEL_URL};
pub use layer::Layer;
pub use network::{Network, Part};
pub use speech_features::{FILTERS, FramePlace, SAMPLE_RATE, Speech, SpeechBuilder};
pub use voices::{MOST_VOICES, Voices};
