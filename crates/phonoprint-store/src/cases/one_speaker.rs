//! Refusing a sample in which more than one person speaks, and known sides of different people.

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Input, Side, SideInputs};
use phonoprint_systems::{Comparison, Scored, Trials};
use score_fusion::Quantity;

use super::sample::Sample;
use crate::population::layer::Population;

/// A known side is refused if the ratio of its being by the speaker of the earlier ones is under this.
/// Known speech is taken not to be disguised.
const LEAST_RATIO: f64 = 0.05;
/// It is compared with up to this many of those.
const EARLIER_SIDES: usize = 4;

/// Fails if a view of the `side` hears several voices, unless the caller has said whose turns these are.
pub(crate) fn refuse_several_voices(side: &Side, inputs: &SideInputs) -> Result<()> {
    let is_one_speakers = |input: &Input| {
        input.selection().spans.is_some() && input.selection().speaker_label.is_some()
    };
    for view in side.views() {
        let inputs = &inputs.inputs[&view.stream];
        if side.features(view)?.voices() <= Some(1) || inputs.iter().all(is_one_speakers) {
            continue;
        }
        let cure = match &inputs[..] {
            [only] => format!(
                "`{}` proposes their turns. Correct those by ear, even if they are all one person's, and give \
                 that file as the segments, with one speaker's label",
                turns_command(only)
            ),
            _ => "give each file by itself, to find which of them are the speaker's".into(),
        };
        let refusal = Error::refusal(format!("{} holds more than one voice; {cure}", side.id));
        return Err(refusal.cured_by(Argument::SpeakerLabel));
    }
    Ok(())
}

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
                "{} is clearly by someone else than the known speech before it ({}); check whose each is, and if they are \
                 one person's after all, use them one at a time",
                sample.whole.id,
                Vec::from_iter(others.iter().map(|own| own.whole.id.as_str())).join(", ")
            )));
        }
    }
    Ok(())
}

fn turns_command(input: &Input) -> String {
    let path = input.file.path().to_string_lossy();
    let mut words = vec!["phonoprint", "turns", &path, "--out", "turns.rttm"];
    words.extend(
        input
            .selection()
            .channel
            .iter()
            .flat_map(|channel| ["--channel", channel]),
    );
    shlex::try_join(words).unwrap_or_default()
}
