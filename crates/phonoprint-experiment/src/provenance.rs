//! What was run on what, and the caveats that go with it.

use itertools::Itertools;
use phonoprint_extract::{Extracted, Repeat, Side};
use phonoprint_report::Provenance;

use crate::Experiment;
use crate::protocol::Batches;
use crate::round_trials::{RoundModel, Source};

const PROGRAM: &str = concat!("phonoprint ", env!("CARGO_PKG_VERSION"));

impl Experiment<'_> {
    pub(crate) fn provenance(&self, extracted: &Extracted, batches: &Batches) -> Provenance {
        Provenance {
            title: self.config.name.clone(),
            facts: self.facts(extracted, batches),
            notes: self.notes(extracted, batches),
            skipped: extracted.skipped.clone(),
            config: Some(self.config.filled.clone()),
        }
    }

    fn facts(&self, extracted: &Extracted, batches: &Batches) -> Vec<(String, String)> {
        let sides: Vec<&Side> = extracted.sides.iter().flatten().collect();
        let speakers = sides.iter().map(|side| &side.speaker).unique().count();
        let material = format!("{} sides of {speakers} speakers", sides.len());
        let protocol = match self.protocol.lists {
            Some(_) => "trial list".into(),
            None => format!("jackknife over {} folds", batches.rounds.len()),
        };
        let manifest = self.config.corpus.manifest.display();
        let mut backgrounds = batches.rounds.iter().map(|batch| batch.background.len());
        let facts = [
            ("Program", PROGRAM.into()),
            ("Manifest", manifest.to_string()),
            ("Material", material),
            ("Protocol", protocol),
            ("Background sides", backgrounds.join(", ")),
        ];
        let mut facts = Vec::from(facts.map(|(name, value)| (name.to_owned(), value)));
        for (stream, scales) in &extracted.scales {
            let name = format!("Acoustic scale of {stream}");
            facts.push((name, scales.iter().join(", ")));
        }
        facts
    }

    fn notes(&self, extracted: &Extracted, batches: &Batches) -> Vec<String> {
        let mut notes = Vec::new();
        let mut sides = extracted.sides.iter().flatten();
        if sides.all(|side| side.session.is_none()) {
            let note = "The manifest marks no sessions, so a speaker's sides may share a device and a \
                        room. Error rates may then flatter any system that hears the channel.";
            notes.push(note.into());
        }
        if !self.protocol.is_labelled() {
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
}

/// Caveats if sides share material, of one speaker or, where that was let pass, of two.
pub(crate) fn repeated_material(extracted: &Extracted) -> Vec<String> {
    let mut notes = Vec::new();
    for is_one_speaker in [true, false] {
        let consequence = if is_one_speaker {
            "another side of their speaker, which flatters the error rates"
        } else {
            "another speaker's side, which distorts the error rates of systems that read it"
        };
        let mut repeats: Vec<&Repeat> = extracted.repeats.all().iter().collect();
        repeats.retain(|repeat| (repeat.earlier.speaker == repeat.later.speaker) == is_one_speaker);
        let count = repeats.iter().unique_by(|own| &own.later.id).count();
        if let Some(Repeat { later, stream, .. }) = repeats.first() {
            let example = &later.id;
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
        let mut speakers = model.enrolment.iter().map(|&at| round.sides[at].speaker);
        let differs = |key: &Vec<bool>| round.same_speaker(model).ne(key.iter().copied());
        if !speakers.all_equal() || labels.as_ref().is_some_and(differs) {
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
