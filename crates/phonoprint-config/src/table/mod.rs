//! Reading one TOML table into structs, with the checks that their schemas state.

mod key;
mod key_error;
mod section;
mod shape;
mod sweep;
mod tunable;

pub(crate) use key::{AnyTable, Key, KeyGroup, all_keys, keys_of};
pub(crate) use key_error::{KeyError, Result};
pub(crate) use section::Section;
pub(crate) use shape::Shape;
pub(crate) use sweep::{NamedTable, expand_sweeps};
pub(crate) use tunable::grid;
pub use tunable::{Axis, Tunable};
