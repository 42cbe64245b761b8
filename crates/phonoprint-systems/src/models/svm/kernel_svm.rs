//! The SVM over a kernel matrix: for other kernels, and for vectors held as sparse plus low rank.

use std::sync::Arc;

use acoustic_models::KMeans;
use feature_norm::{Matrix, Vectors};
use phonoprint_error::{Error, Result};
use svm_linear::{DualSolution, Gram, Params, TargetKernel};

use super::cost::{params, report_unconverged};
use super::kernel;
use super::kernel::{KernelRows, mean};
use crate::once::Once;
use crate::stored::{Cost, Kernel, KernelSvm, Spread, Vectoriser};
use crate::vectors::products::with_products;
use crate::{Evidence, System, TrialScores, Trials};

/// The kernel matrix of this many sides takes 2.4 GB while it is made.
const MAX_BACKGROUND: usize = 14_000;

/// The background against itself.
struct BackgroundKernel {
    rows: KernelRows,
    grand_mean: f64,
    params: Params,
}

impl KernelSvm {
    pub(super) fn fit(
        vectoriser: Arc<Vectoriser>,
        matrix: &Matrix,
        kernel: Kernel,
        cost: Cost,
    ) -> Result<Self> {
        if matrix.rows() > MAX_BACKGROUND {
            return Err(Error::system(format!(
                "an SVM with a kernel or with transforms takes at most {MAX_BACKGROUND} background \
                 sides, not {}; use fewer, or the plain linear SVM",
                matrix.rows()
            )));
        }
        let negatives = Arc::new(vectoriser.chain.apply(matrix)?);
        let gram = negatives.inner_products(&negatives)?.into_vec();
        let squared_length = mean(negatives.squared_norms());
        let spread = Spread {
            squared_length,
            squared_distance: squared_length - mean(&gram),
        };
        params(cost, spread.squared_distance)?;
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
            background_kernel: Once::default(),
        };
        svm.background_kernel
            .get((), || BackgroundKernel::new(&svm, gram))?;
        Ok(svm)
    }

    fn background(&self) -> Result<Arc<BackgroundKernel>> {
        let gram = || self.negatives.inner_products(&self.negatives);
        self.background_kernel
            .get((), || BackgroundKernel::new(self, gram()?.into_vec()))
    }

    /// Trains each model, and hands `finish` its solution and its scores.
    fn train<T: Send>(
        &self,
        vectors: &Vectors,
        trials: &Trials,
        finish: impl Fn(DualSolution, Vec<f64>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let background = self.background()?;
        let width = self.negatives.rows();
        let products = vectors.inner_products(&self.negatives)?.into_vec();
        let rows = KernelRows::new(self, vectors, products, Some(&background.rows))?;
        let gram = Gram::new(&background.rows.values, width)?;
        let row = |side: usize| &rows.values[side * width..][..width];
        let centred = |product: f64, x: usize, y: usize| {
            let value = kernel::value(self, product, rows.points[x], rows.points[y]);
            value - (rows.means[x] + rows.means[y]) + background.grand_mean
        };
        with_products(vectors, &trials.models, |model, products| {
            let positives = &model.enrolment;
            let size = positives.len();
            let among_positives: Vec<f32> = (products.among_enrolment.iter().enumerate())
                .map(|(at, &product)| {
                    centred(product, positives[at / size], positives[at % size]) as f32
                })
                .collect();
            let positive_rows = positives.iter().map(|&side| row(side));
            let solution = TargetKernel::new(&gram, positive_rows, &among_positives)?
                .solve(&background.params)?;
            if !solution.convergence.converged {
                report_unconverged(trials, model)?;
            }
            let mut scores = Vec::with_capacity(model.tests.len());
            for (&test, products) in model.tests.iter().zip(products.with_tests.chunks(size)) {
                // The examples are the negatives, and then the positives.
                scores.push(solution.score(|example| match example.checked_sub(width) {
                    Some(positive) => centred(products[positive], test, positives[positive]),
                    None => row(test)[example].into(),
                }));
            }
            Ok(finish(solution, scores))
        })
    }
}

impl BackgroundKernel {
    fn new(svm: &KernelSvm, gram: Vec<f64>) -> Result<Self> {
        let rows = KernelRows::new(svm, &svm.negatives, gram, None)?;
        let diagonal = rows.values.iter().step_by(rows.means.len() + 1);
        let diagonal: Vec<f64> = diagonal.map(|&value| value.into()).collect();
        Ok(Self {
            grand_mean: mean(&rows.means),
            params: params(svm.cost, mean(&diagonal))?,
            rows,
        })
    }
}

impl System for KernelSvm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let vectors = self.vectoriser.vectors(&trials.sides)?;
        self.train(&vectors, trials, |_, scores| scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let Kernel::Linear = self.kernel else {
            return self.explain_as_whole(trial, "Kernel SVM", self.vectoriser.stream());
        };
        let (vectoriser, model) = (&self.vectoriser, &trial.models[0]);
        let matrix = vectoriser.matrix(&trial.sides)?;
        let vectors = vectoriser.chain.apply(&matrix)?;
        let mut trained = self.train(&vectors, trial, |solution, scores| (solution, scores[0]))?;
        let (solution, score) = trained.remove(0);
        let mut examples = Vectors::clone(&self.negatives);
        examples.append(&vectors.select(&model.enrolment)?)?;
        let weights: Vec<_> = solution
            .support
            .into_iter()
            .zip(solution.coefficients)
            .collect();
        let split = vectoriser
            .chain
            .explain(&examples, &weights, &matrix, model.tests[0])?;
        vectoriser.evidence(trial, &split.contributions, &split.slopes, score)
    }
}
