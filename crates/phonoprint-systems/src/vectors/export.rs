//! Vectors for other tools.

use std::sync::Arc;

use feature_norm::{Matrix, Vectors};
use ngram_counts::Vocabulary;
use phonoprint_config::VectorSpec;
use phonoprint_error::Result;
use phonoprint_extract::Side;

use super::vectoriser;
use crate::Context;
use crate::stored::Vectoriser;

/// Some sides' vectors, as a model would get them.
pub struct ExportedVectors {
    vectoriser: Arc<Vectoriser>,
    matrix: Matrix,
    transformed: Option<Vectors>,
}

impl ExportedVectors {
    /// The vectors of `sides`, after fitting on `background`.
    pub fn new(
        spec: &VectorSpec,
        background: &[Side],
        sides: &[Side],
        context: &Context,
    ) -> Result<Self> {
        let vectoriser = vectoriser::fit(spec, background, context)?;
        let matrix = vectoriser.matrix(sides)?;
        let transformed = (!spec.transforms.is_empty()).then(|| vectoriser.chain.apply(&matrix));
        Ok(Self {
            transformed: transformed.transpose()?,
            vectoriser,
            matrix,
        })
    }

    /// The length of a vector.
    pub fn dimensions(&self) -> usize {
        self.vectoriser.chain.dimensions()
    }

    /// One side's vector in full.
    pub fn row(&self, index: usize) -> Result<Vec<f32>> {
        let Some(vectors) = &self.transformed else {
            let row = self.matrix.outer_view(index);
            return Ok(row.map(|row| row.to_dense().to_vec()).unwrap_or_default());
        };
        let row = self.vectoriser.chain.dense_row(vectors, index)?;
        Ok(row.into_iter().map(|value| value as f32).collect())
    }

    /// The stream and n-gram of each dimension, unless transforms have mixed the dimensions.
    pub fn names(&self) -> Vec<[String; 2]> {
        let mut names = Vec::new();
        let unmixed = self
            .vectoriser
            .parts
            .iter()
            .filter(|_| self.transformed.is_none());
        for source in unmixed.map(|part| &part.source) {
            let vocabulary = source.fitted.get::<Vocabulary>().ok();
            for column in 0..source.fitted.columns() {
                let ngram = vocabulary
                    .as_ref()
                    .map(|known| known.ngram(column).to_string());
                names.push([source.view.stream.clone(), ngram.unwrap_or_default()]);
            }
        }
        names
    }
}
