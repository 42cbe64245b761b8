//! The network against a slow one on random layers, the real model against a reference in NumPy, and ONNX
//! models against onnxruntime.

mod model;
#[cfg(feature = "onnx")]
mod onnx;
mod random_networks;
