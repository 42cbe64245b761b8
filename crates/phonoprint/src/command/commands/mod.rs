//! One module for each family of commands.

pub mod adapt;
pub mod casework;
pub mod compare;
pub mod count;
pub mod describe;
pub mod eval;
pub mod experiment;
pub mod export;
pub mod link;
pub mod setup;
pub mod store;
pub mod tokenize;
pub mod turns;
pub mod validate;
