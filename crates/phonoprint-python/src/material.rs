//! Speech from Python: files, texts and samples.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use phonoprint::{Material, Span};
use pyo3::prelude::*;

/// One file of a side, as the package's `Speech` classes describe it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Part<'py> {
    source: Source<'py>,
    stream: Option<String>,
    channel: Option<String>,
    spans: Option<Vec<[f64; 2]>>,
    speaker_label: Option<String>,
    tier: Option<String>,
}

#[derive(FromPyObject)]
enum Source<'py> {
    #[pyo3(from_item_all)]
    File { path: PathBuf },
    #[pyo3(from_item_all)]
    Text { text: String },
    #[pyo3(from_item_all)]
    Samples {
        samples: PyReadonlyArray1<'py, f32>,
        rate: u32,
    },
}

/// The parts as one side.
pub fn material(parts: Vec<Part>) -> PyResult<Material> {
    let mut whole = Material::default();
    for part in parts {
        let mut own = match part.source {
            Source::File { path } => Material::from_path(path),
            Source::Text { text } => Material::from_text(&text),
            Source::Samples { samples, rate } => Material::from_samples(samples.as_slice()?, rate),
        };
        if let Some(stream) = part.stream {
            own = own.in_stream(&stream);
        }
        if let Some(channel) = part.channel {
            own = own.with_channel(&channel);
        }
        if let Some(spans) = part.spans {
            own = own.with_spans(&Vec::from_iter(
                spans.into_iter().map(|[start, end]| Span { start, end }),
            ));
        }
        if let Some(label) = part.speaker_label {
            own = own.with_speaker_label(&label);
        }
        if let Some(tier) = part.tier {
            own = own.with_tier(&tier);
        }
        whole = whole.and(own);
    }
    Ok(whole)
}
