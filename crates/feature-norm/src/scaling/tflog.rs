//! TFLOG, p·min(cap, 1 − ln f), which favours rare columns less than TFLLR does.

use super::Background;
use super::weight::{self, Growth, Weights};
use crate::error::Result;

pub(super) fn fit(background: &Background, cap: Option<f64>) -> Result<Weights> {
    weight::fit(background, Growth::Log, cap)
}
