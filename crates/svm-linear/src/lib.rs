#![doc = include_str!("../README.md")]

mod dual;
mod error;
mod kernel_background;
mod limits;
mod linear;
mod matrix;
mod params;
mod rows;
mod simd;
mod space;
mod trials;

pub use dual::{Convergence, DualSolution, Gram, KernelRows, TargetKernel, solve};
pub use error::Error;
pub use kernel_background::KernelBackground;
pub use limits::{MAX_COLUMNS, MAX_ENROLMENT_ROWS, MAX_VALUE};
pub use linear::{Background, Model, train};
pub use matrix::Matrix;
pub use params::{DEFAULT_MEMORY_BUDGET, Params};
pub use trials::Scores;
