//! How a link's scores become one weight.

/// Overrides for the factors of a link's weight, in natural logs:
///
/// `acoustic_scale × (acscale·a + lmscale·l + prscale·r + wdpenalty unless the word is !NULL)`
///
/// The default overrides nothing: the inner factors are the header's [`Scales`](crate::Scales).
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Weights {
    /// Flattens (below 1) or sharpens the posteriors; `None` is
    /// [`Lattice::default_scale`](crate::Lattice::default_scale).
    pub acoustic_scale: Option<f64>,
    /// Replaces [`Scales::acscale`](crate::Scales::acscale).
    pub acscale: Option<f64>,
    /// Replaces [`Scales::lmscale`](crate::Scales::lmscale).
    pub lmscale: Option<f64>,
    /// Replaces [`Scales::prscale`](crate::Scales::prscale).
    pub prscale: Option<f64>,
    /// Replaces [`Scales::wdpenalty`](crate::Scales::wdpenalty).
    pub wdpenalty: Option<f64>,
}

impl Weights {
    /// The header's factors under this acoustic scale.
    pub fn scaled(acoustic_scale: f64) -> Self {
        Self {
            acoustic_scale: Some(acoustic_scale),
            ..Self::default()
        }
    }
}
