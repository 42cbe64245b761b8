//! Kernels as functions of inner products.

use phonoprint_settings::{Key, Kind, Result, Section};
use serde::{Deserialize, Serialize};

pub(super) const KERNEL: Key = Key::new(
    "kernel",
    Kind::Choice(|| vec!["linear", "polynomial", "rbf", "clustered"]),
    "The kernel. Default `\"linear\"`.",
);
pub(super) const DEGREE: Key = Key::new(
    "degree",
    Kind::Integer(1, 10),
    "The polynomial's degree. Default 2.",
);
pub(super) const GAMMA: Key = Key::new(
    "gamma",
    Kind::Positive(1e6),
    "The RBF kernel's sharpness, times the background's mean squared distance from its mean. Default 0.1.",
)
.tuned_over(&[0.1, 0.01, 0.03, 0.3, 1.0]);
pub(super) const CLUSTERS: Key = Key::new(
    "clusters",
    Kind::Integer(1, 1000),
    "The clusters of the clustered kernel. Default 4.",
);
pub(super) const LAMBDA: Key = Key::new(
    "lambda",
    Kind::Positive(1e6),
    "The clustered kernel's λ; the lower, the closer the clusters are tied. Default 1.",
)
.tuned_over(&[1.0, 0.01, 0.1, 10.0]);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kernel {
    /// x·y.
    Linear,
    /// (1 + x·y / m)^degree, where m is the background's mean squared length.
    Polynomial { degree: i32 },
    /// exp(−γ‖x − y‖² / d), where d is the background's mean squared distance from its mean.
    Rbf { gamma: f64 },
    /// (1/λ + \[x and y are in one cluster\]) · x·y.
    Clustered { clusters: usize, lambda: f64 },
}

/// What a kernel needs to know of one vector.
#[derive(Debug, Clone, Copy)]
pub(super) struct Point {
    pub squared_length: f64,
    pub cluster: usize,
}

/// m and d of a background.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Spread {
    pub squared_length: f64,
    pub squared_distance: f64,
}

impl Kernel {
    pub fn read(section: &mut Section) -> Result<Self> {
        Ok(match &*section.or::<String>(&KERNEL, "linear")? {
            "polynomial" => Self::Polynomial {
                degree: section.or(&DEGREE, 2)?,
            },
            "rbf" => Self::Rbf {
                gamma: section.or(&GAMMA, 0.1)?,
            },
            "clustered" => Self::Clustered {
                clusters: section.or(&CLUSTERS, 4)?,
                lambda: section.or(&LAMBDA, 1.0)?,
            },
            _ => Self::Linear,
        })
    }

    pub fn value(self, product: f64, x: Point, y: Point, spread: Spread) -> f64 {
        match self {
            Self::Linear => product,
            Self::Polynomial { degree } => (1.0 + product / spread.squared_length).powi(degree),
            Self::Rbf { gamma } => (-gamma
                * (x.squared_length + y.squared_length - 2.0 * product).max(0.0)
                / spread.squared_distance)
                .exp(),
            Self::Clustered { lambda, .. } => {
                (1.0 / lambda + f64::from(x.cluster == y.cluster)) * product
            }
        }
    }
}
