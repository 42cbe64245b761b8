//! A privacy audit: how much identity is left in anonymised speech, in what, and for whom.

mod content;
mod files;
mod page;
mod tables;

pub use content::{Audit, Exposure, Giveaway};
