//! Reads one TOML table of a config into structs, and checks each value against the struct's JSON Schema.
//!
//! A config key is a field of a small struct that derives `Deserialize` and `JsonSchema`. The field gives the key its
//! type, range and default, and its doc comment becomes the key's description in the manual. A [`Section`] is a table
//! from which several such structs take their keys. Once they all have, it reports any key that none of them used.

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
