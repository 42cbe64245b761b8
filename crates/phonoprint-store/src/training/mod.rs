//! Making a new store.

pub(crate) mod carry;
pub(crate) mod model_plan;
pub(crate) mod shard;
pub(crate) mod train;
