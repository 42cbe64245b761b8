//! Refusing known sides of different people.

use phonoprint_error::{Error, Result};
use phonoprint_extract::Side;
use phonoprint_systems::{Comparison, Scored, Trials};
use score_fusion::Quantity;

use super::sample::Sample;
use crate::population::layer::Population;

/// A further known side is refused if its likelihood ratio against the speaker's earlier sides is below this (1/20).
/// That ratio assumes that known speech is not disguised.
const LEAST_RATIO: f64 = 0.05;
/// The greatest number of earlier sides that it is compared with.
const EARLIER_SIDES: usize = 4;

/// Fails if a store that hears voices finds one of a speaker's `samples` to be clearly someone else's.
pub(crate) fn refuse_different_people(
    population: &Population,
    samples: &[Sample],
    group: Option<&String>,
) -> Result<()> {
    let hears_voices = |side: &Side| {
        side.views()
            .any(|view| side.features(view).is_ok_and(|own| own.voices().is_some()))
    };
    if samples.len() < 2 || !hears_voices(&samples[0].whole) {
        return Ok(());
    }
    let calibrator = &population.calibrator;
    let earlier =
        |at: usize| &samples[at.saturating_sub(EARLIER_SIDES.min(calibrator.most_sides()))..at];
    let mut trials = Trials::of_case([]);
    for (at, sample) in samples.iter().enumerate().skip(1) {
        trials.add(
            &sample.whole.id,
            earlier(at).iter().map(|own| &own.rated()[0]),
            [&sample.rated()[0]],
        );
    }
    let parts = population.system.score_parts(&trials)?;
    for (row, sample) in samples[1..].iter().enumerate() {
        let others = earlier(row + 1);
        let speech = |sample: &Sample| calibrator.speech(&sample.rated()[0]);
        let scored = Scored {
            scores: parts.iter().map(|part| part[row][0]).collect(),
            quantity: Quantity {
                sides: others.len(),
                enrolment: others.iter().map(speech).sum(),
                test: speech(sample),
            },
        };
        let comparison = Comparison {
            group: group.cloned(),
            trials: vec![scored],
            circumstances: population
                .conditions
                .circumstances(others.iter().map(|own| &own.whole), &sample.whole)?
                .without_disguise(),
        };
        let llr = calibrator.rate(&comparison).unbounded;
        if llr < LEAST_RATIO.ln() {
            return Err(Error::refusal(format!(
                "{} is clearly by someone else than the known speech before it ({}); check who speaks in each, and if \
                 they are \
                 one person's after all, use them one at a time",
                sample.whole.id,
                Vec::from_iter(others.iter().map(|own| own.whole.id.as_str())).join(", ")
            )));
        }
    }
    Ok(())
}
