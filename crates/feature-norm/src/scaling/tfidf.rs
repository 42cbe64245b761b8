//! TF-IDF, p·ln(background rows / rows that hold the column).

use super::Background;
use super::weight::Weights;
use crate::error::Result;
use crate::matrix::column_counts;

pub(super) fn fit(background: &Background) -> Result<Weights> {
    let rows = background.matrix.rows() as f64;
    let weight = |holders| {
        if holders == 0 {
            0.0
        } else {
            (rows / holders as f64).ln()
        }
    };
    Ok(column_counts(background.matrix)
        .into_iter()
        .map(weight)
        .collect())
}
