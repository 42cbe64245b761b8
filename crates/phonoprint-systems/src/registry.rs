//! Which code serves each model of a config, and each kind of stored system.

use std::sync::Arc;

use phonoprint_config::ModelSpec;

use crate::models::svm::{kernel_svm::KernelSvm, linear::LinearSvm};
use crate::wrappers::cohort::Normalised;
use crate::wrappers::fusion::Fused;
use crate::wrappers::tuned::Tuned;
use crate::{Calibrated, Recipe, System, stored};

/// The recipe of a model that stands alone. The planner makes those that need other systems or files.
pub(crate) fn recipe_of(model: &ModelSpec) -> Option<Arc<dyn Recipe>> {
    Some(match model.clone() {
        ModelSpec::Svm(spec) => Arc::new(spec),
        ModelSpec::Cosine(spec) => Arc::new(spec),
        ModelSpec::Plda(spec) => Arc::new(spec),
        ModelSpec::Pronunciation(spec) => Arc::new(spec),
        ModelSpec::Llr(spec) => Arc::new(spec),
        ModelSpec::Tree(spec) => Arc::new(spec),
        ModelSpec::Gmm(spec) => Arc::new(spec),
        ModelSpec::Scores(_) | ModelSpec::Fusion(_) => return None,
    })
}

/// The system that [`System::store`] made this record of.
pub fn load(record: stored::System) -> Arc<dyn System> {
    match record {
        stored::System::Cosine(record) => Arc::new(record),
        stored::System::CohortCosine(record) => Arc::new(record),
        stored::System::Plda(record) => Arc::new(record),
        stored::System::Pronunciation(record) => Arc::new(record),
        stored::System::Llr(record) => Arc::new(record),
        stored::System::Tree(record) => Arc::new(record),
        stored::System::Gmm(record) => Arc::new(record),
        stored::System::LinearSvm(record) => Arc::new(LinearSvm::new(record)),
        stored::System::KernelSvm(record) => Arc::new(KernelSvm::new(record)),
        stored::System::CohortNorm(record) => Arc::new(Normalised::load(record, load)),
        stored::System::Tuned(record) => Arc::new(Tuned::load(record, load)),
        stored::System::Fusion(record) => Arc::new(Fused::load(record, load)),
        stored::System::Calibrated(record) => Arc::new(load_calibrated(record)),
    }
}

/// The system that [`Calibrated::record`] made this record of.
pub fn load_calibrated(record: stored::Calibrated) -> Calibrated {
    Calibrated::load(record, load)
}
