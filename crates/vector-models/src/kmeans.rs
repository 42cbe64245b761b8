//! K-means from inner products alone.
//!
//! A centre m is the mean of its members, so |x − m|² = x·x − 2·x·m + m·m needs only the inner
//! products of x with them. The first term is the same for every centre.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, check_values};

/// Runs from different starts, of which the tightest is kept.
const STARTS: usize = 8;
/// The most rounds of reassignment in a run.
const MAX_ROUNDS: usize = 300;
/// A squared distance below this share of the two squared lengths is rounding error.
const SAME_POINT: f64 = 1e-12;

/// Clusters of background rows, found by Lloyd's algorithm from k-means++ starts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KMeans {
    labels: Vec<usize>,
    centres: Vec<Centre>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
        if size == 0 || clusters == 0 {
            return Err(Error::Empty(if size == 0 {
                "background rows"
            } else {
                "clusters"
            }));
        }
        let gram: Vec<&[f64]> = gram.chunks(size).collect();
        let mut random = SplitMix(seed);
        let mut run = || Self::settle(&gram, start(&gram, clusters, &mut random));
        let mut best = run();
        for _ in 1..STARTS {
            let other = run();
            if other.explained() > best.explained() {
                best = other;
            }
        }
        Ok(best)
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
        self.labels
            .iter()
            .zip(products)
            .for_each(|(&label, product)| sums[label] += product);
        Ok(nearest(&self.centres, |cluster| sums[cluster]))
    }

    /// Lloyd's algorithm. `sums[c][i]` is the inner product of row i with the sum of cluster c;
    /// only rows that move change it.
    fn settle(gram: &[&[f64]], mut labels: Vec<usize>) -> Self {
        let clusters = labels.iter().max().map_or(0, |last| last + 1);
        let mut sums = vec![vec![0.0; gram.len()]; clusters];
        let add = |sum: &mut [f64], sign: f64, row: &[f64]| {
            sum.iter_mut()
                .zip(row)
                .for_each(|(sum, product)| *sum += sign * product);
        };
        labels
            .iter()
            .zip(gram)
            .for_each(|(&label, row)| add(&mut sums[label], 1.0, row));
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
    let mut totals = vec![(0, 0.0); sums.len()];
    for (row, &label) in labels.iter().enumerate() {
        totals[label] = (totals[label].0 + 1, totals[label].1 + sums[label][row]);
    }
    let centre = |(members, total): (usize, f64)| Centre {
        members,
        squared_norm: total / (members.max(1) as f64).powi(2),
    };
    totals.into_iter().map(centre).collect()
}

/// The first of the nearest centres, where `sum(c)` is a row's inner product with the sum of c.
fn nearest(centres: &[Centre], sum: impl Fn(usize) -> f64) -> usize {
    let occupied = centres
        .iter()
        .enumerate()
        .filter(|(_, centre)| centre.members > 0);
    occupied
        .map(|(c, centre)| {
            (
                c,
                centre.squared_norm - 2.0 * sum(c) / centre.members as f64,
            )
        })
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(cluster, _)| cluster)
}

/// K-means++: each seed row is drawn in proportion to its squared distance from the seeds so far.
/// Returns each row's nearest seed.
fn start(gram: &[&[f64]], clusters: usize, random: &mut SplitMix) -> Vec<usize> {
    let (mut labels, mut distances) = (vec![0; gram.len()], vec![f64::INFINITY; gram.len()]);
    let mut seed = (random.uniform() * gram.len() as f64) as usize;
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
        let mut left = random.uniform() * distances.iter().sum::<f64>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left < 0.0
        });
        let Some(row) = drawn else { break };
        seed = row;
    }
    labels
}

/// SplitMix64, written out so that a seed means the same in every release.
struct SplitMix(u64);

impl SplitMix {
    /// The next number in [0, 1).
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }
}
