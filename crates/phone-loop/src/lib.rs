#![doc = include_str!("../README.md")]

mod best_path;
mod chain;
mod counts;
mod error;
mod front_end;
mod graph;
mod lattice;
mod likelihoods;
pub mod limits;
mod mixtures;
mod model;
mod rows;
mod sphinx;
mod weights;

pub use counts::Counter;
pub use error::Error;
pub use front_end::Features;
pub use graph::{Phone, PhoneLoop};
pub use htk_lattice::{Lattice, NULL_WORD};
pub use lattice::LATTICE_MODELS;
pub use likelihoods::Likelihoods;
pub use model::Model;
pub use ngram_counts::{Counts, Token, TokenRules};
pub use sphinx::{ModelOptions, mdef_phones};
pub use weights::PathWeights;
