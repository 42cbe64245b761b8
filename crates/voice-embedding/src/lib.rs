#![doc = include_str!("../README.md")]

mod error;
mod espressif;
mod frame_layer;
#[cfg(target_arch = "x86_64")]
mod integers;
mod layer;
mod moments;
mod network;
#[cfg(feature = "onnx")]
mod onnx;
mod two_voices;
mod vectors;
mod voices;

pub use error::Error;
pub use espressif::{MODEL_BYTES, MODEL_SHA256, MODEL_URL};
pub use layer::Layer;
pub use network::{Network, Part};
#[cfg(feature = "onnx")]
pub use onnx::OnnxNetwork;
pub use speech_features::{FILTERS, FramePlace, SAMPLE_RATE, Speech, SpeechBuilder, Window};
pub use two_voices::Half;
pub use voices::{MOST_VOICES, ONE_VOICE, Voices};
