//! What each scaling keeps of the background, and what it does with that.

use serde::{Deserialize, Serialize};

use super::background::Background;
use super::log::{RelativeLog, take_logs};
use super::rank::{self, Ranks};
use super::settings::{Growth, ScalingSettings};
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::matrix::{Matrix, map_values};

/// The variants without fields keep their braces, which are part of the serialised form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Fitted {
    None {},
    Variance(Weights),
    Tfllr(Weights),
    Tflog(Weights),
    Weight(Weights),
    Tfidf(Weights),
    Rank(Ranks),
    Sqrt {},
    Power { exponent: f64 },
    Log { scale: f64 },
    RelativeLog(RelativeLog),
    TemperedLog { log: RelativeLog, weights: Weights },
}

impl Fitted {
    pub fn new(settings: ScalingSettings, background: &Background) -> Result<Self> {
        let by_rarity = |growth, cap| Weights::by_rarity(background, growth, cap);
        Ok(match settings {
            ScalingSettings::None => Self::None {},
            ScalingSettings::Variance => Self::Variance(Weights::by_deviation(background)),
            ScalingSettings::Tfllr { cap } => Self::Tfllr(by_rarity(Growth::Power(0.5), cap)?),
            ScalingSettings::Tflog { cap } => Self::Tflog(by_rarity(Growth::Log, cap)?),
            ScalingSettings::Weight { growth, cap } => Self::Weight(by_rarity(growth, cap)?),
            ScalingSettings::Tfidf => Self::Tfidf(Weights::by_rows_that_hold(background)),
            ScalingSettings::Rank => Self::Rank(rank::fit(background.matrix)),
            ScalingSettings::Sqrt => Self::Sqrt {},
            ScalingSettings::Power { exponent } => {
                Error::check_positive("exponent", exponent)?;
                Self::Power { exponent }
            }
            ScalingSettings::Log { scale } => {
                Error::check_positive("scale", scale)?;
                Self::Log { scale }
            }
            ScalingSettings::RelativeLog { scale } => {
                Self::RelativeLog(RelativeLog::fit(background, scale)?)
            }
            ScalingSettings::TemperedLog { scale, exponent } => Self::TemperedLog {
                weights: Weights::by_frequency(background, exponent)?,
                log: RelativeLog::fit(background, scale)?,
            },
        })
    }

    pub fn apply(&self, matrix: &mut Matrix) {
        match self {
            Self::None {} => {}
            Self::Variance(weights)
            | Self::Tfllr(weights)
            | Self::Tflog(weights)
            | Self::Weight(weights)
            | Self::Tfidf(weights) => weights.apply(matrix),
            Self::Rank(ranks) => ranks.apply(matrix),
            Self::Sqrt {} => map_values(matrix, |p| p.abs().sqrt().copysign(p)),
            &Self::Power { exponent } => map_values(matrix, |p| p.abs().powf(exponent).copysign(p)),
            &Self::Log { scale } => take_logs(matrix, |_| scale),
            Self::RelativeLog(log) => log.apply(matrix),
            Self::TemperedLog { log, weights } => {
                log.apply(matrix);
                weights.apply(matrix);
            }
        }
    }
}
