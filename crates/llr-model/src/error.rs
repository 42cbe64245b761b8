//! What can go wrong.

/// Why a model could not be built or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting lies outside its range.
    #[error("{name} is {value}, but must be {range}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
        /// What is allowed.
        range: &'static str,
    },
    /// A sparse row has more columns than values, or fewer.
    #[error("a row has {columns} columns but {values} values")]
    RowShape {
        /// Number of column indices.
        columns: usize,
        /// Number of values.
        values: usize,
    },
    /// A row is longer or shorter than the background.
    #[error(
        "a row has {found} columns but the background has {expected}; use one vocabulary for both"
    )]
    Width {
        /// The row's length.
        found: usize,
        /// The background's length.
        expected: usize,
    },
    /// A column or symbol that the background does not have.
    #[error("index {index} lies outside a background of size {size}")]
    OutOfRange {
        /// The index given.
        index: u32,
        /// The number of columns or symbols.
        size: usize,
    },
    /// There is nothing to estimate a distribution from.
    #[error("the background holds no counts")]
    EmptyBackground,
    /// Counts were used with a background other than the one that made them.
    #[error("these counts come from another background; count the side with the one in use")]
    OtherBackground,
    /// No sides were given to pool.
    #[error("there are no sides to pool; a speaker needs at least one")]
    NoSides,
    /// A phone's times cannot be turned into frames.
    #[error("the phone {0:?} has a time that is not a finite number of seconds; correct it")]
    Time(String),
    /// A deserialised background breaks an invariant.
    #[error("the stored background is damaged ({0}); fit it again")]
    Damaged(&'static str),
}

/// Refuses the setting `name` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: f64,
    range: &'static str,
) -> Result<f64, Error> {
    valid
        .then_some(value)
        .ok_or(Error::Setting { name, value, range })
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    let valid = value > 0.0 && value.is_finite();
    require(valid, name, value, "a finite number above 0")
}
