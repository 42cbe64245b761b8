//! Masked rows regrouped for products: a band of rows at a time, and within a band by their columns.

use std::ops::Range;

use rayon::prelude::*;

use super::Dense;
use super::run::{RUN, Run};

/// The rows of a band.
pub(super) const BAND: usize = 128;
/// So many runs cover as many columns as a band has rows.
const RUNS_ACROSS: usize = BAND / RUN;

#[derive(Debug, Clone)]
pub(crate) struct Bands {
    pub(super) rows: usize,
    columns: usize,
    pub(super) bands: Vec<Band>,
}

/// The runs of up to [`BAND`] rows, by their places and then by their rows.
#[derive(Debug, Clone)]
pub(super) struct Band {
    /// Where each place starts, and where the last one ends.
    starts: Vec<Start>,
    runs: Vec<BandRun>,
    values: Vec<f32>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Start {
    run: usize,
    value: usize,
}

#[derive(Debug, Clone, Copy, Default)]
struct BandRun {
    row: usize,
    mask: u64,
}

/// A run that is being filled, in the order of its columns.
#[derive(Clone)]
struct OpenRun {
    mask: u64,
    count: usize,
    values: [f32; RUN],
}

impl Bands {
    /// `band` makes the band of a range of the rows.
    pub(super) fn new(
        rows: usize,
        columns: usize,
        band: impl Fn(Range<usize>) -> Band + Sync,
    ) -> Self {
        let firsts = (0..rows).into_par_iter().step_by(BAND);
        let bands = firsts.map(|first| band(first..rows.min(first + BAND)));
        Self {
            rows,
            columns,
            bands: bands.collect(),
        }
    }

    /// The values are rounded to single precision.
    pub fn of_dense(source: &Dense) -> Self {
        Self::new(source.rows, source.columns, |rows| {
            let values = &source.values[rows.start * source.columns..rows.end * source.columns];
            let rounded = Vec::from_iter(values.iter().map(|&value| value as f32));
            Band::new(0..rows.len(), source.columns, |row| {
                let runs = rounded[row * source.columns..][..source.columns].chunks(RUN);
                runs.enumerate().map(|(place, values)| Run {
                    place,
                    mask: u64::MAX >> (RUN - values.len()),
                    values,
                })
            })
        })
    }

    /// A row for each column.
    pub fn transposed(&self) -> Self {
        Self::new(self.columns, self.rows, |columns| {
            Band::of_columns(&self.bands, columns.start / RUN..columns.end.div_ceil(RUN))
        })
    }
}

impl Band {
    /// The band of some `rows` of so many `columns`, given each row's runs.
    pub fn new<'a, Runs: Iterator<Item = Run<'a>>>(
        rows: Range<usize>,
        columns: usize,
        runs_of: impl Fn(usize) -> Runs,
    ) -> Self {
        let mut starts = vec![Start::default(); columns.div_ceil(RUN) + 1];
        for run in rows.clone().flat_map(&runs_of) {
            starts[run.place].run += 1;
            starts[run.place].value += run.values.len();
        }
        let mut end = Start::default();
        for start in &mut starts {
            end.run += start.run;
            end.value += start.value;
            *start = end;
        }
        let mut runs = vec![BandRun::default(); end.run];
        let mut values = vec![0.0; end.value];
        // Filling backwards turns each place's end into its start.
        for (row, source) in rows.enumerate().rev() {
            for run in runs_of(source) {
                let (next, mask) = (&mut starts[run.place], run.mask);
                next.run -= 1;
                next.value -= run.values.len();
                runs[next.run] = BandRun { row, mask };
                values[next.value..][..run.values.len()].copy_from_slice(run.values);
            }
        }
        Self {
            starts,
            runs,
            values,
        }
    }

    /// The band whose rows are the columns at some `places` of the `sources`.
    fn of_columns(sources: &[Band], places: Range<usize>) -> Self {
        let size = |band: &Band| band.starts[places.end].value - band.starts[places.start].value;
        let mut band = Self {
            starts: vec![Start::default()],
            runs: Vec::new(),
            values: Vec::with_capacity(sources.iter().map(size).sum()),
        };
        let empty = OpenRun {
            mask: 0,
            count: 0,
            values: [0.0; RUN],
        };
        // One source's rows become this many places, each with a run for every row of the new band.
        let mut open = vec![empty; RUNS_ACROSS * BAND];
        for source in sources {
            for (index, place) in places.clone().enumerate() {
                source.for_each(place, |row, run| {
                    let open = &mut open[row / RUN * BAND + index * RUN..][..RUN];
                    run.for_each(|offset, value| {
                        let open = &mut open[offset];
                        open.values[open.count % RUN] = value;
                        open.count += 1;
                        open.mask |= 1 << (row % RUN);
                    });
                });
            }
            open.chunks_mut(BAND).for_each(|runs| band.push_place(runs));
        }
        band
    }

    /// Adds a place from a run for each row, and empties those.
    fn push_place(&mut self, runs: &mut [OpenRun]) {
        for (row, open) in runs.iter_mut().enumerate() {
            if open.count > 0 {
                let mask = open.mask;
                self.runs.push(BandRun { row, mask });
                self.values.extend_from_slice(&open.values[..open.count]);
                (open.mask, open.count) = (0, 0);
            }
        }
        self.starts.push(Start {
            run: self.runs.len(),
            value: self.values.len(),
        });
    }

    /// The places at which some row has values.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let has_runs = |&place: &usize| self.starts[place].run < self.starts[place + 1].run;
        (0..self.starts.len() - 1).filter(has_runs)
    }

    /// Visits the runs at one place, each with its row.
    #[inline(always)]
    pub fn for_each(&self, place: usize, mut visit: impl FnMut(usize, Run)) {
        let (start, end) = (self.starts[place], self.starts[place + 1]);
        let mut rest = &self.values[start.value..];
        for &BandRun { row, mask } in &self.runs[start.run..end.run] {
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
