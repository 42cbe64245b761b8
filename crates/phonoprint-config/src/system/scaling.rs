//! The element-wise scalings, and their keys.

use feature_norm::{Growth, ScalingSettings};
use phonoprint_keys::{KeyGroup, Result, Section, all_keys, grid};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, toml};

use crate::{Error, Tunable};

/// No cap, then caps in steps of two to three.
const CAPS: [f64; 6] = [f64::INFINITY, 3.0, 6.0, 10.0, 30.0, 100.0];

/// An element-wise scaling.
#[derive(Debug, Clone)]
pub struct ScalingSpec(Scaling);

/// How each feature is [scaled](methods.md#scalings). The default is `"tfllr"` for n-grams, `"none"` for cepstral
/// supervectors and `"rank"` for other vectors.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(tag = "scaling", rename_all = "kebab-case")]
pub(super) enum Scaling {
    None,
    Variance,
    Tfllr(CapKey),
    Tflog(CapKey),
    Weight {
        #[serde(flatten)]
        cap: CapKey,
        #[serde(skip)]
        growth: GrowthKeys,
    },
    Tfidf,
    Rank,
    Sqrt,
    Power(ExponentKey),
    Log {
        /// Where the scaling turns from linear to logarithmic.
        #[schemars(extend("exclusiveMinimum" = 0, "default" = 0.001))]
        knee: f64,
    },
    RelativeLog(RelativeKneeKey),
    TemperedLog {
        #[serde(flatten)]
        knee: RelativeKneeKey,
        /// The exponent of the feature's frequency in the background.
        #[schemars(range(max = 4), extend("exclusiveMinimum" = 0, "default" = 0.35))]
        exponent: f64,
    },
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(super) struct CapKey {
    /// The largest weight that the scaling may give a feature, which limits the influence of rare n-grams. Without this
    /// key, or with `inf`, there is no limit.
    #[schemars(extend("exclusiveMinimum" = 0, "infinite" = true, "auto" = grid(&CAPS)))]
    cap: Option<Tunable>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(super) struct ExponentKey {
    /// The exponent.
    #[schemars(range(max = 4), extend("exclusiveMinimum" = 0, "default" = 0.5))]
    exponent: f64,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(super) struct RelativeKneeKey {
    /// The value at which the scaling turns from linear to logarithmic, as a multiple of the feature's frequency in the
    /// background.
    #[schemars(extend("exclusiveMinimum" = 0, "default" = 1))]
    knee: f64,
}

/// With `scaling = "weight"`: how a feature's weight grows with x, the inverse of its frequency in the background.
/// `"power"` gives x^`exponent`, and `"log"` gives 1 + ln x.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(tag = "growth", rename_all = "kebab-case")]
#[schemars(extend("default" = "power"))]
pub(super) enum GrowthKeys {
    Power(ExponentKey),
    #[default]
    Log,
}

pub(super) type Keys = (Scaling, GrowthKeys);

impl ScalingSpec {
    /// Frequencies weighted by how few of the background's sides have them.
    pub const TFIDF: Self = Self(Scaling::Tfidf);

    /// The settings of a scaling by itself, from any value that has its keys.
    pub fn settings_from(keys: &impl Serialize) -> Result<ScalingSettings, Error> {
        let table = Table::try_from(keys).map_err(Error::config)?;
        let read = || {
            let mut section =
                Section::new(Vec::new(), table, &all_keys(&[KeyGroup::of::<Keys>("")]))?;
            section.underlay(toml! { scaling = "tfllr" });
            let spec = Self::read(&mut section)?;
            if !section.axes.is_empty() {
                return Err(section.error("cap", "can be \"auto\" only in a system; give a number"));
            }
            section.finish("this scaling").map(|_| spec)
        };
        Ok(read().map_err(Error::config)?.settings(|cap| match cap {
            Tunable::Fixed(value) => *value,
            Tunable::Auto(axis) => axis.grid[0],
        }))
    }

    pub(super) fn read(section: &mut Section) -> Result<Self> {
        let mut scaling = section.read()?;
        if let Scaling::Weight { growth, .. } = &mut scaling {
            *growth = section.read()?;
        }
        Ok(Self(scaling))
    }

    /// The settings, with the number that `value_of` gives for a cap.
    pub fn settings(&self, value_of: impl Fn(&Tunable) -> f64) -> ScalingSettings {
        let finite =
            |CapKey { cap }: &CapKey| cap.as_ref().map(&value_of).filter(|cap| cap.is_finite());
        match &self.0 {
            Scaling::None => ScalingSettings::None,
            Scaling::Variance => ScalingSettings::Variance,
            Scaling::Tfllr(cap) => ScalingSettings::Tfllr { cap: finite(cap) },
            Scaling::Tflog(cap) => ScalingSettings::Tflog { cap: finite(cap) },
            Scaling::Weight { cap, growth } => ScalingSettings::Weight {
                growth: match growth {
                    GrowthKeys::Power(key) => Growth::Power(key.exponent),
                    GrowthKeys::Log => Growth::Log,
                },
                cap: finite(cap),
            },
            Scaling::Tfidf => ScalingSettings::Tfidf,
            Scaling::Rank => ScalingSettings::Rank,
            Scaling::Sqrt => ScalingSettings::Sqrt,
            &Scaling::Power(ExponentKey { exponent }) => ScalingSettings::Power { exponent },
            Scaling::Log { knee } => ScalingSettings::Log { scale: *knee },
            Scaling::RelativeLog(key) => ScalingSettings::RelativeLog { scale: key.knee },
            Scaling::TemperedLog { knee, exponent } => ScalingSettings::TemperedLog {
                scale: knee.knee,
                exponent: *exponent,
            },
        }
    }
}
