//! From samples to ratios that hold for their conditions and lengths.
//!
//! The calibration knows sides up to some length, and models of up to some number of sides. More
//! speech is rated in several trials within those limits, and their log ratios are averaged. If each
//! ratio is sound then so is that mean, however much the trials depend on each other: by Jensen's
//! inequality, it misleads no more than they do.

use std::ops::Range;

use phonoprint_extract::{Result, Side};
use phonoprint_systems::stored::Bounds;
use phonoprint_systems::{Assessment, Trials};
use score_fusion::Reading;

use crate::Store;
use crate::finding::Finding;
use crate::format::SpeakerFile;
use crate::sample::Sample;
use crate::screen::refusal;

/// One speaker's ratio against the questioned speech.
pub(crate) struct Rating {
    /// The system's score of all the known sides against all the questioned speech.
    pub score: f64,
    /// The log ratio, within the bounds.
    pub llr: f64,
    /// The same before the bounds, which only serves to rank.
    pub unbounded: f64,
    /// The same without the doubt about the conditions.
    pub undoubted: f64,
    pub bounds: Bounds,
    pub known: Finding,
}

/// A speaker who can be rated, and where their trials are.
struct Claim {
    assessment: Assessment,
    known: Finding,
    /// The model of their whole sides.
    whole: usize,
    /// The models that the calibration can rate.
    rated: Range<usize>,
}

impl Store {
    /// Each speaker's rating against `test`, or why they have none.
    pub(crate) fn rate(
        &self,
        speakers: &[SpeakerFile],
        test: &Sample,
        reading: Option<&Reading>,
    ) -> Result<Vec<Result<Rating>>> {
        let mut trials = casework_trials();
        let mut claims = Vec::new();
        for speaker in speakers {
            speaker.refuse_own(&test.whole)?;
            claims.push(self.claim(speaker, test, reading, &mut trials));
        }
        let ratios = self.system.ratios(&trials)?;
        if !ratios.iter().flatten().all(|ratio| ratio.score.is_finite()) {
            let name = &test.whole.id;
            return Err(refusal(format!(
                "{name} gives a score that is no number; check the material"
            )));
        }
        let rate = |claim: Claim| {
            let whole = ratios[claim.whole][0];
            let parts = ratios[claim.rated].iter().flatten();
            let parts: Vec<_> = parts
                .map(|ratio| self.conditions.correct(ratio, &claim.assessment))
                .collect();
            let bounded = |llr: f64| llr.clamp(whole.bounds.lower, whole.bounds.upper);
            let mean = |sum: f64| sum / parts.len() as f64;
            let unbounded = mean(parts.iter().map(|part| part.trusted).sum());
            Rating {
                score: whole.score,
                llr: bounded(unbounded),
                unbounded,
                undoubted: bounded(mean(parts.iter().map(|part| part.calibrated).sum())),
                bounds: whole.bounds,
                known: claim.known,
            }
        };
        Ok(claims.into_iter().map(|claim| claim.map(rate)).collect())
    }

    /// Adds the speaker's trials, unless the comparison is refused.
    fn claim(
        &self,
        speaker: &SpeakerFile,
        test: &Sample,
        questioned: Option<&Reading>,
        trials: &mut Trials,
    ) -> Result<Claim> {
        self.refuse_uncalibrated(speaker.group.as_ref())?;
        let samples = speaker.samples();
        let readings = samples
            .iter()
            .map(|sample| self.check(sample))
            .collect::<Result<Vec<_>>>()?;
        let readings: Vec<&Reading> = readings.iter().flatten().collect();
        let Some(assessment) = self.conditions.assess(&readings, questioned) else {
            return Err(refusal(format!(
                "{} and the speech of {:?} depart from the store's conditions in the same way, which would \
                 count as being one speaker; {}",
                test.whole.id,
                speaker.name,
                self.cure(None)
            )));
        };
        let known = self.finding(&samples, &readings)?;

        let whole = trials.models.len();
        trials.add(
            &speaker.name,
            samples.iter().map(|sample| &sample.whole),
            [&test.whole],
        );
        let pieces: Vec<&Side> = samples.iter().flat_map(Sample::rated).collect();
        let models = pieces.len().div_ceil(self.system.most_sides());
        if models == 1 && pieces.len() == samples.len() && test.pieces.is_empty() {
            return Ok(Claim {
                assessment,
                known,
                whole,
                rated: whole..whole + 1,
            });
        }
        // Pieces are dealt out in turn, so that each model has some of every side.
        for first in 0..models {
            trials.add(
                &speaker.name,
                pieces.iter().copied().skip(first).step_by(models),
                test.rated(),
            );
        }
        Ok(Claim {
            assessment,
            known,
            whole,
            rated: whole + 1..trials.models.len(),
        })
    }
}

/// An empty batch, in which a solver that does not converge is an error.
pub(crate) fn casework_trials() -> Trials {
    let mut trials = Trials::default();
    trials.must_converge = true;
    trials
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_solver_must_converge_in_casework() {
        assert!(super::casework_trials().must_converge);
    }
}
