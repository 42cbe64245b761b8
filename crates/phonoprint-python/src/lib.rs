//! `phonoprint._native`, the bindings that the Python package in `python/` is written over.
//!
//! They only convert between Rust and Python. A record is passed as the JSON that the command prints, and a sparse
//! matrix as the three arrays of compressed sparse row (CSR) form. The package's `_native.pyi` has the same signatures.

#![cfg(feature = "extension")]

mod counts;
mod errors;
mod estimators;
mod experiment;
mod material;
mod matrix;
mod metrics;
mod store;
mod turns;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;

use phonoprint::command::{self, Invocation};
use pyo3::prelude::*;

/// As in the binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `phonoprint` command, and returns its exit status.
#[pyfunction]
fn main(py: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| command::main(&Invocation { program, arguments }))
}

/// Names the package's own folder of Sphinx models.
#[pyfunction]
fn also_find_models_in(folder: PathBuf) {
    phonoprint_tokenizers::also_find_models_in(folder);
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        also_find_models_in,
        counts::count,
        estimators::{fit_scaling, fit_svm, scale},
        experiment::{Config, Outcome, init},
        main,
        metrics::metrics,
        store::{Store, adapt, describe},
        turns::turns,
        work::Work,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
