//! What can go wrong, and the checks that several modules share.

/// The longest rows that PLDA takes.
pub const MAX_PLDA_DIMENSIONS: usize = 4096;

/// Why a model could not be fitted or used.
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
    #[error("found {found} {what} where {expected} were expected")]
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
    /// The background has too little to fit anything.
    #[error(
        "the background has too few {0} to fit a model; add sides, or check that they hold speech"
    )]
    SmallBackground(&'static str),
    /// MLLR was given frames extracted without phones.
    #[error("MLLR needs each frame's phone class; extract the frames together with timed phones")]
    NoClasses,
    /// A side was prepared by a model that scores in another way.
    #[error("the test side was prepared by another model; prepare it with the one that scores it")]
    OtherModel,
    /// There is none of something that is needed.
    #[error("there are no {0}; at least one is needed")]
    Empty(&'static str),
    /// A value is NaN, infinite or too large to square and sum.
    #[error("found the value {0:e}; every value must be a number between -1e100 and 1e100")]
    Value(f64),
    /// Rows are longer than [`MAX_PLDA_DIMENSIONS`].
    #[error(
        "PLDA takes at most {MAX_PLDA_DIMENSIONS} dimensions, not {0}; reduce them with PCA first"
    )]
    TooManyDimensions(usize),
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

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Refuses the setting `name` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<()> {
    valid.then_some(()).ok_or(Error::Setting {
        name,
        value,
        expected,
    })
}

pub(crate) fn require_positive(name: &'static str, value: f32) -> Result<()> {
    let valid = value.is_finite() && value > 0.0;
    require(valid, name, value.into(), "a finite number above 0")
}

pub(crate) fn check_size(what: &'static str, found: usize, expected: usize) -> Result<()> {
    (found == expected).then_some(()).ok_or(Error::Size {
        what,
        found,
        expected,
    })
}

/// Requires `expected` values, each small enough to square and sum.
pub(crate) fn check_values(what: &'static str, values: &[f64], expected: usize) -> Result<()> {
    check_size(what, values.len(), expected)?;
    match values.iter().find(|x| !(-1e100..=1e100).contains(*x)) {
        Some(&value) => Err(Error::Value(value)),
        None => Ok(()),
    }
}
