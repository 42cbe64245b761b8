//! Element-wise scalings.

mod background;
mod band;
mod dense_band;
mod fitted;
mod log;
mod rank;
mod search;
mod settings;
mod sort;
mod weights;

use serde::{Deserialize, Serialize};

use self::background::Background;
use self::fitted::Fitted;
pub use self::settings::{Growth, ScalingSettings};
use crate::convert::{MatrixMut, ToMatrix};
use crate::error::Result;
use crate::matrix;

/// An element-wise scaling fitted on a background.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    columns: usize,
    map: Fitted,
}

impl Scaling {
    /// Fits a scaling on the rows of `background`.
    ///
    /// `frequencies` gives f, each column's frequency in the pooled background. Without it, the
    /// column means stand in.
    ///
    /// # Errors
    /// A setting out of range, an empty background, a value that is not finite, or negative
    /// values for a scaling that uses f.
    pub fn fit(
        settings: &ScalingSettings,
        background: impl ToMatrix,
        frequencies: Option<&[f64]>,
    ) -> Result<Self> {
        // An empty background, or a value that is not finite, is left for the copy below to report.
        if *settings == ScalingSettings::Rank
            && let Some(rows) = background.as_dense_rows()
            && let Some(columns) = rows.first().map(|row| row.len())
            && rows.iter().all(|row| matrix::is_finite(row))
        {
            let map = Fitted::Rank(rank::fit_dense(&rows, columns));
            return Ok(Self { columns, map });
        }
        let background = background.to_matrix()?;
        let map = Fitted::new(*settings, &Background::new(&background, frequencies)?)?;
        Ok(Self {
            columns: background.cols(),
            map,
        })
    }

    /// Scales `matrix` in place. Results have the precision of `f32`, and saturate at its range.
    ///
    /// Zeros stay zeros, except under [`ScalingSettings::Rank`] in columns where the background
    /// has negative values.
    ///
    /// # Errors
    /// Another width than the background's, or a value that is not finite. The matrix is then
    /// unchanged.
    pub fn apply(&self, matrix: &mut impl MatrixMut) -> Result<()> {
        // A value that is not finite is left for the copy below to report.
        if let Fitted::Rank(ranks) = &self.map
            && let Some(values) = matrix.dense_rows(self.columns)
            && matrix::is_finite(values)
        {
            ranks.apply_to_dense(values);
            return Ok(());
        }
        matrix.change(|matrix| {
            matrix::check(matrix, self.columns)?;
            self.map.apply(matrix);
            Ok(())
        })
    }

    /// Whether it leaves every value as it is.
    pub fn is_none(&self) -> bool {
        self.map == Fitted::None {}
    }

    /// The number of columns of the background.
    pub fn columns(&self) -> usize {
        self.columns
    }
}
