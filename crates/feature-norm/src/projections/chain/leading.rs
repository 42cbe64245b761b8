//! The frame of a background's leading directions, by randomised subspace iteration (Halko,
//! Martinsson and Tropp 2011).
//!
//! The rows' deviations are E = P·F·(X − 1·μᵀ). μ is the mean and F holds the factors that give unit
//! length, where the chain starts with such steps. P subtracts each speaker's mean, or for PCA
//! that of all rows. E is dense, so it is only ever applied: as products with X, and then μ, F and P.

use rayon::prelude::*;

use super::Projection;
use super::frame::Frame;
use crate::column_sums::{column_means, means_of_terms};
use crate::error::Result;
use crate::matrix::{self, Matrix, rows_by_speaker};
use crate::projections::linalg::{
    Bands, Dense, Lower, MaskedRows, Noise, add_scaled, dot, norm, pivoted_cholesky, product,
    remove_span, scale,
};

/// The directions lie in this many columns, or in as many as give them [`MOST_VALUES`] together:
/// those that vary most.
const LEAST_COLUMNS: usize = 8192;
const MOST_VALUES: usize = 1 << 21;
/// How often the directions are multiplied by EᵀE. WCCN weakens directions by degrees, so it needs
/// them less exactly than the steps that remove or keep a number of them.
const WCCN_ROUNDS: usize = 1;
const EXACT_ROUNDS: usize = 4;
/// A direction is left out when less than this share of its squared length is new.
const DEPENDENT: f64 = 1e-9;

/// The frame for `projections`, of about `rank` directions for each kind of scatter that they use.
pub(super) fn frame(
    projections: &[Projection],
    background: &Matrix,
    speakers: &[usize],
    rank: usize,
) -> Result<Frame> {
    let (mut within, mut total, mut rounds) = (0, 0, WCCN_ROUNDS);
    for projection in projections {
        match *projection {
            Projection::Centre | Projection::UnitLength => {}
            Projection::Wccn { .. } => within = within.max(rank),
            Projection::Nap { directions } => {
                within = within.max(rank).max(directions.saturating_mul(2));
                rounds = EXACT_ROUNDS;
            }
            Projection::Pca { components } => {
                total = total.max(rank).max(components.saturating_mul(2));
                rounds = EXACT_ROUNDS;
            }
        }
    }
    let moments = means_of_terms(background, |_, x| [x, x * x]);
    let mean = Vec::from_iter(moments.iter().map(|&[mean, _]| mean));
    let most_columns = LEAST_COLUMNS.max(MOST_VALUES / within.max(total).max(1));
    let columns = varying_columns(&moments, most_columns);
    let deviations = Deviations::new(projections, background, &mean, &columns);
    let mut found = Dense::zeros(0, columns.len());
    if within > 0 {
        found.append(&deviations.leading(&rows_by_speaker(speakers), within, rounds)?);
    }
    if total > 0 {
        found.append(&deviations.leading(&[(0..background.rows()).collect()], total, rounds)?);
    }
    let factors = deviations.into_factors();
    let found = orthonormal(&found)?;
    let mut directions = MaskedRows::new(background.cols());
    (0..found.rows).for_each(|row| directions.push(&columns, rounded(found.row(row))));
    // Centring subtracts the first of these before a step of unit length, and the second after it.
    let weighted_mean = column_means(background, |row, x| factors[row] * x);
    let further = further_directions([mean, weighted_mean], &found, &columns);
    for index in 0..further.rows {
        let used = (0..).zip(rounded(further.row(index)));
        let (columns, values): (Vec<u32>, Vec<f32>) = used.filter(|&(_, x)| x != 0.0).unzip();
        directions.push(&columns, values);
    }
    Ok(Frame::Leading { directions })
}

/// E without P, in some of the columns.
struct Deviations {
    rows: Bands,
    transposed: Bands,
    centre: Vec<f64>,
    factors: Vec<f64>,
}

impl Deviations {
    fn new(projections: &[Projection], background: &Matrix, mean: &[f64], columns: &[u32]) -> Self {
        let is_plain = |step: &&Projection| step.needs_no_scatter();
        let first: Vec<&Projection> = projections.iter().take_while(is_plain).collect();
        let mut centre = mean.to_vec();
        if first.first() == Some(&&Projection::UnitLength) {
            centre.fill(0.0);
        }
        let mut factors = vec![1.0; background.rows()];
        if first.contains(&&Projection::UnitLength) {
            let centre_square = dot(&centre, &centre);
            factors
                .par_iter_mut()
                .enumerate()
                .for_each(|(row, factor)| {
                    let terms =
                        matrix::entries(background, row).map(|(j, x)| x * (x - 2.0 * centre[j]));
                    let square = terms.sum::<f64>() + centre_square;
                    let has_length = square > DEPENDENT * centre_square;
                    *factor = if has_length {
                        square.sqrt().recip()
                    } else {
                        0.0
                    };
                });
        }
        let rows = in_columns(background, columns);
        Self {
            transposed: rows.transposed(),
            rows,
            centre: columns
                .iter()
                .map(|&column| centre[column as usize])
                .collect(),
            factors,
        }
    }

    /// F. The rows are freed.
    fn into_factors(self) -> Vec<f64> {
        self.factors
    }

    /// Up to `count` rows that span E's leading directions, with P subtracting each group's mean.
    fn leading(&self, groups: &[Vec<usize>], count: usize, rounds: usize) -> Result<Dense> {
        let freedom = self.factors.len() - groups.len();
        // As many random mixtures as there are degrees of freedom span them all.
        let rounds = if count < freedom { rounds } else { 0 };
        let mut mixtures = Dense::zeros(count.min(freedom), self.factors.len());
        let mut noise = Noise::default();
        mixtures.values.fill_with(|| noise.next());
        let mut directions = self.mix(mixtures, groups)?;
        for _ in 0..rounds {
            directions = self.mix(self.along(&directions), groups)?;
        }
        Ok(directions)
    }

    /// For each direction, how far each row lies along it.
    fn along(&self, directions: &Dense) -> Dense {
        let mut along = self
            .rows
            .products(&Bands::of_dense(directions))
            .transposed();
        along.for_each_row(|index, row| {
            let of_centre = dot(directions.row(index), &self.centre);
            for (value, factor) in row.iter_mut().zip(&self.factors) {
                *value = (*value - of_centre) * factor;
            }
        });
        along
    }

    /// The sums of E's rows under an orthonormal basis of the `mixtures`.
    fn mix(&self, mut mixtures: Dense, groups: &[Vec<usize>]) -> Result<Dense> {
        mixtures.for_each_row(|_, mixture| {
            for rows in groups {
                let mean = rows.iter().map(|&row| mixture[row]).sum::<f64>() / rows.len() as f64;
                rows.iter().for_each(|&row| mixture[row] -= mean);
            }
        });
        let mut mixtures = orthonormal(&mixtures)?;
        mixtures.for_each_row(|_, mixture| {
            for (weight, factor) in mixture.iter_mut().zip(&self.factors) {
                *weight *= factor;
            }
        });
        let mut sums = self
            .transposed
            .products(&Bands::of_dense(&mixtures))
            .transposed();
        sums.for_each_row(|index, sum| {
            add_scaled(sum, -mixtures.row(index).iter().sum::<f64>(), &self.centre);
        });
        Ok(sums)
    }
}

/// The `most` columns of the greatest variance, ascending, given the mean and the mean square of each.
fn varying_columns(moments: &[[f64; 2]], most: usize) -> Vec<u32> {
    let mut columns: Vec<u32> = (0..moments.len() as u32).collect();
    if columns.len() > most {
        let variance = |column: u32| {
            let [mean, square] = moments[column as usize];
            square - mean * mean
        };
        columns.select_nth_unstable_by(most, |&a, &b| {
            variance(b).total_cmp(&variance(a)).then(a.cmp(&b))
        });
        columns.truncate(most);
        columns.sort_unstable();
    }
    columns
}

/// Orthonormal rows that span these, through the Cholesky factor of their Gram matrix.
fn orthonormal(rows: &Dense) -> Result<Dense> {
    let (factor, independent) = pivoted_cholesky(product(rows.view(), rows.view()), DEPENDENT)?;
    let mut by_column = rows.select(&independent).transposed();
    Lower::from_rows(&factor, &independent).solve_rows(&mut by_column);
    Ok(by_column.transposed())
}

/// Orthonormal rows for what the `means` have outside the `found` directions, which lie in `columns`.
fn further_directions(means: [Vec<f64>; 2], found: &Dense, columns: &[u32]) -> Dense {
    let mut further = Dense::zeros(0, means[0].len());
    for mut mean in means {
        let square = dot(&mean, &mean);
        let mut inside = Vec::from_iter(columns.iter().map(|&column| mean[column as usize]));
        remove_span(&mut inside, found);
        for (&column, value) in columns.iter().zip(inside) {
            mean[column as usize] = value;
        }
        remove_span(&mut mean, &further);
        let length = norm(&mean);
        if length * length > DEPENDENT * square {
            scale(&mut mean, length.recip());
            further.append(&Dense::from_row(mean));
        }
    }
    further
}

/// The rows of `source` in the `kept` columns, which ascend.
fn in_columns(source: &Matrix, kept: &[u32]) -> Bands {
    const DROPPED: u32 = u32::MAX;
    let mut places = vec![DROPPED; source.cols()];
    for (place, &column) in (0..).zip(kept) {
        places[column as usize] = place;
    }
    MaskedRows::bands_of(source.rows(), kept.len(), |index, rows| {
        let (all_columns, all_values) = matrix::row(source, index);
        let (mut columns, mut values) = (vec![0; all_columns.len()], vec![0.0; all_columns.len()]);
        let mut count = 0;
        for (&column, &value) in all_columns.iter().zip(all_values) {
            // Written always and kept sometimes: a branch here would be unpredictable.
            let place = places[column as usize];
            (columns[count], values[count]) = (place, value);
            count += usize::from(place != DROPPED);
        }
        rows.push(&columns[..count], values[..count].iter().copied());
    })
}

fn rounded(values: &[f64]) -> impl Iterator<Item = f32> {
    values.iter().map(|&value| value as f32)
}
