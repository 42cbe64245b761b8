//! Refusing a sample in which more than one person speaks.

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Input, Side, SideInputs};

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
