//! Checked views of frames, and a bounded sample of them.

use crate::error::{Error, Result, check_size};
use crate::random::split_mix;

/// Frames per matrix product: enough to amortise packing, few enough to stay in cache.
pub(crate) const BLOCK: usize = 192;

/// Squares of values up to this size, and their sums, fit in `f32`.
const MAX_MAGNITUDE: f32 = 1e12;

/// Frames of equal dimension, stored one after another. NaN marks a missing value.
#[derive(Debug, Clone, Copy)]
pub struct Frames<'a> {
    pub(crate) values: &'a [f32],
    pub(crate) dimension: usize,
    /// The first frame with a missing value.
    pub(crate) incomplete: Option<usize>,
}

impl<'a> Frames<'a> {
    /// Views `values` as frames of `dimension` values each.
    ///
    /// # Errors
    /// If they do not make whole frames, or a value is beyond ±1e12.
    pub fn new(values: &'a [f32], dimension: usize) -> Result<Self> {
        if dimension == 0 || !values.len().is_multiple_of(dimension) {
            return Err(Error::Ragged {
                values: values.len(),
                dimension,
            });
        }
        let first = |test: fn(&f32) -> bool| values.iter().position(test).map(|at| at / dimension);
        let ordinary = values
            .iter()
            .fold(true, |all, x| all & (x.abs() <= MAX_MAGNITUDE));
        let mut incomplete = None;
        if !ordinary {
            if let Some(frame) = first(|x| x.abs() > MAX_MAGNITUDE) {
                return Err(Error::TooLarge { frame });
            }
            incomplete = first(|x| x.is_nan());
        }
        Ok(Self {
            values,
            dimension,
            incomplete,
        })
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.values.len() / self.dimension
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Each frame in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a [f32]> + use<'a> {
        self.values.chunks_exact(self.dimension)
    }

    pub(crate) fn require_complete(&self) -> Result<()> {
        self.incomplete
            .map_or(Ok(()), |frame| Err(Error::Missing { frame }))
    }
}

/// A uniform sample of at most a fixed number of frames from a stream of any length.
///
/// The same stream always gives the same sample.
#[derive(Debug, Clone)]
pub struct Reservoir {
    capacity: usize,
    seen: u64,
    dimension: usize,
    values: Vec<f32>,
}

impl Reservoir {
    /// An empty sample that will hold up to `capacity` frames.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            seen: 0,
            dimension: 1,
            values: Vec::new(),
        }
    }

    /// Offers each frame in turn.
    ///
    /// # Errors
    /// If one's dimension differs from the first frame's.
    pub fn offer<'a>(&mut self, frames: impl IntoIterator<Item = &'a [f32]>) -> Result<()> {
        for frame in frames {
            if self.seen == 0 {
                self.dimension = frame.len();
            }
            check_size("values per frame", frame.len(), self.dimension)?;
            self.seen += 1;
            if self.seen <= self.capacity as u64 {
                self.values.extend_from_slice(frame);
            } else {
                let slot = split_mix(0, self.seen) % self.seen;
                if slot < self.capacity as u64 {
                    self.values[slot as usize * self.dimension..][..self.dimension]
                        .copy_from_slice(frame);
                }
            }
        }
        Ok(())
    }

    /// The frames kept.
    ///
    /// # Errors
    /// As [`Frames::new`].
    pub fn frames(&self) -> Result<Frames<'_>> {
        Frames::new(&self.values, self.dimension)
    }
}
