//! The serialised form of input rows. In a binary format, dense rows are written as bytes, which need no parsing.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::inputs::Inputs;
use crate::matrix::Matrix;
use crate::projections::linalg::{Dense, MaskedRows, packed};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stored<'a> {
    Sparse {
        rows: Cow<'a, Matrix>,
    },
    Dense(Cow<'a, Dense<f32>>),
    Masked(Cow<'a, MaskedRows>),
    DenseBytes {
        rows: usize,
        columns: usize,
        #[serde(with = "packed")]
        values: Vec<f32>,
    },
}

impl Serialize for Inputs {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let stored = match self {
            Self::Sparse { rows, .. } => Stored::Sparse {
                rows: Cow::Borrowed(rows),
            },
            Self::Dense(rows) if out.is_human_readable() => Stored::Dense(Cow::Borrowed(rows)),
            Self::Dense(Dense {
                rows,
                columns,
                values,
            }) => Stored::DenseBytes {
                rows: *rows,
                columns: *columns,
                values: values.clone(),
            },
            Self::Masked(rows) => Stored::Masked(Cow::Borrowed(rows)),
        };
        stored.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Inputs {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(match Stored::deserialize(from)? {
            Stored::Sparse { rows } => Self::sparse(rows.into_owned()),
            Stored::Dense(rows) => Self::Dense(rows.into_owned()),
            Stored::Masked(rows) => Self::Masked(rows.into_owned()),
            Stored::DenseBytes {
                rows,
                columns,
                values,
            } => Self::Dense(Dense {
                rows,
                columns,
                values,
            }),
        })
    }
}
