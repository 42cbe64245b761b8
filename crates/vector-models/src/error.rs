//! What can go wrong in fitting or using a model.

/// A setting or input that a model cannot work with.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shrinkage is out of range.
    #[error("`{name}` is {value}; it must be between 0 and 1")]
    Shrinkage {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: f64,
    },
    /// There is none of something that is needed.
    #[error("there are no {0}; at least one is needed")]
    Empty(&'static str),
    /// Two sizes that must agree do not.
    #[error("found {found} {what} where {expected} were expected")]
    Size {
        /// What was counted.
        what: &'static str,
        /// The number given.
        found: usize,
        /// The number needed.
        expected: usize,
    },
    /// A value is NaN, infinite or too large to square and sum.
    #[error("found the value {0:e}; every value must be a number between -1e100 and 1e100")]
    Value(f64),
    /// Rows are longer than [`MAX_PLDA_DIMENSIONS`](crate::MAX_PLDA_DIMENSIONS).
    #[error("PLDA takes at most {limit} dimensions, not {found}; reduce them with PCA first")]
    TooManyDimensions {
        /// The rows' length.
        found: usize,
        /// The limit.
        limit: usize,
    },
    /// The background has a single speaker.
    #[error("PLDA needs two or more background speakers")]
    OneSpeaker,
    /// No speaker's rows differ.
    #[error(
        "PLDA finds no variation within any background speaker; \
         add speakers with two or more different sides"
    )]
    NoWithinSpeakerVariation,
    /// The within-speaker covariance cannot be inverted.
    #[error(
        "the within-speaker covariance is singular; raise `within_shrinkage` or use fewer dimensions"
    )]
    Singular,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn check_size(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(Error::Size {
            what,
            found,
            expected,
        })
    }
}

/// Requires `expected` values, all of them usable.
pub(crate) fn check_values(what: &'static str, values: &[f64], expected: usize) -> Result<()> {
    check_size(what, values.len(), expected)?;
    let unusable = values
        .iter()
        .find(|value| !(-1e100..=1e100).contains(*value));
    unusable.map_or(Ok(()), |&value| Err(Error::Value(value)))
}
