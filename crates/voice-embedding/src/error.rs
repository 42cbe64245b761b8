//! What can go wrong.

/// Why there is no network, or no embedding.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is not the one model that can be read.
    #[error(
        "it is not the voice model, or is damaged: its SHA-256 is {found}, and the model's is {expected}"
    )]
    OtherModel {
        /// The file's digest.
        found: String,
        /// The model's.
        expected: &'static str,
    },
    /// A file is no ONNX model of the right form, or the model fails.
    #[error("it cannot be run as an ONNX embedding of Kaldi's filter bank: {0}")]
    Onnx(String),
    /// A layer's weights do not fit its own sizes, or the layer before it.
    #[error("layer {layer} does not fit its own sizes, or the layer before it")]
    Shape {
        /// Its number, from 1.
        layer: usize,
    },
    /// There is too little speech for an embedding.
    #[error("there are {frames} frames of speech, and an embedding needs {least}")]
    TooShort {
        /// The frames that there are.
        frames: usize,
        /// The fewest that the network can take.
        least: usize,
    },
}
