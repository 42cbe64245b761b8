//! What can go wrong, and the checks that several modules share.

/// Why a mixture could not be built or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("`{name}` is {value}, but must be {expected}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f64,
        /// The allowed values.
        expected: &'static str,
    },
    /// The values cannot be cut into frames of the stated dimension.
    #[error("{values} values do not make whole frames of dimension {dimension}")]
    Ragged {
        /// Number of values.
        values: usize,
        /// Values per frame.
        dimension: usize,
    },
    /// Two things that must have the same size do not.
    #[error("{what}: found {found}, but the mixture needs {expected}")]
    Size {
        /// What was counted.
        what: &'static str,
        /// The count found.
        found: usize,
        /// The count needed.
        expected: usize,
    },
    /// A value is infinite, or so large that its square may overflow.
    #[error("frame {frame} holds a value beyond ±1e12; rescale the features")]
    TooLarge {
        /// Index of the frame.
        frame: usize,
    },
    /// A frame has a NaN where only complete frames will do.
    #[error("frame {frame} has a missing value (NaN), but complete frames are needed here")]
    Missing {
        /// Index of the frame.
        frame: usize,
    },
    /// There are fewer frames than components.
    #[error("{frames} frames cannot train {components} components; add data or use fewer")]
    TooFewFrames {
        /// Frames given.
        frames: usize,
        /// Components asked for.
        components: usize,
    },
    /// A mixture's parameters are not those of a distribution.
    #[error("the mixture's {0} are out of range")]
    Parameters(&'static str),
}

impl Error {
    /// Checks a setting.
    ///
    /// # Errors
    /// [`Error::Setting`] unless `valid`.
    pub fn require(
        valid: bool,
        name: &'static str,
        value: f64,
        expected: &'static str,
    ) -> Result<(), Self> {
        valid.then_some(()).ok_or(Self::Setting {
            name,
            value,
            expected,
        })
    }

    /// Checks that a setting is finite and above zero.
    ///
    /// # Errors
    /// [`Error::Setting`] if it is not.
    pub fn require_positive(name: &'static str, value: f32) -> Result<(), Self> {
        let valid = value.is_finite() && value > 0.0;
        Self::require(valid, name, value.into(), "a finite number above 0")
    }
}

pub(crate) fn same_size(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    (found == expected).then_some(()).ok_or(Error::Size {
        what,
        found,
        expected,
    })
}
