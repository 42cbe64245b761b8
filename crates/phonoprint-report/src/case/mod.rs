//! The report on one comparison.

mod content;
mod material;
mod page;
mod places;
mod references;
mod textgrid;

pub use content::{Case, CaseInput, CaseSample, Conclusion, ConditionMeasure, Propositions, Role};
pub use references::{ReferenceRatio, ReferenceRatios};
