//! The keys of PLDA.

use acoustic_models::PldaSettings;
use phonoprint_extract::{NgramSpec, Streams};
use phonoprint_keys::{Result, Section};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::system::transforms::{Transform, TransformSpec};
use crate::system::vectors::{PartSpec, VectorSpec};

/// Two-covariance PLDA on vectors that PCA has shortened.
#[derive(Debug, Clone)]
pub struct PldaSpec {
    /// The vectors.
    pub vectors: VectorSpec,
    /// The shrinkage of the two covariances.
    pub settings: PldaSettings,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PldaKeys {
    /// How far the within-speaker covariance is moved towards a multiple of the identity.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.5))]
    within_shrinkage: f64,
    /// How far the between-speaker covariance is moved towards a multiple of the within-speaker one.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.5))]
    between_shrinkage: f64,
}

impl ModelKeys for PldaSpec {
    type Keys = PldaKeys;
    const IMPLIED_BY: &[&str] = &["within_shrinkage", "between_shrinkage"];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        use Transform::{Centre, Pca, UnitLength};
        let vectors = VectorSpec::read(section, streams, &[Centre, UnitLength, Pca, UnitLength])?;
        let is_long = |part: &PartSpec| part.features.get::<NgramSpec>().is_some();
        let shortens = |step: &TransformSpec| matches!(step, TransformSpec::Pca(_));
        if vectors.parts.iter().any(is_long) && !vectors.transforms.iter().any(shortens) {
            let problem = "must include \"pca\", since PLDA needs short vectors";
            return Err(section.error("transforms", problem));
        }
        let keys: PldaKeys = section.read()?;
        let settings = PldaSettings {
            within_shrinkage: keys.within_shrinkage,
            between_shrinkage: keys.between_shrinkage,
        };
        Ok(Self { vectors, settings })
    }
}
