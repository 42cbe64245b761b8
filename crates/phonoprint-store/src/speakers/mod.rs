//! A store's third layer: who is enrolled, and on what.

pub(crate) mod enrolment;
pub(crate) mod prepared;
pub(crate) mod speaker;
