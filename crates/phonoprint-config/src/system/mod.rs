//! A `[systems.NAME]` table: how streams become scores.

mod models;
mod ordering;
mod recipe;
mod scaling;
mod spec;
mod stream_key;
mod transforms;
mod vectors;

pub use models::*;
pub(crate) use ordering::read_systems;
pub use recipe::RecipeName;
pub use scaling::ScalingSpec;
pub use spec::{NormSpec, SystemSpec};
pub(crate) use stream_key::unknown_name;
pub use transforms::TransformSpec;
pub use vectors::{PartSpec, VectorSpec};
