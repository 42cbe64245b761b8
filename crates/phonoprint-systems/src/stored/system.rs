//! One record for each kind of model and wrapper.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::Arc;

use acoustic_models::{Cepstral, KMeans};
use eval_metrics::Bounds;
use feature_norm::{Matrix, Vectors};
use llr_model::{DecisionTree, PronunciationBackground};
use ngram_counts::Vocabulary;
use phonoprint_extract::{Side, View};
use score_fusion::Calibration;
use serde::{Deserialize, Serialize};

use crate::System;
use crate::once::Once;
use crate::stored::{Layers, Vectoriser};

/// Any system. It is written as a map whose one key is its kind.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AnySystem {
    Cosine(Cosine),
    LinearSvm(LinearSvm),
    KernelSvm(KernelSvm),
    Plda(Plda),
    Llr(Llr),
    Pronunciation(Pronunciation),
    Tree(Tree),
    Gmm(Gmm),
    CohortNorm(CohortNorm),
    CohortCosine(CohortCosine),
    Tuned(Tuned),
    Fusion(Fusion),
    Calibrated(Calibrated),
    WithTopic(WithTopic),
    /// One that holds only inside its experiment, such as another system's scores.
    #[serde(skip)]
    Unstored(Arc<dyn System>),
}

impl Deref for AnySystem {
    type Target = dyn System;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Cosine(own) => own,
            Self::LinearSvm(own) => own,
            Self::KernelSvm(own) => own,
            Self::Plda(own) => own,
            Self::Llr(own) => own,
            Self::Pronunciation(own) => own,
            Self::Tree(own) => own,
            Self::Gmm(own) => own,
            Self::CohortNorm(own) => own,
            Self::CohortCosine(own) => own,
            Self::Tuned(own) => own,
            Self::Fusion(own) => own,
            Self::Calibrated(own) => own,
            Self::WithTopic(own) => own,
            Self::Unstored(own) => &**own,
        }
    }
}

impl AnySystem {
    /// The systems that it wraps.
    pub fn inner(&mut self) -> Vec<&mut Self> {
        match self {
            Self::CohortNorm(own) => own
                .members
                .iter_mut()
                .map(|member| &mut member.system)
                .collect(),
            Self::Tuned(own) => own.systems.iter_mut().collect(),
            Self::Fusion(own) => own.parts.iter_mut().collect(),
            Self::Calibrated(own) => vec![&mut own.inner],
            Self::WithTopic(own) => vec![&mut own.inner],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cosine {
    pub vectoriser: Arc<Vectoriser>,
    #[serde(default)]
    pub topic: Option<Topic>,
}

/// `slope` times the score of this `cosine` is taken off the system's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Topic {
    pub cosine: Box<Cosine>,
    pub slope: f64,
}

/// The `negatives` are the background's vectors.
#[derive(Clone, Serialize, Deserialize)]
pub struct LinearSvm {
    pub vectoriser: Arc<Vectoriser>,
    pub negatives: Arc<Matrix>,
    pub cost: Cost,
    /// It is too large to store, so it is made when it is first needed.
    #[serde(skip)]
    pub(crate) solver: Once,
}

/// The `negatives` are the background's vectors after the chain of transforms.
#[derive(Clone, Serialize, Deserialize)]
pub struct KernelSvm {
    pub vectoriser: Arc<Vectoriser>,
    pub negatives: Arc<Vectors>,
    pub kernel: Kernel,
    pub spread: Spread,
    pub clusters: Option<KMeans>,
    pub cost: Cost,
    /// It is too large to store, so it is made when it is first needed.
    #[serde(skip)]
    pub(crate) background_kernel: Once,
}

/// The config keys of these names.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub c: f64,
    pub positive_weight: f64,
}

/// m and d are those of the background's [`Spread`].
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// x·y.
    Linear,
    /// (1 + x·y / m)^degree.
    Polynomial { degree: i32 },
    /// exp(−γ‖x − y‖² / d).
    Rbf { gamma: f64 },
    /// (1/λ + \[x and y are in one cluster\]) · x·y.
    Clustered { clusters: usize, lambda: f64 },
}

/// The background's mean squared length m, and its mean squared distance d from its mean.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spread {
    pub squared_length: f64,
    pub squared_distance: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Plda {
    pub vectoriser: Arc<Vectoriser>,
    pub plda: acoustic_models::Plda,
}

/// The vocabulary holds the background's frequencies.
#[derive(Clone, Serialize, Deserialize)]
pub struct Llr {
    pub view: View,
    pub vocabulary: Arc<Vocabulary>,
    pub alpha: f64,
    pub symmetric: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pronunciation {
    pub streams: PhoneStreams,
    pub background: Arc<PronunciationBackground>,
    pub alpha: f64,
}

/// Open-loop and aligned phones. Frames whose aligned label is `silence` are left out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PhoneStreams {
    pub heard: View,
    pub aligned: View,
    pub silence: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tree {
    pub symbols: Alphabet,
    pub tree: DecisionTree,
    pub relevance: f64,
}

/// A number from 1 for each token that is told apart. Any other token is 0.
#[derive(Clone, Serialize, Deserialize)]
pub struct Alphabet {
    pub view: View,
    pub ids: BTreeMap<String, u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gmm {
    pub view: View,
    pub mixture: Arc<Cepstral>,
}

/// The score is the mean of the members' normalised scores.
#[derive(Clone, Serialize, Deserialize)]
pub struct CohortNorm {
    pub members: Vec<CohortMember>,
    pub method: CohortMethod,
}

/// `as_tests` is the cohort as test sides, where a stream takes those from other files.
#[derive(Clone, Serialize, Deserialize)]
pub struct CohortMember {
    pub system: AnySystem,
    pub cohort: Vec<Side>,
    pub as_tests: Option<Vec<Side>>,
}

/// A cosine with its cohort as `vectors`: the first `size` of them, and as tests as many from
/// `first_test`.
#[derive(Clone, Serialize, Deserialize)]
pub struct CohortCosine {
    pub cosine: Cosine,
    pub vectors: Arc<Layers>,
    pub size: usize,
    pub first_test: usize,
    pub method: CohortMethod,
}

/// The cohort of one [`CohortMember`] or [`CohortCosine`], apart from its system.
#[derive(Default, Serialize, Deserialize)]
pub struct Cohort {
    pub sides: Vec<Side>,
    pub as_tests: Option<Vec<Side>>,
    pub vectors: Arc<Layers>,
    pub size: usize,
    pub first_test: usize,
}

/// Z-norm is `by_model`, T-norm is `by_test`, and each uses the `highest` cohort scores.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CohortMethod {
    pub by_model: bool,
    pub by_test: bool,
    pub highest: usize,
}

/// Something learned for models of `enrol_sides` sides. Lists of these ascend.
#[derive(Clone, Serialize, Deserialize)]
pub struct AtSize<T> {
    pub enrol_sides: usize,
    pub learned: T,
}

/// One system for each distinct choice of values.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tuned {
    pub systems: Vec<AnySystem>,
    pub choices: Vec<AtSize<Choice>>,
    /// For each of the `systems`, its values by key. A run reports them, and a store does not keep them.
    #[serde(skip)]
    pub(crate) values: Vec<BTreeMap<String, f64>>,
}

/// A position in [`Tuned::systems`], and the line that its scores are mapped by.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Choice {
    pub system: usize,
    pub slope: f64,
    pub shift: f64,
}

/// There are no `fusions` if a calibrator weighs the parts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fusion {
    pub parts: Vec<AnySystem>,
    pub fusions: Vec<AtSize<score_fusion::Fusion>>,
    /// The parts' names in the config. A run reports them, and a store does not keep them.
    #[serde(skip)]
    pub(crate) names: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibrated {
    pub inner: Box<AnySystem>,
    pub calibrator: Calibrator,
}

/// The calibrator gets the parts' scores less the `correction` for the score of `topic`.
#[derive(Clone, Serialize, Deserialize)]
pub struct WithTopic {
    pub inner: Box<AnySystem>,
    pub topic: Cosine,
    pub correction: TopicCorrection,
}

/// Each part loses its one of the `slopes` times what the cosine of topics has above the `usual`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TopicCorrection {
    pub usual: f64,
    pub slopes: Vec<f64>,
}

/// The amount of speech is measured on `measure`. A speaker whose group is not among `groups` is
/// judged by `within_groups`. Those are for plain voices, and `disguised` is for the others.
#[derive(Clone, Serialize, Deserialize)]
pub struct Calibrator {
    pub measure: Option<View>,
    pub within_groups: GroupCalibration,
    pub groups: BTreeMap<String, GroupCalibration>,
    #[serde(default)]
    pub disguised: Option<Calibration>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GroupCalibration {
    pub calibration: Calibration,
    pub bounds: Bounds,
}

impl<T> AtSize<T> {
    /// What serves a model of `sides` sides: the last that was learned at no more than that, or
    /// else the first.
    pub(crate) fn pick(all: &[Self], sides: usize) -> &T {
        let not_larger = all.partition_point(|entry| entry.enrol_sides <= sides);
        &all[not_larger.saturating_sub(1)].learned
    }
}
