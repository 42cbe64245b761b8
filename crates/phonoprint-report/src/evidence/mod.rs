//! A score summed into things that a phonetician names.

mod content;
mod page;
mod table;

pub use content::{EvidenceKind, Feature, FeatureGroup, GroupedEvidence, Place, Spread};
pub(crate) use content::{Member, range};
pub(crate) use page::strip;
