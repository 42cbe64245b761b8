//! What was run on what, and the caveats that go with it.

use std::collections::{HashMap, HashSet};

use phonoprint_extract::{Extracted, Marks};
use phonoprint_report::{Provenance, Skipped};

use crate::Experiment;
use crate::rounds::Batch;

/// The caveat for a manifest without a `session` column.
pub const NO_SESSIONS: &str =
    "The manifest marks no sessions, so a speaker's sides may share a device and a room.";

impl Experiment {
    pub(crate) fn provenance(&self, extracted: &Extracted, batches: &[Batch]) -> Provenance {
        let sides: Vec<_> = extracted.sides.iter().flatten().collect();
        let speakers: HashSet<&str> = sides.iter().map(|side| &*side.speaker).collect();
        let backgrounds: Vec<String> = batches
            .iter()
            .map(|batch| batch.background.len().to_string())
            .collect();
        let protocol = if self.design.lists.is_some() {
            "trial list".into()
        } else {
            format!("jackknife over {} folds", batches.len())
        };
        let mut facts = vec![
            (
                "Program".to_owned(),
                format!("phonoprint {}", env!("CARGO_PKG_VERSION")),
            ),
            (
                "Manifest".into(),
                self.manifest_path().display().to_string(),
            ),
            (
                "Material".into(),
                format!("{} sides of {} speakers", sides.len(), speakers.len()),
            ),
            ("Protocol".into(), protocol),
            ("Background sides".into(), backgrounds.join(", ")),
        ];
        let scales = extracted
            .scales
            .iter()
            .filter(|(_, scales)| !scales.is_empty());
        facts.extend(scales.map(|(stream, scales)| {
            (
                format!("Acoustic scale of {stream}"),
                format!("{scales:?}").replace(['[', ']'], ""),
            )
        }));

        let mut notes = Vec::new();
        if sides.iter().all(|side| side.session.is_none()) {
            notes.push(format!(
                "{NO_SESSIONS} Error rates may then flatter any system that hears the channel."
            ));
        }
        if batches.iter().any(|batch| batch.labels.is_none()) {
            notes.push("The trials have no key, so there are scores but no metrics.".into());
        }
        notes.extend(
            repeated_material(extracted)
                .into_iter()
                .chain(contradictions(batches)),
        );
        if !extracted.skipped.is_empty() {
            notes.push(format!(
                "{} inputs were left out; metrics.json and report.html list them.",
                extracted.skipped.len()
            ));
        }
        let skipped = extracted.skipped.iter().map(|skipped| Skipped {
            input: skipped.input.clone(),
            reason: skipped.reason.clone(),
        });
        Provenance {
            title: self.config.name.clone(),
            facts,
            notes,
            skipped: skipped.collect(),
            config: Some(self.config.filled.clone()),
        }
    }
}

/// A caveat if a speaker's sides share material.
fn repeated_material(extracted: &Extracted) -> Option<String> {
    let mut seen: HashMap<&str, Marks> = HashMap::new();
    let mut repeats = Vec::new();
    for (side, marks) in extracted
        .sides
        .iter()
        .zip(&extracted.marks)
        .filter_map(|(side, marks)| Some((side.as_ref()?, marks)))
    {
        let earlier = seen.entry(&side.speaker).or_default();
        repeats.extend(marks.is_among(earlier).then_some(&side.id));
        *earlier = Marks::union([&*earlier, marks]);
    }
    Some(format!(
        "{} sides, such as {:?}, repeat material from another side of their speaker, which flatters the error rates.",
        repeats.len(),
        repeats.first()?
    ))
}

/// A caveat if the lists and the manifest disagree on who speaks.
fn contradictions(batches: &[Batch]) -> Option<String> {
    let mut doubtful = Vec::new();
    for Batch { trials, labels, .. } in batches {
        for (index, model) in trials.models.iter().enumerate() {
            let own = labels
                .iter()
                .flat_map(|labels| model.tests.iter().zip(&labels[index]));
            let mut claims = model.enrolment.iter().map(|side| (side, &true)).chain(own);
            doubtful.extend(
                claims
                    .any(|(&side, &is_same)| trials.is_target(model, side) != is_same)
                    .then_some(&model.name),
            );
        }
    }
    Some(format!(
        "For {} models, such as {:?}, the enrolment list or the key contradicts the manifest's speakers; the lists are followed.",
        doubtful.len(),
        doubtful.first()?
    ))
}
