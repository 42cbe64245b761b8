//! A rectified layer over frames.

#[cfg(target_arch = "x86_64")]
use crate::integers::IntegerLayer;
use crate::layer::{Layer, rectify};

/// It holds its weights as floats or as integers.
#[derive(Debug, Clone)]
pub(crate) enum FrameLayer {
    Floats(Layer),
    #[cfg(target_arch = "x86_64")]
    Integers(IntegerLayer),
}

impl FrameLayer {
    /// The same layer in integers, if its weights and this processor allow that.
    pub fn quickened(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Self::Floats(layer) = &self
            && let Some(integers) = IntegerLayer::of(layer)
        {
            return Self::Integers(integers);
        }
        self
    }

    /// Replaces `out` by the layer's output for some `frames`.
    pub fn apply(&self, frames: &[f32], out: &mut Vec<f32>) {
        match self {
            Self::Floats(layer) => {
                layer.apply(frames, out);
                rectify(out);
            }
            #[cfg(target_arch = "x86_64")]
            Self::Integers(layer) => layer.apply(frames, out),
        }
    }
}
