//! TOML, read into typed and checked specifications. No other crate knows TOML.
//!
//! A [`Config`] holds a [`StreamSpec`] for each stream and a [`SystemSpec`] for each system, with
//! sweeps expanded and every default filled in. A config key is a field of a small struct that
//! derives `Deserialize` and `JsonSchema`. The field gives the key its type, range, default and
//! help, and the checks, the [`schema`] and the [`reference`](reference()) follow from that.
//!
//! ```
//! use phonoprint_config::{Config, ModelSpec};
//!
//! let text = r#"
//!     streams.words.text = "{side}.txt"
//!     systems.svm = { stream = "words", c = [1, 10] }
//! "#;
//! let config = Config::from_toml(text, ".")?;
//! assert_eq!(config.systems[1].name, "svm@c=10");
//! assert!(matches!(config.systems[1].model, ModelSpec::Svm(_)));
//! # Ok::<(), phonoprint_config::Error>(())
//! ```

mod audit;
mod condition;
mod config;
mod corpus;
mod document;
mod error;
mod protocol;
mod reference;
mod report;
mod stream;
mod system;
mod table;

pub use condition::{ConditionSource, ConditionSpec, ORIGINAL_CONDITION};
pub use config::Config;
pub use corpus::CorpusSpec;
pub use document::quoted;
pub use error::{Error, ErrorKind, Result, list_some};
pub use protocol::{ProtocolSpec, TrialLists, TrialSource};
pub use reference::{reference, schema};
pub use report::ReportSpec;
pub use stream::*;
pub use system::*;
pub use table::{Axis, Tunable};
