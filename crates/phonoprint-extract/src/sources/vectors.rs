//! Dense or sparse vectors made elsewhere.

use std::path::Path;
use std::sync::Arc;

use phonoprint_corpus::{Row, read_vectors};
use phonoprint_settings::{Key, Kind};

use super::{Content, Source, SourceKind, from_files};
use crate::segment::{Body, Entry};
use crate::{Error, Input, Result, SparseVector, Workspace};

const VECTORS: Key = Key::new(
    "vectors",
    Kind::Text,
    "A path pattern of `.npy`, svmlight or Kaldi text vectors, or one file of all. Vectors without names follow the \
     manifest's rows, or its sides. A side with several gets their mean.",
);

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Vectors",
    named_by: &[VECTORS],
    keys: &[],
    read: |_| Ok(Box::new(Vectors)),
};

struct Vectors;

impl Source for Vectors {
    fn content(&self) -> Content {
        Content::Vectors
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        let entries = from_files(stream, input, workspace, read_file)?;
        if entries.len() > 1 && entries[0].key.is_none() {
            let problem = format!(
                "has {} rows where one vector is expected; flatten or average them",
                entries.len()
            );
            return Err(Error::in_file(&input.path, problem));
        }
        Ok(entries)
    }
}

fn read_file(path: &Path) -> Result<Vec<Entry>> {
    let vectors = read_vectors(path)?;
    let entry = |(index, row): (usize, Row)| {
        let dimensions = matches!(row, Row::Dense(_)).then_some(vectors.dimensions);
        let (columns, values) = row
            .entries()
            .filter(|entry| entry.1 != 0.0)
            .map(|(column, value)| (column as u32, value))
            .unzip();
        let body = Body::Vector(Arc::new(SparseVector {
            dimensions,
            columns,
            values,
        }));
        Entry {
            key: vectors.keys.as_ref().map(|keys| keys[index].clone()),
            ..body.into()
        }
    };
    Ok(vectors.rows().enumerate().map(entry).collect())
}
