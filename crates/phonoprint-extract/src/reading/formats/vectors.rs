//! Dense or sparse vectors made elsewhere.

use std::sync::Arc;

use phonoprint_corpus::{Row, read_vectors};

use super::open_file::OpenFile;
use crate::reading::segment::{Body, Segment};
use crate::{Error, Result, SparseVector};

pub(super) fn read(file: OpenFile) -> Result<Vec<Segment>> {
    let path = file.path().to_owned();
    let vectors = read_vectors(file.into_data()?)?;
    let mut segments = Vec::new();
    for (index, row) in vectors.rows().enumerate() {
        let mut vector = SparseVector {
            dimensions: matches!(row, Row::Dense(_)).then_some(vectors.dimensions),
            ..SparseVector::default()
        };
        for (column, value) in row.entries().filter(|&(_, value)| value != 0.0) {
            vector.columns.push(column as u32);
            vector.values.push(value);
        }
        let key = vectors.keys.as_ref().map(|keys| keys[index].clone());
        if vector.values.is_empty() {
            let name = key.map_or(format!("in row {}", index + 1), |key| format!("{key:?}"));
            let problem = format!(
                "the vector {name} is all zeros, which says nothing of a speaker; compute it \
                 again, or leave it and its side out"
            );
            return Err(Error::bad_file(&path, problem));
        }
        segments.push(Segment {
            key,
            ..Segment::new(Body::Vector(Arc::new(vector)))
        });
    }
    Ok(segments)
}
