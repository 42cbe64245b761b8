//! The report of one case.

mod case_description;
pub(crate) mod case_files;
pub(crate) mod case_notes;
pub(crate) mod case_report;
pub(crate) mod case_validation;
