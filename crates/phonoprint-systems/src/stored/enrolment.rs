//! Speakers' models, with all the work done that does not depend on a test.

use std::sync::Arc;

use feature_norm::Vectors;
use phonoprint_error::{Error, ErrorKind};
use phonoprint_extract::Side;
use serde::{Deserialize, Serialize};

/// A model of so many `sides`, which have so much `speech` together.
#[derive(Serialize, Deserialize)]
pub struct Enrolled {
    pub sides: usize,
    pub speech: f64,
    pub model: Arc<Enrolment>,
}

/// A model in the form that its kind of system scores.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Enrolment {
    Cosine(CosineModel),
    LinearSvm(svm_linear::Model),
    Fusion {
        sides: usize,
        parts: Vec<Arc<Enrolment>>,
    },
    /// The sides themselves, for a system without compact models. It is never stored.
    #[serde(skip)]
    Sides(Vec<Side>),
}

/// The enrolment sides' `vectors`, and in each layer the squared length of their sum. `cohort` is
/// what Z-norm needs.
#[derive(Serialize, Deserialize)]
pub struct CosineModel {
    pub vectors: Layers,
    pub squares: Vec<f64>,
    pub cohort: Option<score_fusion::CohortStatistics>,
}

/// Some sides' vectors under a cosine, and then under that of its topic if it has one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Layers(pub Vec<Vectors>);

/// The error for an enrolment that is not of the kind that a system scores.
pub(crate) fn foreign_model() -> Error {
    Error::new(
        ErrorKind::Store,
        "a speaker's model belongs to another kind of system; enrol them again",
    )
}
