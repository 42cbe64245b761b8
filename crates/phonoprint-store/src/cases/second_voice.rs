//! Refusing a sample in which more than one person speaks.

use phonoprint_corpus::{Argument, Identity};
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Features, Input, Side, SideInputs};
use phonoprint_systems::{Circumstances, Comparison, Scored, Trials};
use score_fusion::Quantity;

use crate::Store;

/// Fails if a view of the `side` hears several voices, unless the caller has said whose turns these are.
pub(crate) fn refuse_several_voices(side: &Side, inputs: &SideInputs) -> Result<()> {
    let is_one_speakers = |input: &Input| {
        input.selection().spans.is_some() && input.selection().speaker_label.is_some()
    };
    for view in side.views() {
        let inputs = &inputs.inputs[&view.stream];
        let features = side.features(view)?;
        if features.voices() <= Some(1)
            || inputs.iter().all(is_one_speakers)
            || are_one_voice(features.halves())?
        {
            continue;
        }
        let refusal =
            |cure: &str| Error::refusal(format!("{} holds more than one voice; {cure}", side.id));
        return Err(match &inputs[..] {
            [only] => refusal(&format!(
                "run `{}` to find who speaks when. Correct those turns by ear, even if they are all one person's. \
                 Then give that file as the segments, with the label of the speaker that you want",
                turns_command(only)
            ))
            .cured_by(Argument::Turns),
            _ => refusal("give each file by itself, to find which of them are the speaker's"),
        });
    }
    Ok(())
}

/// Whether two `halves` of a sample that sound different are still likelier to be one speaker than two. The ready-made
/// model decides, since it has learned what a change of microphone or room does to the default voice model's
/// embeddings.
fn are_one_voice(halves: Vec<Features>) -> Result<bool> {
    let Ok(halves) = <[Features; 2]>::try_from(halves) else {
        return Ok(false);
    };
    let Store {
        model, population, ..
    } = &Store::ready_made()?;
    let [one, other] = halves.map(|half| {
        Side::new(
            Identity::default(),
            [(model.file.views[0].view.clone(), half)],
        )
    });
    let mut trial = Trials::of_case([]);
    trial.add("a half", [&one], [&other]);
    let scored = Scored {
        scores: population.system.score(&trial)?.concat(),
        quantity: Quantity {
            sides: 1,
            enrolment: population.calibrator.speech(&one),
            test: population.calibrator.speech(&other),
        },
    };
    let comparison = Comparison {
        group: None,
        trials: vec![scored],
        circumstances: Circumstances::default(),
    };
    let llr = population.calibrator.rate(&comparison).unbounded;
    tracing::debug!("the halves of a sample have a log ratio of {llr:.2}");
    Ok(llr > 0.0)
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
