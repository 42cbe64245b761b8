//! Vectors that were made elsewhere, such as another system's embeddings.

use std::collections::BTreeMap;

use ngram_counts::Row;
use phonoprint_keys::{Result as KeyResult, Section};
use serde::{Deserialize, Serialize};
use toml::{Table, toml};

use super::kind::{About, Background, Encoder, Kind, Material};
use crate::reading::segment::Body;
use crate::{Error, Result, SourceSpec, SparseVector, StreamSpec};

/// The length of the background's vectors. Sparse files fix none, so columns past the background's last
/// are dropped.
#[derive(Serialize, Deserialize)]
pub struct OutsideColumns {
    columns: usize,
    is_fixed: bool,
}

impl Encoder for SparseVector {
    type Options = ();

    const ABOUT: About = About::NO_AMOUNT;

    /// A side with several vectors gets their mean.
    fn encode(&Material { segments, .. }: &Material, (): &()) -> Result<Option<Self>> {
        let mut mean: BTreeMap<u32, f64> = BTreeMap::new();
        let mut dimensions = None;
        for segment in segments {
            let Body::Vector(vector) = &segment.body else {
                continue;
            };
            if segments.len() == 1 {
                return Ok(Some(Self::clone(vector)));
            }
            if let (Some(earlier), Some(own)) = (dimensions, vector.dimensions)
                && earlier != own
            {
                let problem = format!(
                    "has {own} dimensions where the side's other vectors have {earlier}; make them alike"
                );
                return Err(Error::bad_file(&segment.origin.path, problem));
            }
            dimensions = dimensions.or(vector.dimensions);
            for (&column, &value) in vector.columns.iter().zip(&vector.values) {
                *mean.entry(column).or_default() += f64::from(value) / segments.len() as f64;
            }
        }
        Ok(Some(Self {
            dimensions,
            columns: mean.keys().copied().collect(),
            values: mean.values().map(|&value| value as f32).collect(),
        }))
    }

    fn speech(&self) -> f64 {
        1.0
    }

    fn bytes(&self) -> usize {
        self.values.len() * size_of::<(u32, f32)>()
    }
}

impl Kind for OutsideColumns {
    type Encoder = SparseVector;
    type Settings = ();
    type StreamKeys = ();
    type SystemKeys = ();

    const NAME: &str = "Outside vectors";
    const FEATURES: Option<&str> = None;

    fn is_given_by(stream: &StreamSpec) -> bool {
        matches!(stream.source, SourceSpec::Vectors)
    }

    /// An embedding is trained for its cosine. Scaling it by variance or a cohort of few speakers undoes that.
    fn recipe(_: &StreamSpec) -> Table {
        toml! {
            scaling = "none"
            ridge = 0.1
            norm = "none"
        }
    }

    fn read_system(_: &mut Section, _: &StreamSpec) -> KeyResult<()> {
        Ok(())
    }

    fn fit((): &(), background: &Background<SparseVector>) -> Result<Self> {
        let (mut columns, mut is_fixed) = (1, true);
        for vector in background.iter() {
            let vector = vector?;
            let used = vector.columns.last().map_or(0, |&last| last as usize + 1);
            columns = columns.max(vector.dimensions.unwrap_or(used));
            is_fixed &= vector.dimensions.is_some();
        }
        Ok(Self { columns, is_fixed })
    }

    fn columns(&self) -> usize {
        self.columns
    }

    fn row(&self, vector: &SparseVector) -> Result<Row> {
        let width = self.columns;
        if let Some(own) = vector
            .dimensions
            .filter(|&own| self.is_fixed && own != width)
        {
            return Err(Error::system(format!(
                "it has {own} dimensions where others have {width}; make them alike"
            )));
        }
        let kept = vector
            .columns
            .partition_point(|&column| (column as usize) < width);
        Ok(Row::new(
            width,
            vector.columns[..kept].into(),
            vector.values[..kept].into(),
        ))
    }
}
