//! The SVM over a kernel matrix: for other kernels, and for vectors held as sparse plus low rank.
//!
//! Kernel values are centred on the background in `f64` before the solver takes them as `f32`. That
//! changes no score, and keeps the digits that a large common part would take.

use std::sync::OnceLock;

use feature_norm::{Matrix, Vectors};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use svm_linear::{DualSolution, Gram, Params, TargetKernel};
use vector_models::KMeans;

use super::kernel::{Kernel, Point, Spread};
use super::{Cost, warn_unconverged};
use crate::vectors::{Products, Vectoriser, with_products};
use crate::{Error, Evidence, Model, Result, Scores, System, Trials};

/// The kernel matrix of this many sides takes 2.4 GB while it is made.
const MAX_BACKGROUND: usize = 14_000;

#[derive(Serialize, Deserialize)]
pub(super) struct KernelSvm {
    vectoriser: Vectoriser,
    negatives: Vectors,
    kernel: Kernel,
    spread: Spread,
    clusters: Option<KMeans>,
    cost: Cost,
    #[serde(skip)]
    shared: OnceLock<Shared>,
}

/// Some vectors' kernel values with the background.
struct Rows {
    points: Vec<Point>,
    /// Each vector's mean kernel value with the background.
    means: Vec<f64>,
    /// Centred, a vector's values together.
    values: Vec<f32>,
}

/// The background against itself.
struct Shared {
    rows: Rows,
    grand_mean: f64,
    params: Params,
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl KernelSvm {
    pub fn fit(
        vectoriser: Vectoriser,
        matrix: &Matrix,
        kernel: Kernel,
        cost: Cost,
    ) -> Result<Self> {
        if matrix.rows() > MAX_BACKGROUND {
            return Err(Error::Background(format!(
                "an SVM with a kernel or with transforms takes at most {MAX_BACKGROUND} background sides, not {}; \
                 use fewer, or the plain linear SVM",
                matrix.rows()
            )));
        }
        let negatives = vectoriser.chain.apply(matrix)?;
        let gram = negatives.inner_products(&negatives)?;
        let squared_length = mean(negatives.squared_norms());
        let spread = Spread {
            squared_length,
            squared_distance: squared_length - mean(&gram),
        };
        cost.params(spread.squared_distance)?;
        let clusters = match kernel {
            Kernel::Clustered { clusters, .. } => Some(KMeans::fit(&gram, clusters, 0)?),
            _ => None,
        };
        let svm = Self {
            vectoriser,
            negatives,
            kernel,
            spread,
            clusters,
            cost,
            shared: OnceLock::new(),
        };
        svm.share(gram)?;
        Ok(svm)
    }

    fn shared(&self) -> Result<&Shared> {
        self.shared.get().map_or_else(
            || self.share(self.negatives.inner_products(&self.negatives)?),
            Ok,
        )
    }

    fn share(&self, gram: Vec<f64>) -> Result<&Shared> {
        let rows = self.rows(&self.negatives, gram, None)?;
        let size = rows.means.len();
        let diagonal: Vec<f64> = rows
            .values
            .iter()
            .step_by(size + 1)
            .map(|&value| value.into())
            .collect();
        let shared = Shared {
            grand_mean: mean(&rows.means),
            params: self.cost.params(mean(&diagonal))?,
            rows,
        };
        Ok(self.shared.get_or_init(|| shared))
    }

    /// From inner products with the `background`, which is `vectors` itself if not given.
    fn rows(
        &self,
        vectors: &Vectors,
        mut products: Vec<f64>,
        background: Option<&Rows>,
    ) -> Result<Rows> {
        let width = self.negatives.rows();
        let point = |(products, &squared_length): (&[f64], &f64)| {
            let cluster = self
                .clusters
                .as_ref()
                .map_or(Ok(0), |clusters| clusters.assign(products))?;
            Ok(Point {
                squared_length,
                cluster,
            })
        };
        let points: Vec<Point> = products
            .par_chunks(width)
            .zip(vectors.squared_norms())
            .map(point)
            .collect::<Result<_>>()?;
        let columns = background.map_or(&points, |rows| &rows.points);
        let to_kernel = |(row, &x): (&mut [f64], &Point)| {
            row.iter_mut()
                .zip(columns)
                .for_each(|(value, &y)| *value = self.kernel.value(*value, x, y, self.spread));
            mean(row)
        };
        let means: Vec<f64> = products
            .par_chunks_mut(width)
            .zip(&points)
            .map(to_kernel)
            .collect();
        let column_means = background.map_or(&means, |rows| &rows.means);
        let grand_mean = mean(column_means);
        let centre = |(index, value): (usize, &f64)| {
            (value - (means[index / width] + column_means[index % width]) + grand_mean) as f32
        };
        Ok(Rows {
            values: products.par_iter().enumerate().map(centre).collect(),
            points,
            means,
        })
    }

    /// Trains each model and hands `finish` its solution and scores.
    fn train<T: Send>(
        &self,
        vectors: &Vectors,
        trials: &Trials,
        finish: impl Fn(DualSolution, Vec<f64>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let shared = self.shared()?;
        let width = self.negatives.rows();
        let rows = self.rows(
            vectors,
            vectors.inner_products(&self.negatives)?,
            Some(&shared.rows),
        )?;
        let gram = Gram::new(&shared.rows.values, width)?;
        let row = |side: usize| &rows.values[side * width..][..width];
        let between = |product: f64, x: usize, y: usize| {
            self.kernel
                .value(product, rows.points[x], rows.points[y], self.spread)
                - (rows.means[x] + rows.means[y])
                + shared.grand_mean
        };
        with_products(vectors, trials, |model: &Model, products: Products| {
            let positives = &model.enrolment;
            let size = positives.len();
            let own: Vec<f32> = (0..size * size)
                .map(|at| {
                    between(products.own[at], positives[at / size], positives[at % size]) as f32
                })
                .collect();
            let solution = TargetKernel::new(&gram, positives.iter().map(|&side| row(side)), &own)?
                .solve(&shared.params)?;
            if !solution.convergence.converged {
                warn_unconverged(&model.name);
            }
            let score = |(&test, products): (&usize, &[f64])| {
                solution.score(|example| match example.checked_sub(width) {
                    Some(positive) => between(products[positive], test, positives[positive]),
                    None => row(test)[example].into(),
                })
            };
            let scores = model
                .tests
                .iter()
                .zip(products.tests.chunks(size))
                .map(score)
                .collect();
            Ok(finish(solution, scores))
        })
    }
}

#[typetag::serde(name = "kernel-svm")]
impl System for KernelSvm {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let vectors = self
            .vectoriser
            .chain
            .apply(&self.vectoriser.matrix(&trials.sides)?)?;
        self.train(&vectors, trials, |_, scores| scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let Kernel::Linear = self.kernel else {
            return Err(Error::Opaque("an SVM with this kernel"));
        };
        let (matrix, model) = (self.vectoriser.matrix(&trial.sides)?, &trial.models[0]);
        let vectors = self.vectoriser.chain.apply(&matrix)?;
        let (solution, scores) = self
            .train(&vectors, trial, |solution, scores| (solution, scores))?
            .remove(0);
        let mut examples = self.negatives.clone();
        examples.append(&vectors.select(&model.enrolment)?)?;
        let weights: Vec<(usize, f64)> = solution
            .support
            .into_iter()
            .zip(solution.coefficients)
            .collect();
        let split = self
            .vectoriser
            .chain
            .explain(&examples, &weights, &matrix, model.tests[0])?;
        self.vectoriser
            .evidence(trial, &split.contributions, scores[0])
    }
}
