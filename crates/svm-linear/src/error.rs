//! What can be wrong with a problem.

use crate::limits::{MAX_COLUMNS, MAX_ENROLMENT_ROWS, MAX_VALUE};

/// A problem that cannot be trained or scored. Rows, columns and targets count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is zero, negative or not finite.
    #[error("{name} is {value}; use a finite number above 0")]
    Setting {
        /// The setting.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// Two sizes that must agree do not.
    #[error("expected {expected} {what}, found {found}")]
    Shape {
        /// What was counted.
        what: &'static str,
        /// The size that the other arguments imply.
        expected: usize,
        /// The size given.
        found: usize,
    },
    /// A target or a pair names something that does not exist.
    #[error("there is no {what} {index}: there are {count}, counted from 0")]
    Index {
        /// What was named.
        what: &'static str,
        /// The index given.
        index: usize,
        /// How many exist.
        count: usize,
    },
    /// The function given to a [`KernelBackground`](crate::KernelBackground) failed with this message.
    #[error("the kernel could not be computed: {0}")]
    KernelFunction(String),
    /// A matrix is wider than [`MAX_COLUMNS`].
    #[error("{0} columns exceed the limit of {MAX_COLUMNS}; renumber the columns in use")]
    TooWide(usize),
    /// A feature is not a number or exceeds [`MAX_VALUE`].
    #[error(
        "{matrix} row {row} holds {value:e}; features must be finite and at most \
         {MAX_VALUE:e} in magnitude, so check how they were scaled"
    )]
    Value {
        /// Which matrix.
        matrix: &'static str,
        /// The row.
        row: usize,
        /// The value found.
        value: f32,
    },
    /// The rows differ by so little that their products underflow `f32`.
    #[error("the rows' mean squared distance from their mean is only {0:e}; scale the features up")]
    Underflow(f64),
    /// A kernel row holds a value that is not finite.
    #[error("kernel row {0} is not finite; scale the features or the kernel's parameters down")]
    Kernel(usize),
    /// One of the two classes has no example.
    #[error("there are no {0} examples; an SVM needs at least one of each class")]
    EmptyClass(&'static str),
    /// A target has no enrolment row, or more than [`MAX_ENROLMENT_ROWS`].
    #[error(
        "target {target} has {rows} enrolment rows; give it 1 to {MAX_ENROLMENT_ROWS}, \
         or use `train` for two large classes"
    )]
    Enrolment {
        /// The target.
        target: usize,
        /// How many rows it lists.
        rows: usize,
    },
}

pub(crate) fn check_shape(what: &'static str, expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        return Ok(());
    }
    Err(Error::Shape {
        what,
        expected,
        found,
    })
}

pub(crate) fn check_index(what: &'static str, index: usize, count: usize) -> Result<(), Error> {
    if index < count {
        return Ok(());
    }
    Err(Error::Index { what, index, count })
}
