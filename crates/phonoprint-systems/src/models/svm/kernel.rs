//! Kernel values from inner products, centred on the background.
//!
//! Values are centred in `f64` before the solver takes them as `f32`. That changes no score, and
//! keeps the digits that a large common part would take.

use feature_norm::Vectors;
use phonoprint_error::Result;
use rayon::prelude::*;

use crate::stored::{Kernel, KernelSvm};

/// What a kernel needs to know of one vector.
#[derive(Clone, Copy)]
pub(super) struct Point {
    squared_length: f64,
    cluster: usize,
}

/// Some vectors' kernel values with the background.
pub(super) struct KernelRows {
    pub points: Vec<Point>,
    /// Each vector's mean kernel value with the background.
    pub means: Vec<f64>,
    /// The centred values, a vector's together.
    pub values: Vec<f32>,
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The kernel value of two vectors whose inner product is `product`.
pub(super) fn value(svm: &KernelSvm, product: f64, x: Point, y: Point) -> f64 {
    match svm.kernel {
        Kernel::Linear => product,
        Kernel::Polynomial { degree } => (1.0 + product / svm.spread.squared_length).powi(degree),
        Kernel::Rbf { gamma } => {
            let squared_distance = (x.squared_length + y.squared_length - 2.0 * product).max(0.0);
            (-gamma * squared_distance / svm.spread.squared_distance).exp()
        }
        Kernel::Clustered { lambda, .. } => {
            (1.0 / lambda + f64::from(x.cluster == y.cluster)) * product
        }
    }
}

impl KernelRows {
    /// From the inner `products` of `vectors` with the background. `background` holds that one's
    /// own rows, unless `vectors` is the background itself.
    pub fn new(
        svm: &KernelSvm,
        vectors: &Vectors,
        mut products: Vec<f64>,
        background: Option<&Self>,
    ) -> Result<Self> {
        let width = svm.negatives.rows();
        let point = |(products, &squared_length): (&[f64], &f64)| {
            let cluster = match &svm.clusters {
                Some(clusters) => clusters.assign(products)?,
                None => 0,
            };
            Ok(Point {
                squared_length,
                cluster,
            })
        };
        let by_vector = products.par_chunks(width).zip(vectors.squared_norms());
        let points: Vec<Point> = by_vector.map(point).collect::<Result<_>>()?;

        let columns = background.map_or(&points, |rows| &rows.points);
        let to_kernel = |(row, &x): (&mut [f64], &Point)| {
            for (cell, &y) in row.iter_mut().zip(columns) {
                *cell = value(svm, *cell, x, y);
            }
            mean(row)
        };
        let means: Vec<f64> = products
            .par_chunks_mut(width)
            .zip(&points)
            .map(to_kernel)
            .collect();

        let column_means = background.map_or(&means, |rows| &rows.means);
        let grand_mean = mean(column_means);
        let centre = |(index, cell): (usize, &f64)| {
            (cell - (means[index / width] + column_means[index % width]) + grand_mean) as f32
        };
        let values = products.par_iter().enumerate().map(centre).collect();
        Ok(Self {
            points,
            means,
            values,
        })
    }
}
