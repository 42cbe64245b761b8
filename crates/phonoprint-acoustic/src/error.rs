//! What can go wrong in fitting or using a model.

/// Why a model could not be fitted or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range, or features do not suit the fitted model.
    #[error(transparent)]
    Mixture(#[from] diag_gmm::Error),
    /// The background has too little to fit anything.
    #[error(
        "the background has too few {0} to fit a model; add sides, or check that they hold speech"
    )]
    SmallBackground(&'static str),
    /// MLLR was given frames extracted without phones.
    #[error("MLLR needs each frame's phone class; extract the frames together with timed phones")]
    NoClasses,
    /// A speaker was enrolled from no sides.
    #[error("a speaker needs at least one enrolment side")]
    NoEnrolment,
    /// A side was prepared by a model that scores in another way.
    #[error("the test side was prepared by another model; prepare it with the one that scores it")]
    OtherModel,
}
