//! What was run on what, and the caveats that go with it.

use std::collections::HashSet;

use phonoprint_extract::{Extracted, Repeat, Side};
use phonoprint_report::Provenance;

use crate::Experiment;
use crate::protocol::Batches;
use crate::round_trials::{RoundModel, Source};

pub(crate) fn provenance(
    experiment: &Experiment,
    extracted: &Extracted,
    batches: &Batches,
) -> Provenance {
    Provenance {
        title: experiment.config.name.clone(),
        facts: facts(experiment, extracted, batches),
        notes: notes(experiment, extracted, batches),
        skipped: extracted.skipped.clone(),
        config: Some(experiment.config.filled.clone()),
    }
}

fn facts(
    experiment: &Experiment,
    extracted: &Extracted,
    batches: &Batches,
) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    let mut add = |name: &str, value: String| facts.push((name.into(), value));
    add(
        "Program",
        format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
    );
    add(
        "Manifest",
        experiment.config.corpus.manifest.display().to_string(),
    );
    let sides: Vec<&Side> = extracted.sides.iter().flatten().collect();
    let speakers: HashSet<_> = sides.iter().map(|side| &side.speaker).collect();
    add(
        "Material",
        format!("{} sides of {} speakers", sides.len(), speakers.len()),
    );
    match experiment.protocol.lists {
        Some(_) => add("Protocol", "trial list".into()),
        None => add(
            "Protocol",
            format!("jackknife over {} folds", batches.rounds.len()),
        ),
    }
    add(
        "Background sides",
        listed(batches.rounds.iter().map(|batch| batch.background.len())),
    );
    for (stream, scales) in &extracted.scales {
        add(
            &format!("Acoustic scale of {stream}"),
            listed(scales.iter()),
        );
    }
    facts
}

fn listed(values: impl Iterator<Item = impl ToString>) -> String {
    let texts: Vec<String> = values.map(|value| value.to_string()).collect();
    texts.join(", ")
}

fn notes(experiment: &Experiment, extracted: &Extracted, batches: &Batches) -> Vec<String> {
    let mut notes = Vec::new();
    if extracted
        .sides
        .iter()
        .flatten()
        .all(|side| side.session.is_none())
    {
        let note = "The manifest marks no sessions, so a speaker's sides may share a device and a \
                    room. Error rates may then flatter any system that hears the channel.";
        notes.push(note.into());
    }
    if !experiment.protocol.is_labelled() {
        notes.push("The trials have no key, so there are scores but no metrics.".into());
    }
    notes.extend_from_slice(&batches.notes);
    notes.extend(repeated_material(extracted));
    notes.extend(contradictions(batches));
    if !extracted.skipped.is_empty() {
        let count = extracted.skipped_inputs();
        notes.push(format!(
            "{count} inputs were left out; metrics.json and report.html list them."
        ));
    }
    notes
}

/// Caveats if sides share material, of one speaker or, where that was let pass, of two.
pub(crate) fn repeated_material(extracted: &Extracted) -> Vec<String> {
    let mut notes = Vec::new();
    for (is_one_speaker, consequence) in [
        (
            true,
            "another side of their speaker, which flatters the error rates",
        ),
        (
            false,
            "another speaker's side, which distorts the error rates of systems that read it",
        ),
    ] {
        let mut repeats: Vec<&Repeat> = extracted.repeats.all().iter().collect();
        repeats.retain(|repeat| (repeat.earlier.speaker == repeat.later.speaker) == is_one_speaker);
        let sides: HashSet<&String> = repeats.iter().map(|repeat| &repeat.later.id).collect();
        if let Some(Repeat { later, stream, .. }) = repeats.first() {
            let (count, example) = (sides.len(), &later.id);
            notes.push(format!(
                "In stream {stream:?}, {count} sides, such as {example:?}, repeat material from {consequence}."
            ));
        }
    }
    notes
}

/// A caveat if the lists and the manifest disagree on who speaks.
pub(crate) fn contradictions(batches: &Batches) -> Option<String> {
    let round = &batches.rounds[0].trials;
    let Source::Listed(models) = &round.source else {
        return None;
    };
    let mut doubtful = Vec::new();
    for RoundModel { model, labels } in models {
        let speaker = |&side: &usize| round.sides[side].speaker;
        let is_mixed = model
            .enrolment
            .iter()
            .any(|side| speaker(side) != speaker(&model.enrolment[0]));
        let differs = |key: &Vec<bool>| round.same_speaker(model).ne(key.iter().copied());
        if is_mixed || labels.as_ref().is_some_and(differs) {
            doubtful.push(&model.name);
        }
    }
    Some(format!(
        "For {} models, such as {:?}, the enrolment list or the key contradicts the manifest's \
         speakers; the lists are followed.",
        doubtful.len(),
        doubtful.first()?
    ))
}
