//! The scalings that can be asked for.

use serde::{Deserialize, Serialize};

/// Which scaling to fit. Below, p is a value and f its column's background frequency.
/// Logarithms are natural. A scaling that uses f gives 0 in columns where f is 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum ScalingSettings {
    /// p, unchanged.
    None,
    /// p/σ, where σ is the column's standard deviation (divisor n); 0 where σ is 0. No centring.
    Variance,
    /// p·min(cap, f^−½). The inner product of two rows, Σ p·q/f, is then a first-order
    /// approximation of their log-likelihood ratio, up to a constant.
    Tfllr {
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    },
    /// p·min(cap, 1 − ln f), which favours rare columns less than TFLLR does.
    Tflog {
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    },
    /// p·min(cap, g(1/f)), of which TFLLR and TFLOG are two cases.
    Weight {
        /// The function g.
        growth: Growth,
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    },
    /// p·ln(background rows / rows where the column is not zero); 0 where there are none.
    Tfidf,
    /// The share of background rows with a strictly smaller value in the column.
    Rank,
    /// sign(p)·√|p|. On frequencies, inner products become Bhattacharyya coefficients.
    Sqrt,
    /// sign(p)·|p|^exponent.
    Power {
        /// Above 0.
        exponent: f64,
    },
    /// sign(p)·ln(1 + |p|/scale).
    Log {
        /// The value at which the map turns from linear to logarithmic; above 0.
        scale: f64,
    },
    /// sign(p)·ln(1 + |p|/(scale·f)): the log ratio of a smoothed frequency to the background's,
    /// shifted so that zeros stay zeros.
    RelativeLog {
        /// The multiple of f at which the map turns from linear to logarithmic; above 0.
        scale: f64,
    },
    /// sign(p)·ln(1 + |p|/(scale·f))·f^exponent: the relative log, with rare columns' noise
    /// weighted down.
    TemperedLog {
        /// As for [`RelativeLog`](Self::RelativeLog).
        scale: f64,
        /// Above 0.
        exponent: f64,
    },
}

/// How a column's weight grows with its rarity 1/f.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Growth {
    /// g(x) = x^exponent, for an exponent of 0 or more. One half gives TFLLR.
    Power(f64),
    /// g(x) = 1 + ln x, which gives TFLOG.
    Log,
}
