//! The library's errors as the package's exceptions.

use std::fmt::Display;

use phonoprint::{Error, ErrorKind};
use pyo3::prelude::*;

/// Raises any error as the exception of `phonoprint.errors` for its kind.
pub fn raise<T>(py: Python, result: phonoprint::Result<T>) -> PyResult<T> {
    result.map_err(|error| exception(py, error))
}

fn exception(py: Python, error: Error) -> PyErr {
    let class = match error.kind {
        ErrorKind::Config => "ConfigError",
        ErrorKind::BadFile | ErrorKind::Changed => "BadFileError",
        ErrorKind::Missing => "MissingError",
        ErrorKind::System => "FitError",
        ErrorKind::Refused => "RefusedError",
        ErrorKind::Request => "RequestError",
        ErrorKind::Store => "StoreError",
        ErrorKind::Output => "OutputError",
        ErrorKind::Setup => "SetupError",
        _ => "Error",
    };
    let argument = error.argument.map(|argument| format!("{argument:?}"));
    let make = || {
        let class = py.import("phonoprint.errors")?.getattr(class)?;
        class.call_method1(
            "_from_native",
            (error.message, error.path, error.line, argument, error.score),
        )
    };
    make().map_or_else(|failure| failure, PyErr::from_value)
}

/// A numerical crate's refusal of the caller's numbers.
pub fn request(cause: impl Display) -> Error {
    Error::request(cause)
}

/// A record as the command prints it.
pub fn json(record: &impl serde::Serialize) -> String {
    serde_json::to_string(record).expect("plain records serialise")
}
