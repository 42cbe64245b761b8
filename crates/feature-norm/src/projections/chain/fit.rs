//! Fitting a chain: checking the settings, choosing the frame and learning each step in turn.

use super::batch::Batch;
use super::frame::Frame;
use super::step::Step;
use super::{Chain, MAX_EXACT_VALUES, MIN_SHRINKAGE, Projection, leading, scatter};
use crate::column_sums::column_means;
use crate::convert::ToMatrix;
use crate::error::{Error, Result};
use crate::matrix::{self, Matrix};
use crate::projections::linalg::Dense;
use crate::projections::vectors::Storage;

/// With n coordinates and a remainder, an inner product takes columns + 2n multiplications. Up to
/// this many columns per background row, dense rows are the quicker form.
const COLUMNS_PER_ROW: f64 = 2.5;
/// The rank of the fit on a background that is too large for an exact one.
const LARGE_RANK: usize = 1000;

impl Chain {
    /// Fits the projections in order. `speakers` labels each background row with any integer; only
    /// NAP and WCCN read it, and without them it may be empty.
    ///
    /// The fit is exact up to [`MAX_EXACT_VALUES`], and past that of
    /// [low rank](Self::fit_low_rank), with 1,000 directions.
    ///
    /// # Errors
    /// A setting out of range, an empty background, a value that is not finite, a
    /// wrong number of labels, or a background without the variation that a step learns from.
    pub fn fit(
        projections: &[Projection],
        background: impl ToMatrix,
        speakers: &[usize],
    ) -> Result<Self> {
        Self::fit_within(projections, &*background.to_matrix()?, speakers, None)
    }

    /// As [`fit`](Self::fit), with NAP, WCCN and PCA seeing only the background's `rank` leading
    /// directions of variation, or twice as many as a step asks for. Time and memory then grow only
    /// with the stored values, and the chain's size not at all. Products of inputs are summed in
    /// single precision. A background of few columns is fitted exactly, since that is quicker.
    ///
    /// # Errors
    /// As for [`fit`](Self::fit), or a rank of 0.
    pub fn fit_low_rank(
        projections: &[Projection],
        background: impl ToMatrix,
        speakers: &[usize],
        rank: usize,
    ) -> Result<Self> {
        Error::check_positive("rank", rank as f64)?;
        Self::fit_within(projections, &*background.to_matrix()?, speakers, Some(rank))
    }

    fn fit_within(
        projections: &[Projection],
        background: &Matrix,
        speakers: &[usize],
        rank: Option<usize>,
    ) -> Result<Self> {
        matrix::check_background(background)?;
        for &projection in projections {
            check_setting(projection)?;
            if matches!(projection, Projection::Nap { .. } | Projection::Wccn { .. }) {
                Error::check_size("speaker labels", speakers.len(), background.rows())?;
            }
        }
        let (frame, batch) = choose_frame(projections, background, speakers, rank)?;
        let chain = Chain {
            columns: background.cols(),
            frame,
            steps: Vec::new(),
        };
        let mut fitting = Fitting {
            chain,
            background,
            batch,
            applied: 0,
        };
        for &projection in projections {
            let step = match projection {
                Projection::Centre => fitting.centre(),
                Projection::UnitLength => Step::UnitLength,
                Projection::Nap { directions } => {
                    scatter::nap(fitting.rows(), speakers, directions)?
                }
                Projection::Wccn { shrinkage } => {
                    let dimensions = fitting.chain.dimensions();
                    scatter::wccn(fitting.rows(), speakers, shrinkage, dimensions)?
                }
                Projection::Pca { components } => {
                    let centre = fitting.centre();
                    fitting.chain.steps.push(centre);
                    scatter::pca(fitting.rows(), components)?
                }
            };
            fitting.chain.steps.push(step);
        }
        Ok(fitting.chain)
    }
}

fn check_setting(projection: Projection) -> Result<()> {
    let check_count = |name, count| Error::check_setting(count > 0, name, 0.0, "1 or more");
    match projection {
        Projection::Centre | Projection::UnitLength => Ok(()),
        Projection::Nap { directions } => check_count("directions", directions),
        Projection::Pca { components } => check_count("components", components),
        Projection::Wccn { shrinkage } => {
            let valid = (MIN_SHRINKAGE..=1.0).contains(&shrinkage);
            Error::check_setting(valid, "shrinkage", shrinkage, "between 0.000001 and 1")
        }
    }
}

/// The frame, and the background in it if choosing already gave that.
fn choose_frame(
    projections: &[Projection],
    background: &Matrix,
    speakers: &[usize],
    rank: Option<usize>,
) -> Result<(Frame, Option<Batch>)> {
    let (rows, columns) = background.shape();
    if projections.iter().all(Projection::needs_no_scatter) {
        let storage = Storage::suited_to(background);
        if storage == Storage::Dense && projections.contains(&Projection::Centre) {
            return Ok((Frame::Columns, None));
        }
        let directions = Dense::zeros(0, columns);
        return Ok((
            Frame::Means {
                storage,
                directions,
            },
            None,
        ));
    }
    let is_narrow_for = |count: usize| columns as f64 <= COLUMNS_PER_ROW * count as f64;
    let is_too_large = rows.saturating_mul(rows.min(columns)) > MAX_EXACT_VALUES;
    match rank.or(is_too_large.then_some(LARGE_RANK)) {
        Some(rank) if !is_narrow_for(rank) => Ok((
            leading::frame(projections, background, speakers, rank)?,
            None,
        )),
        _ if is_narrow_for(rows) => Ok((Frame::Columns, None)),
        _ => {
            let (frame, batch) = Frame::of_rows(background, Storage::suited_to(background))?;
            Ok((frame, Some(batch)))
        }
    }
}

/// A chain being built. The background goes through its steps only when a later step needs that.
struct Fitting<'a> {
    chain: Chain,
    background: &'a Matrix,
    /// The background after the first `applied` steps.
    batch: Option<Batch>,
    applied: usize,
}

impl Fitting<'_> {
    /// The background after all steps so far.
    fn rows(&mut self) -> &mut Batch {
        self.rows_after(self.chain.steps.len())
    }

    /// The background after at least `steps` steps.
    fn rows_after(&mut self, steps: usize) -> &mut Batch {
        let frame = &self.chain.frame;
        let batch = self
            .batch
            .get_or_insert_with(|| frame.enter(self.background));
        while self.applied < steps {
            self.chain.steps[self.applied].apply(batch);
            self.applied += 1;
        }
        batch
    }

    /// Steps other than unit length are affine, so the mean can go through them in place of the
    /// whole background.
    fn centre(&mut self) -> Step {
        let last_unit = self
            .chain
            .steps
            .iter()
            .rposition(|step| matches!(step, Step::UnitLength));
        let needed = last_unit.map_or(0, |index| index + 1);
        let background = self.background;
        let factors = &self.rows_after(needed).factors[0];
        let mut input_mean = column_means(background, |row, x| factors[row] * x);
        if self.chain.frame.cover(&input_mean) {
            (self.batch, self.applied) = (None, 0);
        }
        let mut mean = self.rows_after(needed).mean();
        for step in &self.chain.steps[self.applied..] {
            step.apply(&mut mean);
        }
        self.chain.subtract_means(&mut input_mean, &mean);
        Step::Centre {
            mean: mean.coordinates.values,
            input_mean,
        }
    }
}
