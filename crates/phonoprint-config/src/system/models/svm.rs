//! The keys of the SVM and its kernels.

use phonoprint_extract::Streams;
use phonoprint_keys::{Result, Section, grid};
use schemars::JsonSchema;
use serde::Deserialize;

use super::model_keys::ModelKeys;
use crate::Tunable;
use crate::system::vectors::VectorSpec;

// Each grid starts at the default, and then spans two or three powers of ten.
const COSTS: [f64; 6] = [10.0, 0.1, 0.3, 1.0, 3.0, 100.0];
const GAMMAS: [f64; 5] = [0.1, 0.01, 0.03, 0.3, 1.0];
const LAMBDAS: [f64; 4] = [1.0, 0.01, 0.1, 10.0];

/// One SVM for each model, with its enrolment sides as positives and the background as negatives.
#[derive(Debug, Clone)]
pub struct SvmSpec {
    /// The vectors.
    pub vectors: VectorSpec,
    /// The cost of errors.
    pub cost: CostSpec,
    /// The kernel.
    pub kernel: KernelSpec,
}

/// The cost of an SVM's errors.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct CostSpec {
    /// The SVM's cost of a training error. It is divided by the background's mean squared distance from its mean, so
    /// that one value suits every scaling.
    #[schemars(range(max = 1e12), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = COSTS[0], "auto" = grid(&COSTS)))]
    pub c: Tunable,
    /// The factor by which an error on an enrolment side costs more than one on a background side.
    #[schemars(range(max = 1e12), extend("exclusiveMinimum" = 0, "default" = 1))]
    pub positive_weight: f64,
}

/// The SVM's [kernel](methods.md#svm).
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(tag = "kernel", rename_all = "kebab-case")]
#[schemars(extend("default" = "linear"))]
pub enum KernelSpec {
    /// The inner product.
    Linear,
    /// A power of the inner product.
    Polynomial {
        /// The degree of the polynomial.
        #[schemars(range(min = 1, max = 10), extend("default" = 2))]
        degree: i32,
    },
    /// A Gaussian of the distance.
    Rbf {
        /// How quickly the kernel falls with distance. It is divided by the background's mean squared distance from its
        /// mean.
        #[schemars(range(max = 1e6), extend("exclusiveMinimum" = 0))]
        #[schemars(extend("default" = GAMMAS[0], "auto" = grid(&GAMMAS)))]
        gamma: Tunable,
    },
    /// The inner product, raised within a cluster of the background.
    Clustered {
        /// The number of clusters.
        #[schemars(range(min = 1, max = 1000), extend("default" = 4))]
        clusters: usize,
        /// The lower this is, the more closely the clusters' models are tied to each other.
        #[schemars(range(max = 1e6), extend("exclusiveMinimum" = 0))]
        #[schemars(extend("default" = LAMBDAS[0], "auto" = grid(&LAMBDAS)))]
        lambda: Tunable,
    },
}

impl ModelKeys for SvmSpec {
    type Keys = (CostSpec, KernelSpec);
    const IMPLIED_BY: &[&str] = &[
        "c",
        "positive_weight",
        "kernel",
        "degree",
        "gamma",
        "clusters",
        "lambda",
    ];

    fn read(section: &mut Section, streams: &Streams) -> Result<Self> {
        Ok(Self {
            vectors: VectorSpec::read(section, streams, &[])?,
            cost: section.read()?,
            kernel: section.read()?,
        })
    }
}
