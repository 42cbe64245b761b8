#![doc = include_str!("../README.md")]

mod best_path;
mod builder;
mod detect;
mod dot;
mod draft;
mod error;
mod format;
mod graph;
mod input;
mod kaldi;
mod lattice;
pub mod limits;
mod number;
mod options;
mod packed;
mod posteriors;
mod reader;
mod slf;
mod symbols;
mod weights;
mod words;

pub use best_path::BestPath;
pub use builder::{LatticeBuilder, LinkScores};
pub use error::{Error, ErrorKind};
pub use format::Format;
pub use graph::LinkRef;
pub use lattice::{Lattice, Link, Scales, Span};
pub use options::{NodeTime, ReadOptions};
pub use posteriors::Posteriors;
pub use reader::{Reader, parse, read};
pub use symbols::SymbolTable;
pub use weights::Weights;
pub use words::{NULL_WORD, is_sentence_marker};
