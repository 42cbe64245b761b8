//! Who speaks when.

use std::path::PathBuf;

use phonoprint::{Span, Turn, TurnOptions};
use pyo3::prelude::*;

use crate::work::Work;

/// The fields of the package's `Turn`.
#[derive(IntoPyObject)]
pub struct TurnFields {
    speaker: String,
    start: f64,
    end: f64,
}

/// Proposes the turns of a recording.
#[pyfunction]
pub fn turns(
    py: Python,
    path: PathBuf,
    channel: Option<String>,
    speakers: Option<usize>,
    work: &Work,
) -> PyResult<Vec<TurnFields>> {
    let found = work.run(py, move |workspace| {
        let channel = channel.as_deref();
        phonoprint::turns(path, TurnOptions { channel, speakers }, workspace)
    })?;
    let fields = |Turn {
                      speaker, segment, ..
                  }| {
        let Span { start, end } = segment;
        TurnFields {
            speaker,
            start,
            end,
        }
    };
    Ok(found.into_iter().map(fields).collect())
}
