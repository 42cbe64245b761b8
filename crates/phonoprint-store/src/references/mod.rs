//! References: a few speakers like the case, who take the background's place as its population.

pub(crate) mod adapt;
pub(crate) mod finding;
pub(crate) mod layer;
pub(crate) mod likeness;
pub(crate) mod party;
pub(crate) mod reference;
pub(crate) mod strangers;
