//! Blocks of products between masked rows.
//!
//! One run of a band of right rows is written out in full, where it fits the first-level cache.
//! Each stored value of a left row then multiplies one line of that panel, so the left rows' zeros
//! cost nothing and every lane of a vector is a right row of its own.

use faer::MatMut;
use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::masked::{MaskedRows, RUN, Run};
use super::{Dense, Part, fill_tiles};

/// The rows of a band. A tile of the result holds whole bands.
const BAND: usize = 128;
/// The sums that are kept in registers.
const VECTORS: usize = 8;
/// Up to this many rows on either side, single products are quicker than bands.
const THIN: usize = 3;

impl MaskedRows {
    /// The product of each row with each row of `other`.
    pub fn products(&self, other: &Self) -> Dense {
        if self.rows().min(other.rows()) <= THIN {
            let mut out = Dense::zeros(self.rows(), other.rows());
            let cells = out.values.par_iter_mut().enumerate();
            cells.for_each(|(cell, value)| {
                *value = self
                    .dot(cell / other.rows(), other, cell % other.rows())
                    .into();
            });
            return out;
        }
        match Part::of(self, other) {
            Part::Lower => {
                let bands = Bands::new(self);
                bands.products(&bands)
            }
            Part::All => Bands::new(self).products(&Bands::new(other)),
        }
    }
}

/// Rows that are regrouped for products.
pub(crate) struct Bands {
    rows: usize,
    bands: Vec<Band>,
}

/// The runs of up to [`BAND`] rows, by their places.
struct Band {
    /// For each place and one more, the position of its first run and of its first value.
    starts: Vec<[usize; 2]>,
    runs: Vec<BandRun>,
    values: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
struct BandRun {
    row: usize,
    mask: u64,
}

impl Bands {
    pub fn new(source: &MaskedRows) -> Self {
        let rows = source.rows();
        let band = |number| Band::new(source, number * BAND);
        let bands = (0..rows.div_ceil(BAND)).into_par_iter().map(band).collect();
        Self { rows, bands }
    }

    /// The product of each row with each row of `other`.
    pub fn products(&self, other: &Self) -> Dense {
        let mut out = Dense::zeros(self.rows, other.rows);
        fill_tiles(&mut out, Part::of(self, other), |row, column, mut tile| {
            let left = &self.bands[row / BAND..][..tile.nrows().div_ceil(BAND)];
            for first in (0..tile.ncols()).step_by(BAND) {
                let width = BAND.min(tile.ncols() - first);
                Arch::new().dispatch(Kernel {
                    left,
                    right: &other.bands[(column + first) / BAND],
                    out: tile.as_mut().subcols_mut(first, width),
                });
            }
        });
        out
    }
}

impl Band {
    fn new(source: &MaskedRows, first: usize) -> Self {
        let rows = first..source.rows().min(first + BAND);
        let mut starts = vec![[0; 2]; source.columns.div_ceil(RUN) + 1];
        for run in rows.clone().flat_map(|row| source.runs(row)) {
            let [runs, values] = &mut starts[run.place];
            *runs += 1;
            *values += run.values.len();
        }
        let [mut runs, mut values] = [0; 2];
        for start in &mut starts {
            (runs, values) = (runs + start[0], values + start[1]);
            *start = [runs, values];
        }
        let (mut runs, mut values) = (vec![BandRun::default(); runs], vec![0.0; values]);
        // Filling backwards turns each place's end into its start.
        for row in rows.rev() {
            for run in source.runs(row) {
                let [next_run, next_value] = &mut starts[run.place];
                *next_run -= 1;
                *next_value -= run.values.len();
                runs[*next_run] = BandRun {
                    row: row - first,
                    mask: run.mask,
                };
                values[*next_value..][..run.values.len()].copy_from_slice(run.values);
            }
        }
        Self {
            starts,
            runs,
            values,
        }
    }

    fn has(&self, place: usize) -> bool {
        self.starts[place] != self.starts[place + 1]
    }

    /// Visits the runs at one place, each with its row.
    #[inline(always)]
    fn for_each(&self, place: usize, mut visit: impl FnMut(usize, Run)) {
        let ([first, first_value], [end, _]) = (self.starts[place], self.starts[place + 1]);
        let mut rest = &self.values[first_value..];
        for &BandRun { row, mask } in &self.runs[first..end] {
            let values;
            (values, rest) = rest.split_at(mask.count_ones() as usize);
            visit(
                row,
                Run {
                    place,
                    mask,
                    values,
                },
            );
        }
    }
}

struct Kernel<'a> {
    left: &'a [Band],
    right: &'a Band,
    out: MatMut<'a, f64>,
}

impl WithSimd for Kernel<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let zeros = [simd.splat_f32s(0.0); VECTORS];
        let lanes = VECTORS * S::F32_LANES;
        // Narrower vectors take a band in several slices.
        let slices = self.out.ncols().div_ceil(lanes);
        let height = self.left.len() * BAND;
        let mut panels = vec![[zeros; RUN]; slices];
        let mut totals = vec![zeros; slices * height];
        for place in (0..self.right.starts.len() - 1).filter(|&place| self.right.has(place)) {
            panels.fill([zeros; RUN]);
            let cells: &mut [f32] = cast_slice_mut(panels.as_flattened_mut().as_flattened_mut());
            self.right.for_each(
                place,
                #[inline(always)]
                |row, run| {
                    let first = row / lanes * RUN * lanes + row % lanes;
                    run.for_each(|offset, value| cells[first + offset * lanes] = value);
                },
            );
            for (panel, totals) in panels.iter().zip(totals.chunks_mut(height)) {
                for (band, totals) in self.left.iter().zip(totals.chunks_mut(BAND)) {
                    band.for_each(
                        place,
                        #[inline(always)]
                        |row, run| add_run(simd, run, panel, &mut totals[row]),
                    );
                }
            }
        }
        for (slice, totals) in totals.chunks(height).enumerate() {
            for (row, totals) in totals.iter().enumerate().take(self.out.nrows()) {
                let columns = slice * lanes..self.out.ncols();
                for (column, &total) in columns.zip(cast_slice::<_, f32>(totals)) {
                    self.out[(row, column)] = total.into();
                }
            }
        }
    }
}

#[inline(always)]
fn add_run<S: Simd>(
    simd: S,
    run: Run,
    panel: &[[S::f32s; VECTORS]; RUN],
    totals: &mut [S::f32s; VECTORS],
) {
    let mut sums = [simd.splat_f32s(0.0); VECTORS];
    run.for_each(
        #[inline(always)]
        |offset, value| {
            let value = simd.splat_f32s(value);
            for (sum, &others) in sums.iter_mut().zip(&panel[offset]) {
                *sum = simd.mul_add_f32s(value, others, *sum);
            }
        },
    );
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total = simd.add_f32s(*total, sum);
    }
}
