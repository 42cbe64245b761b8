//! The interface of every fitted model and wrapper.

use phonoprint_error::Result;
use phonoprint_extract::{Side, Term};

use crate::stored::Enrolment;
use crate::{Evidence, TrialScores, Trials};

/// A fitted system.
pub trait System: Send + Sync {
    /// Scores each model's tests. Trials come in a batch only so that work is shared. No score depends
    /// on the other trials, or on whether a model is given as its sides or is [enrolled](Self::enrol).
    fn score(&self, trials: &Trials) -> Result<TrialScores>;

    /// Splits the score of the one trial in `trial`, whose model is given as its sides.
    fn explain(&self, trial: &Trials) -> Result<Evidence>;

    /// The scores that a calibrator weighs: one for each part of a fusion without weights, and else its own.
    fn score_parts(&self, trials: &Trials) -> Result<Vec<TrialScores>> {
        Ok(vec![self.score(trials)?])
    }

    /// Whether, with a single part, that part's score is the system's own.
    fn score_is_its_part(&self) -> bool {
        true
    }

    /// Splits each of those.
    fn explain_parts(&self, trial: &Trials) -> Result<Vec<Evidence>> {
        Ok(vec![self.explain(trial)?])
    }

    /// Does the work on a speaker's `sides` that does not depend on a test.
    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        Ok(Enrolment::Sides(sides.to_vec()))
    }

    /// Whether an enrolment can be stored, and scored without its sides.
    fn has_compact_models(&self) -> bool {
        false
    }

    /// The explanation of a score that has no parts. It is named as this `kind` of evidence in `stream`.
    fn explain_as_whole(
        &self,
        trial: &Trials,
        kind: &'static str,
        stream: &str,
    ) -> Result<Evidence> {
        let terms = vec![Term::whole(kind, stream, self.score(trial)?[0][0])];
        Ok(Evidence { terms, offset: 0.0 })
    }
}
