//! K-means from inner products alone.
//!
//! A centre m is the mean of its members, so |x − m|² = x·x − 2·x·m + m·m needs only the inner
//! products of x with them. The first term is the same for every centre.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_values};
use crate::random::uniform;

/// Runs from different starts, of which the tightest is kept.
const STARTS: usize = 8;
/// The most rounds of reassignment in a run.
const MAX_ROUNDS: usize = 300;
/// A squared distance below this share of the two squared lengths is rounding error.
const SAME_POINT: f64 = 1e-12;

/// Clusters of background rows, found by Lloyd's algorithm from k-means++ starts.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KMeans {
    labels: Vec<usize>,
    centres: Vec<Centre>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Centre {
    members: usize,
    squared_norm: f64,
}

impl KMeans {
    /// Finds up to `clusters` clusters among n rows, given their symmetric n × n matrix of inner
    /// products. No cluster is empty, so there are fewer when the rows cannot fill that many. The
    /// same input and `seed` give the same result.
    ///
    /// # Errors
    /// No clusters, an empty or non-square matrix, or an unusable value.
    pub fn fit(gram: &[f64], clusters: usize, seed: u64) -> Result<Self> {
        let size = gram.len().isqrt();
        check_values("inner products", gram, size * size)?;
        if size == 0 {
            return Err(Error::Empty("background rows"));
        }
        if clusters == 0 {
            return Err(Error::Empty("clusters"));
        }
        let gram: Vec<&[f64]> = gram.chunks(size).collect();
        let mut random = uniform(seed);
        let runs = (0..STARTS).map(|_| Self::settle(&gram, start(&gram, clusters, &mut random)));
        // Of equally tight runs, the first is kept.
        let tightest = runs.min_by(|a, b| b.explained().total_cmp(&a.explained()));
        Ok(tightest.expect("there is at least one start"))
    }

    /// The number of clusters found.
    pub fn clusters(&self) -> usize {
        self.centres.len()
    }

    /// Each background row's cluster, numbered from 0 in order of first appearance.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The cluster nearest to a row, given its inner product with each background row.
    ///
    /// # Errors
    /// A wrong number of products, or an unusable value.
    pub fn assign(&self, products: &[f64]) -> Result<usize> {
        check_values("inner products", products, self.labels.len())?;
        let mut sums = vec![0.0; self.centres.len()];
        for (&label, product) in self.labels.iter().zip(products) {
            sums[label] += product;
        }
        Ok(nearest(&self.centres, |cluster| sums[cluster]))
    }

    /// Lloyd's algorithm. `sums[c][i]` is the inner product of row i with the sum of cluster c;
    /// only rows that move change it.
    fn settle(gram: &[&[f64]], mut labels: Vec<usize>) -> Self {
        let clusters = labels.iter().max().map_or(0, |last| last + 1);
        let mut sums = vec![vec![0.0; gram.len()]; clusters];
        let add = |sum: &mut [f64], sign: f64, row: &[f64]| {
            for (sum, product) in sum.iter_mut().zip(row) {
                *sum += sign * product;
            }
        };
        for (&label, row) in labels.iter().zip(gram) {
            add(&mut sums[label], 1.0, row);
        }
        for _ in 0..MAX_ROUNDS {
            let centres = centres(&labels, &sums);
            let next: Vec<usize> = (0..gram.len())
                .map(|row| nearest(&centres, |cluster| sums[cluster][row]))
                .collect();
            if next == labels {
                break;
            }
            for ((&from, &to), row) in labels.iter().zip(&next).zip(gram) {
                if from != to {
                    add(&mut sums[from], -1.0, row);
                    add(&mut sums[to], 1.0, row);
                }
            }
            labels = next;
        }

        let (found, mut kept) = (centres(&labels, &sums), Vec::new());
        let mut numbers = vec![None; clusters];
        for label in &mut labels {
            *label = *numbers[*label].get_or_insert_with(|| {
                kept.push(found[*label]);
                kept.len() - 1
            });
        }
        Self {
            labels,
            centres: kept,
        }
    }

    /// Σ x·x less the squared distances from rows to their centres. Larger is tighter.
    fn explained(&self) -> f64 {
        self.centres
            .iter()
            .map(|centre| centre.members as f64 * centre.squared_norm)
            .sum()
    }
}

fn centres(labels: &[usize], sums: &[Vec<f64>]) -> Vec<Centre> {
    let mut centres = vec![Centre::default(); sums.len()];
    for (row, &label) in labels.iter().enumerate() {
        centres[label].members += 1;
        centres[label].squared_norm += sums[label][row];
    }
    for centre in &mut centres {
        centre.squared_norm /= (centre.members.max(1) as f64).powi(2);
    }
    centres
}

/// The first of the nearest centres, where `sum(c)` is a row's inner product with the sum of c.
fn nearest(centres: &[Centre], sum: impl Fn(usize) -> f64) -> usize {
    let (mut nearest, mut least) = (0, f64::INFINITY);
    for (cluster, centre) in centres.iter().enumerate() {
        let distance = centre.squared_norm - 2.0 * sum(cluster) / centre.members as f64;
        if centre.members > 0 && distance.total_cmp(&least).is_lt() {
            (nearest, least) = (cluster, distance);
        }
    }
    nearest
}

/// K-means++: each seed row is drawn in proportion to its squared distance from the seeds so far.
/// Returns each row's nearest seed.
fn start(gram: &[&[f64]], clusters: usize, random: &mut impl FnMut() -> f64) -> Vec<usize> {
    let (mut labels, mut distances) = (vec![0; gram.len()], vec![f64::INFINITY; gram.len()]);
    let mut seed = (random() * gram.len() as f64) as usize;
    for cluster in 0..clusters {
        for (row, (label, least)) in labels.iter_mut().zip(&mut distances).enumerate() {
            let lengths = gram[row][row] + gram[seed][seed];
            let distance = lengths - 2.0 * gram[seed][row];
            let distance = if distance > SAME_POINT * lengths.abs() {
                distance
            } else {
                0.0
            };
            if distance < *least {
                (*label, *least) = (cluster, distance);
            }
        }
        let mut left = random() * distances.iter().sum::<f64>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left < 0.0
        });
        let Some(row) = drawn else { break };
        seed = row;
    }
    labels
}
