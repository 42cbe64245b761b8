//! Element-wise scalings. Each has a file with a `fit` function and an entry in `scalings!`.

mod background;
mod band;
mod dense_band;
mod identity;
mod log;
mod power;
mod rank;
mod relative_log;
mod search;
mod sort;
mod sqrt;
mod tempered_log;
mod tfidf;
mod tfllr;
mod tflog;
mod variance;
mod weight;

use serde::{Deserialize, Serialize};

use self::background::Background;
pub use self::weight::Growth;
use crate::error::Result;
use crate::matrix::{self, Matrix};

/// An element-wise scaling fitted on a background.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    columns: usize,
    map: Fitted,
}

impl Scaling {
    /// Fits a scaling on the rows of `background`.
    ///
    /// `frequencies` gives f, each column's frequency in the pooled background. Without it, the
    /// column means stand in.
    ///
    /// # Errors
    /// A setting out of range, an empty background, a value that is not finite, or negative
    /// values for a scaling that uses f.
    pub fn fit(
        settings: &ScalingSettings,
        background: &Matrix,
        frequencies: Option<&[f64]>,
    ) -> Result<Self> {
        let map = settings.fit(&Background::new(background, frequencies)?)?;
        Ok(Self {
            columns: background.cols(),
            map,
        })
    }

    /// Scales `matrix` in place. A result beyond the range of `f32` saturates.
    ///
    /// Zeros stay zeros, except under [`ScalingSettings::Rank`] in columns where the background
    /// has negative values.
    ///
    /// # Errors
    /// Another width than the background's, or a value that is not finite. The matrix is then
    /// unchanged.
    pub fn apply(&self, matrix: &mut Matrix) -> Result<()> {
        matrix::check(matrix, self.columns)?;
        self.map.apply(matrix);
        Ok(())
    }

    /// The number of columns of the background.
    pub fn columns(&self) -> usize {
        self.columns
    }
}

/// Declares the settings and the fitted form of each scaling:
/// `Name { settings } => the module that fits it -> the type it returns`.
macro_rules! scalings {
    ($(
        $(#[$doc:meta])*
        $name:ident $({ $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })?
            => $module:ident -> $fitted:ty;
    )*) => {
        /// Which scaling to fit. Below, p is a value and f its column's background frequency.
        /// Logarithms are natural. A scaling that uses f gives 0 in columns where f is 0.
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
        pub enum ScalingSettings {
            $($(#[$doc])* $name $({ $($(#[$field_doc])* $field: $type,)* })?,)*
        }

        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        enum Fitted {
            $($name($fitted),)*
        }

        impl ScalingSettings {
            fn fit(self, background: &Background) -> Result<Fitted> {
                match self {
                    $(Self::$name $({ $($field,)* })? => {
                        $module::fit(background $($(, $field)*)?).map(Fitted::$name)
                    })*
                }
            }
        }

        impl Fitted {
            fn apply(&self, matrix: &mut Matrix) {
                match self {
                    $(Self::$name(map) => map.apply(matrix),)*
                }
            }
        }
    };
}

scalings! {
    /// p, unchanged.
    None => identity -> identity::Identity;
    /// p/σ, where σ is the column's standard deviation (divisor n); 0 where σ is 0. No centring.
    Variance => variance -> weight::Weights;
    /// p·min(cap, f^−½).
    Tfllr {
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    } => tfllr -> weight::Weights;
    /// p·min(cap, 1 − ln f).
    Tflog {
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    } => tflog -> weight::Weights;
    /// p·min(cap, g(1/f)), of which TFLLR and TFLOG are two cases.
    Weight {
        /// The function g.
        growth: Growth,
        /// The largest weight; `None` for no limit.
        cap: Option<f64>,
    } => weight -> weight::Weights;
    /// p·ln(background rows / rows where the column is not zero); 0 where there are none.
    Tfidf => tfidf -> weight::Weights;
    /// The share of background rows with a strictly smaller value in the column.
    Rank => rank -> rank::Ranks;
    /// sign(p)·√|p|.
    Sqrt => sqrt -> sqrt::Sqrt;
    /// sign(p)·|p|^exponent.
    Power {
        /// Above 0.
        exponent: f64,
    } => power -> power::Power;
    /// sign(p)·ln(1 + |p|/scale).
    Log {
        /// The value at which the map turns from linear to logarithmic; above 0.
        scale: f64,
    } => log -> log::Log;
    /// sign(p)·ln(1 + |p|/(scale·f)).
    RelativeLog {
        /// The multiple of f at which the map turns from linear to logarithmic; above 0.
        scale: f64,
    } => relative_log -> relative_log::RelativeLog;
    /// sign(p)·ln(1 + |p|/(scale·f))·f^exponent.
    TemperedLog {
        /// As for [`RelativeLog`](Self::RelativeLog).
        scale: f64,
        /// Above 0.
        exponent: f64,
    } => tempered_log -> tempered_log::TemperedLog;
}
