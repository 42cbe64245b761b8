#![doc = include_str!("../README.md")]

mod dual;
mod error;
mod linear;
mod matrix;
mod params;
mod simd;
mod space;

pub use dual::{Convergence, DualSolution, Gram, KernelRows, TargetKernel, solve};
pub use error::Error;
pub use linear::{Background, MAX_ENROLMENT_ROWS, Model, Scores, train};
pub use matrix::{MAX_COLUMNS, MAX_VALUE, Matrix};
pub use params::{DEFAULT_MEMORY_BUDGET, Params};
