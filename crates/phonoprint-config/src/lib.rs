//! Reads an experiment's config from TOML, and checks it.
//!
//! A [`Config`] holds a `StreamSpec` for each stream and a [`SystemSpec`] for each system, with
//! sweeps expanded and every default filled in. The checks, the [`schema`] and the
//! [`reference`](reference()) all follow from the structs that hold the keys.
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
mod config;
mod corpus;
mod document;
mod protocol;
mod reference;
mod report;
mod system;

pub use config::Config;
pub use corpus::CorpusSpec;
pub use document::quoted;
pub use phonoprint_error::Error;
pub use phonoprint_keys::{Axis, Tunable};
pub use protocol::{ProtocolSpec, TrialLists, TrialSource};
pub use reference::{reference, schema};
pub use report::{ReportSpec, TableFigure, TableSpec};
pub use system::*;
