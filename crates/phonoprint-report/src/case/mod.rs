//! The report on one comparison.

mod content;
mod material;
mod method;
mod page;
mod places;
mod references;
mod summary;
mod textgrid;

pub use content::{
    Case, CaseInput, CaseSample, Conclusion, ConditionMeasure, ExaminersText, Propositions, Role,
};
pub use references::{ReferenceRatio, ReferenceRatios};
