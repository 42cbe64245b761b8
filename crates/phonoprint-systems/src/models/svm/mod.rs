//! One SVM for each model, with its enrolment sides as positives and the background as negatives.

mod cost;
mod kernel;
mod kernel_svm;
mod linear;

use std::sync::Arc;

use phonoprint_config::{KernelSpec, SvmSpec};
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use crate::once::Once;
use crate::stored::{AnySystem, Cost, Kernel, KernelSvm, LinearSvm};
use crate::vectors::vectoriser;
use crate::{Context, Recipe};

impl Recipe for SvmSpec {
    fn needs(&self) -> Needs {
        vectoriser::needs(&self.vectors)
    }

    fn trains_against_background(&self) -> bool {
        true
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let (vectoriser, matrix) = vectoriser::fit_with_rows(&self.vectors, background, context)?;
        let cost = Cost {
            c: context.value(&self.cost.c),
            positive_weight: self.cost.positive_weight,
        };
        let kernel = match &self.kernel {
            KernelSpec::Linear if self.vectors.transforms.is_empty() => {
                return Ok(AnySystem::LinearSvm(LinearSvm {
                    vectoriser,
                    negatives: Arc::new(matrix),
                    cost,
                    solver: Once::default(),
                }));
            }
            KernelSpec::Linear => Kernel::Linear,
            &KernelSpec::Polynomial { degree } => Kernel::Polynomial { degree },
            KernelSpec::Rbf { gamma } => Kernel::Rbf {
                gamma: context.value(gamma),
            },
            KernelSpec::Clustered { clusters, lambda } => Kernel::Clustered {
                clusters: *clusters,
                lambda: context.value(lambda),
            },
        };
        KernelSvm::fit(vectoriser, &matrix, kernel, cost).map(AnySystem::KernelSvm)
    }
}
