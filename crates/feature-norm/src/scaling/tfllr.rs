//! TFLLR, p·min(cap, f^−½). The inner product of two rows, Σ p·q/f, is then a first-order
//! approximation of their log-likelihood ratio, up to a constant.

use super::Background;
use super::weight::{self, Growth, Weights};
use crate::error::Result;

pub(super) fn fit(background: &Background, cap: Option<f64>) -> Result<Weights> {
    weight::fit(background, Growth::Power(0.5), cap)
}
