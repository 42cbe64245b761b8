//! How a link's scores become one weight.

use crate::{Lattice, Link};

/// Overrides for the factors of a link's weight, in natural logs:
///
/// `acoustic_scale × (acscale·a + lmscale·l + prscale·r + wdpenalty unless the word is !NULL)`
///
/// The default overrides nothing: the inner factors are the header's [`Scales`](crate::Scales).
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Weights {
    /// Flattens (below 1) or sharpens the posteriors; `None` is [`Lattice::default_scale`].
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

    /// The acoustic scale that applies to `lattice`.
    pub fn scale_for(&self, lattice: &Lattice) -> f64 {
        self.acoustic_scale
            .unwrap_or_else(|| lattice.default_scale())
    }
}

impl Lattice {
    /// 1/lmscale where the header's lmscale exceeds 1, else 0.1.
    pub fn default_scale(&self) -> f64 {
        if self.scales.lmscale > 1.0 {
            1.0 / self.scales.lmscale
        } else {
            0.1
        }
    }

    /// The weight of each link, as [`Weights`] defines it.
    pub fn link_weights(&self, weights: &Weights) -> Vec<f64> {
        let scale = weights.scale_for(self);
        let acscale = weights.acscale.unwrap_or(self.scales.acscale);
        let lmscale = weights.lmscale.unwrap_or(self.scales.lmscale);
        let prscale = weights.prscale.unwrap_or(self.scales.prscale);
        let penalty = [0.0, weights.wdpenalty.unwrap_or(self.scales.wdpenalty)];
        let weight = |link: &Link| {
            let scores =
                acscale * link.acoustic + lmscale * link.language + prscale * link.pronunciation;
            scale * (scores + penalty[usize::from(link.word != 0)])
        };
        self.links.iter().map(weight).collect()
    }
}
