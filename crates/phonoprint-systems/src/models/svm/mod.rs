//! One SVM per model, with its enrolment sides as positives and the background as negatives.

mod kernel;
mod kernel_svm;
mod linear;

use std::sync::Arc;

use phonoprint_extract::{Needs, Side};
use phonoprint_settings::{Key, Kind, Section};
use serde::{Deserialize, Serialize};
use svm_linear::Params;

use self::kernel::Kernel;
use self::kernel_svm::KernelSvm;
use self::linear::LinearSvm;
use super::ModelKind;
use crate::{Catalogue, Context, Error, Recipe, Result, System, VectorRecipe};

const C: Key = Key::new(
    "c",
    Kind::Positive(1e12),
    "The cost of an error, times the background's mean squared distance from its mean. Default 10.",
)
.tuned_over(&[10.0, 0.1, 0.3, 1.0, 3.0, 100.0]);
const POSITIVE_WEIGHT: Key = Key::new(
    "positive_weight",
    Kind::Positive(1e12),
    "Multiplies the cost of the enrolment sides. Default 1.",
);

const KEYS: &[Key] = &[
    C,
    POSITIVE_WEIGHT,
    kernel::KERNEL,
    kernel::DEGREE,
    kernel::GAMMA,
    kernel::CLUSTERS,
    kernel::LAMBDA,
];

pub(super) const MODEL: ModelKind = ModelKind {
    name: "svm",
    keys: KEYS,
    implied_by: KEYS,
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    Ok(Arc::new(SvmRecipe {
        vectors: VectorRecipe::read(section, catalogue, &[])?,
        cost: Cost {
            c: section.or(&C, 10.0)?,
            positive_weight: section.or(&POSITIVE_WEIGHT, 1.0)?,
        },
        kernel: Kernel::read(section)?,
    }))
}

struct SvmRecipe {
    vectors: VectorRecipe,
    cost: Cost,
    kernel: Kernel,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cost {
    c: f64,
    positive_weight: f64,
}

impl Cost {
    fn params(self, mean_squared_distance: f64) -> Result<Params> {
        if mean_squared_distance <= 0.0 {
            return Err(Error::Background(
                "the background's vectors are all the same; add sides that differ".into(),
            ));
        }
        Ok(Params {
            positive_weight: self.positive_weight,
            ..Params::new(self.c / mean_squared_distance)
        })
    }
}

fn warn_unconverged(model: &str) {
    tracing::warn!("the SVM of model {model:?} did not converge; lower `c`");
}

impl Recipe for SvmRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.vectors.needs(needs);
    }

    fn trains_against_background(&self) -> bool {
        true
    }

    fn vectors(&self) -> Option<&VectorRecipe> {
        Some(&self.vectors)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let (vectoriser, matrix) = self.vectors.fit(background, context)?;
        Ok(match self.kernel {
            Kernel::Linear if self.vectors.transforms.is_empty() => {
                Arc::new(LinearSvm::new(vectoriser, matrix, self.cost))
            }
            kernel => Arc::new(KernelSvm::fit(vectoriser, &matrix, kernel, self.cost)?),
        })
    }
}
