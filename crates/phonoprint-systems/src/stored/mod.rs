//! Fitted systems: plain records, which stores write as MessagePack with named fields.
//!
//! **Every name and field here is part of the store's format**, and so are the serialised forms of
//! the types from other crates that they hold. Add records freely. Changing one needs a new format
//! version, and a migration in `phonoprint-store`.
#![allow(missing_docs, reason = "a record's comment describes its fields")]

mod conditions;
mod enrolment;
mod system;
mod vectors;

pub use conditions::*;
pub use enrolment::*;
pub use system::*;
pub use vectors::*;
