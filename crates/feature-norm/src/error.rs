//! What can go wrong in fitting or applying a transform.

/// A setting, background or matrix that a transform cannot work with. Positions count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` is {value}; it must be {expected}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// The background has no rows or no columns.
    #[error("the background is empty; it needs at least one row and one column")]
    EmptyBackground,
    /// A matrix has more columns or values than its type of index can count.
    #[error("{count} {what} are too many for the indices of this type of matrix")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: usize,
    },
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
    /// A row index is past the end.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow {
        /// The index given.
        row: usize,
        /// The number of rows.
        rows: usize,
    },
    /// A value is NaN or infinite.
    #[error("row {row}, column {column} is {value}; every value must be finite")]
    NotFinite {
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
        /// The value.
        value: f32,
    },
    /// A scaling for frequencies met something else.
    #[error(
        "column {column} holds {value}, which is not a frequency; \
         for signed values use the variance or rank scaling"
    )]
    NotFrequency {
        /// The value's column.
        column: usize,
        /// The value.
        value: f64,
    },
    /// NAP or WCCN found nothing to learn from.
    #[error(
        "{step} finds no variation within any background speaker; add speakers with two or more \
         different sides, remove fewer directions before it, or leave the step out"
    )]
    NoWithinSpeakerVariation {
        /// The step's name.
        step: &'static str,
    },
    /// PCA found nothing to learn from.
    #[error("PCA finds every background row the same; add different rows or leave the step out")]
    NoVariation,
    /// Vectors were used with another chain, or with another chain's vectors.
    #[error("these vectors come from different chains; apply the same fitted chain to all rows")]
    DifferentChains,
    /// A matrix decomposition failed.
    #[error("the background is too ill-conditioned to decompose; scale its columns first")]
    IllConditioned,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn check_size(what: &'static str, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        Err(Self::Size {
            what,
            found,
            expected,
        })
    }

    #[cfg(feature = "projections")]
    pub(crate) fn check_row(row: usize, rows: usize) -> Result<()> {
        if row < rows {
            Ok(())
        } else {
            Err(Self::NoSuchRow { row, rows })
        }
    }

    /// Refuses the setting `name` unless it is `valid`.
    pub(crate) fn check_setting(
        valid: bool,
        name: &'static str,
        value: f64,
        expected: &'static str,
    ) -> Result<()> {
        valid.then_some(()).ok_or(Self::Setting {
            name,
            value,
            expected,
        })
    }

    pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<()> {
        let valid = value > 0.0 && value.is_finite();
        Self::check_setting(valid, name, value, "a finite number above 0")
    }
}
