//! Reading one TOML table into structs, with the checks that their schemas state.
//!
//! A config key is a field of a small struct that derives `Deserialize` and `JsonSchema`. The field gives
//! the key its type, range, default and help. A [`Section`] is a table from which several such structs
//! take their keys, and which knows at the end whether every key had an effect.

mod key;
mod key_error;
mod section;
mod shape;
mod sweep;
mod tunable;

pub use key::{AnyTable, Key, KeyGroup, all_keys, keys_of};
pub use key_error::{KeyError, Result};
pub use section::Section;
pub use sweep::{NamedTable, VariantName, expand_sweeps, read_variants};
pub use tunable::{Axis, Tunable, grid};
