//! Projections as the textbook gives them: dense rows and a full eigendecomposition.

use faer::{Mat, Side};
use feature_norm::Projection;

use crate::data::{Rows, dot};

/// `rows` after the steps, which are fitted on `background`.
pub fn transform(steps: &[Projection], background: &Rows, speakers: &[usize], rows: &Rows) -> Rows {
    let mut all = [background.clone(), rows.clone()].concat();
    for &step in steps {
        let map = fit(step, &all[..background.len()], speakers);
        all = all.iter().map(|row| map(row)).collect();
    }
    all.split_off(background.len())
}

type Map = Box<dyn Fn(&[f64]) -> Vec<f64>>;

fn fit(step: Projection, rows: &[Vec<f64>], speakers: &[usize]) -> Map {
    let centre = mean(rows.iter().collect());
    match step {
        Projection::Centre => Box::new(move |x| minus(x, &centre)),
        Projection::UnitLength => Box::new(|x| {
            let length = dot(x, x).sqrt().max(f64::MIN_POSITIVE);
            x.iter().map(|value| value / length).collect()
        }),
        Projection::Nap { directions } => {
            let axes = leading(covariance_axes(rows, speakers), directions);
            Box::new(move |x| {
                axes.iter().fold(x.to_vec(), |rest, axis| {
                    let along = dot(x, axis);
                    rest.iter()
                        .zip(axis)
                        .map(|(value, a)| value - along * a)
                        .collect()
                })
            })
        }
        Projection::Wccn { shrinkage } => {
            let axes = covariance_axes(rows, speakers);
            let ridge = shrinkage * axes.iter().map(|axis| axis.0).sum::<f64>() / axes.len() as f64;
            let deviation = move |variance: f64| ((1.0 - shrinkage) * variance + ridge).sqrt();
            Box::new(move |x| {
                axes.iter()
                    .map(|(v, axis)| dot(x, axis) / deviation(*v))
                    .collect()
            })
        }
        Projection::Pca { components } => {
            let axes = leading(covariance_axes(rows, &vec![0; rows.len()]), components);
            Box::new(move |x| {
                axes.iter()
                    .map(|axis| dot(&minus(x, &centre), axis))
                    .collect()
            })
        }
    }
}

fn leading(axes: Vec<(f64, Vec<f64>)>, count: usize) -> Rows {
    let floor = 1e-10 * axes[0].0;
    axes.into_iter()
        .take(count)
        .filter(|axis| axis.0 > floor)
        .map(|axis| axis.1)
        .collect()
}

/// The eigenvalues and eigenvectors of the pooled within-class covariance, largest first.
fn covariance_axes(rows: &[Vec<f64>], classes: &[usize]) -> Vec<(f64, Vec<f64>)> {
    let class_mean = |class| {
        mean(
            rows.iter()
                .zip(classes)
                .filter(|r| r.1 == class)
                .map(|r| r.0)
                .collect(),
        )
    };
    let means: std::collections::BTreeMap<_, _> = std::collections::BTreeSet::from_iter(classes)
        .into_iter()
        .map(|c| (c, class_mean(c)))
        .collect();
    let deviations: Rows = rows
        .iter()
        .zip(classes)
        .map(|(row, c)| minus(row, &means[c]))
        .collect();
    let (size, freedom) = (rows[0].len(), (rows.len() - means.len()) as f64);
    let columns: Rows = (0..size)
        .map(|j| deviations.iter().map(|row| row[j]).collect())
        .collect();
    let covariance = Mat::from_fn(size, size, |i, j| dot(&columns[i], &columns[j]) / freedom);
    let eigen = covariance.self_adjoint_eigen(Side::Lower).unwrap();
    (0..size)
        .rev()
        .map(|j| (eigen.S()[j], eigen.U().col(j).iter().copied().collect()))
        .collect()
}

pub fn mean(rows: Vec<&Vec<f64>>) -> Vec<f64> {
    let total = |j: usize| rows.iter().map(|row| row[j]).sum::<f64>();
    (0..rows[0].len())
        .map(|j| total(j) / rows.len() as f64)
        .collect()
}

pub fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
