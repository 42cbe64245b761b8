//! Estimating the two covariances of PLDA, and the basis in which both are diagonal.

use std::collections::BTreeMap;

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::matmul;
use faer::prelude::default;
use faer::{Accum, Mat, MatRef, Par};

use crate::error::{Error, Result};

/// Within-speaker scatter below this share of the rows' squared lengths is rounding error.
const NOISE: f64 = 1e-24;
/// A covariance is singular when its smallest eigenvalue is below this share of their mean.
const SINGULAR: f64 = 1e-12;

/// Estimates by the method of moments.
pub(crate) struct Moments {
    /// The mean of the speakers' means.
    pub mean: Vec<f64>,
    /// The scatter of rows about their speaker's mean, over (rows − speakers).
    within: Mat<f64>,
    /// The covariance of the speakers' means, less the part that `within` explains.
    between: Mat<f64>,
}

/// Axes along which the within-speaker covariance is the identity and the other is diagonal.
pub(crate) struct Basis {
    pub axes: Vec<Vec<f64>>,
    /// The between-speaker variance along each axis. An estimate may be negative.
    pub variances: Vec<f64>,
}

impl Moments {
    /// The rows have one length, and a label each.
    pub fn estimate(rows: &[&[f64]], speakers: &[usize]) -> Result<Self> {
        let size = rows[0].len();
        let mut members = BTreeMap::<usize, Vec<&[f64]>>::new();
        for (&row, &speaker) in rows.iter().zip(speakers) {
            members.entry(speaker).or_default().push(row);
        }
        let count = members.len();
        if count < 2 {
            return Err(Error::OneSpeaker);
        }
        let means: BTreeMap<usize, Vec<f64>> = members
            .iter()
            .map(|(&speaker, rows)| (speaker, mean(rows)))
            .collect();
        let centres: Vec<&[f64]> = means.values().map(Vec::as_slice).collect();
        let mean = mean(&centres);

        let deviations = Mat::from_fn(size, rows.len(), |j, i| rows[i][j] - means[&speakers[i]][j]);
        let total: f64 = rows.iter().copied().flatten().map(|x| x * x).sum();
        if deviations.squared_norm_l2() <= NOISE * total {
            return Err(Error::NoWithinSpeakerVariation);
        }
        let scatter = product(deviations.as_ref(), deviations.transpose());
        let within = scatter / (rows.len() - count) as f64;

        // The mean of n rows varies by B + W/n.
        let share = members
            .values()
            .map(|rows| (rows.len() as f64).recip())
            .sum::<f64>()
            / count as f64;
        let spread = Mat::from_fn(size, count, |j, i| centres[i][j] - mean[j]);
        let scatter = product(spread.as_ref(), spread.transpose());
        let between = scatter / (count - 1) as f64 - share * &within;
        Ok(Self {
            mean,
            within,
            between,
        })
    }

    /// Moves the within-speaker covariance towards a multiple of the identity, then finds the basis.
    pub fn diagonalise(&self, shrinkage: f64) -> Result<Basis> {
        let size = self.mean.len();
        let (variances, axes) = eigenpairs(self.within.as_ref())?;
        let average = variances.iter().sum::<f64>() / size as f64;
        let shrunk: Vec<f64> = variances
            .iter()
            .map(|value| (1.0 - shrinkage) * value + shrinkage * average)
            .collect();
        if shrunk.iter().any(|&value| value <= SINGULAR * average) {
            return Err(Error::Singular);
        }
        let whiten = Mat::from_fn(size, size, |i, j| axes[(i, j)] / shrunk[j].sqrt());
        let half = product(self.between.as_ref(), whiten.as_ref());
        let (between, rotation) = eigenpairs(product(whiten.transpose(), half.as_ref()).as_ref())?;
        let axes = product(whiten.as_ref(), rotation.as_ref());
        Ok(Basis {
            axes: (0..size).map(|j| axes.col_as_slice(j).to_vec()).collect(),
            variances: between,
        })
    }
}

/// The mean of one or more rows.
pub(crate) fn mean(rows: &[&[f64]]) -> Vec<f64> {
    let column = |j| rows.iter().map(|row: &&[f64]| row[j]).sum::<f64>() / rows.len() as f64;
    (0..rows[0].len()).map(|j: usize| column(j)).collect()
}

// Both of these run on one thread, whatever faer's global setting, so that results repeat.

fn product(a: MatRef<f64>, b: MatRef<f64>) -> Mat<f64> {
    let mut out = Mat::zeros(a.nrows(), b.ncols());
    matmul(out.as_mut(), Accum::Replace, a, b, 1.0, Par::Seq);
    out
}

/// The eigenvalues of a symmetric matrix, and an eigenvector a column.
fn eigenpairs(symmetric: MatRef<f64>) -> Result<(Vec<f64>, Mat<f64>)> {
    let n = symmetric.nrows();
    let need = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, Par::Seq, default());
    let (mut diagonal, mut axes) = (Diag::<f64>::zeros(n), Mat::zeros(n, n));
    self_adjoint_evd(
        symmetric,
        diagonal.as_mut(),
        Some(axes.as_mut()),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(need)),
        default(),
    )
    .map_err(|_| Error::Singular)?;
    Ok(((0..n).map(|index| diagonal[index]).collect(), axes))
}
