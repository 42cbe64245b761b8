#![doc = include_str!("../README.md")]

mod dual;
mod error;
mod limits;
mod linear;
mod matrix;
mod params;
mod simd;
mod space;

pub use dual::{Convergence, DualSolution, Gram, KernelRows, TargetKernel, solve};
pub use error::Error;
pub use limits::{MAX_COLUMNS, MAX_ENROLMENT_ROWS, MAX_VALUE};
pub use linear::{Background, Model, Scores, train};
pub use matrix::Matrix;
pub use params::{DEFAULT_MEMORY_BUDGET, Params};
