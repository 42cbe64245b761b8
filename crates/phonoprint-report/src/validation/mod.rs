//! How good a store's ratios were on speakers whom it had not seen.

mod of_case;
mod of_run;
mod of_store;
mod performance;

pub(crate) use of_case::AsStrong;
pub use of_case::CaseValidation;
pub(crate) use of_case::ORIGINAL;
pub(crate) use of_run::ByCondition;
pub use of_store::Validation;
pub use performance::{Performance, RatedTrial, ValidationRow};
