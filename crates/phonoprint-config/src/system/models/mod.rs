//! The keys of each model. A model has a file here, and a line in `models!` below.

mod cosine;
mod fusion;
mod gmm;
mod llr;
mod model_keys;
mod plda;
mod pronunciation;
mod scores;
mod svm;
mod tree;

use phonoprint_extract::Streams;
use phonoprint_keys::{KeyGroup, Result, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::model_keys::ModelKeys;
use super::vectors::VectorSpec;

pub use self::cosine::*;
pub use self::fusion::*;
pub use self::gmm::*;
pub use self::llr::*;
pub use self::plda::*;
pub use self::pronunciation::*;
pub use self::scores::*;
pub use self::svm::*;
pub use self::tree::*;

macro_rules! models {
    ($($name:literal => $variant:ident($spec:ty),)*) => {
        /// How trials are scored.
        #[derive(Debug, Clone)]
        pub enum ModelSpec {
            $(#[doc = concat!("`model = \"", $name, "\"`.")] $variant($spec),)*
        }

        #[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
        pub(super) enum ModelName {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl ModelName {
            /// The first model of the list whose own keys the section sets.
            pub(super) fn implied_by(section: &Section) -> Option<Self> {
                $(if <$spec>::IMPLIED_BY.iter().any(|key| section.has(key)) {
                    return Some(Self::$variant);
                })*
                None
            }
        }

        impl ModelSpec {
            /// The model's name as a config spells it.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $name,)* }
            }

            pub(super) fn key_groups() -> Vec<KeyGroup> {
                vec![$(KeyGroup::of::<<$spec as ModelKeys>::Keys>(format!("`model = {:?}`", $name)),)*]
            }

            pub(super) fn read(
                name: ModelName,
                section: &mut Section,
                streams: &Streams,
            ) -> Result<Self> {
                match name {
                    $(ModelName::$variant => <$spec>::read(section, streams).map(Self::$variant),)*
                }
            }
        }
    };
}

models! {
    "fusion" => Fusion(FusionSpec),
    "svm" => Svm(SvmSpec),
    "cosine" => Cosine(CosineSpec),
    "plda" => Plda(PldaSpec),
    "pronunciation" => Pronunciation(PronunciationSpec),
    "llr" => Llr(LlrSpec),
    "tree" => Tree(TreeSpec),
    "gmm" => Gmm(GmmSpec),
    "scores" => Scores(ScoresSpec),
}

impl ModelSpec {
    /// How sides become vectors, if they do.
    pub fn vectors(&self) -> Option<&VectorSpec> {
        match self {
            Self::Svm(SvmSpec { vectors, .. })
            | Self::Cosine(CosineSpec { vectors, .. })
            | Self::Plda(PldaSpec { vectors, .. }) => Some(vectors),
            Self::Fusion(_)
            | Self::Pronunciation(_)
            | Self::Llr(_)
            | Self::Tree(_)
            | Self::Gmm(_)
            | Self::Scores(_) => None,
        }
    }
}
