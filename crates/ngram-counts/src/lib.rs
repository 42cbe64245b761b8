#![doc = include_str!("../README.md")]

mod chain;
mod counter;
mod counts;
mod ctc;
mod error;
mod expectation;
mod labels;
pub mod limits;
mod occurrences;
mod phone_trigrams;
mod rules;
mod simd;
mod sums;
mod table;
mod token;
mod vocabulary;

pub use counter::Counter;
pub use counts::{Counts, Ngram};
pub use ctc::{CtcCounter, CtcGreedy, CtcOptions};
pub use error::Error;
pub use htk_lattice::Span;
pub use occurrences::{Occurrence, lattice_occurrences, token_occurrences};
pub use rules::TokenRules;
pub use token::{END, PAUSE, START, Token};
pub use vocabulary::{Matrix, Row, Vocabulary, VocabularyBuilder, VocabularyOptions};
