//! The phonetic measures of a case's samples, beside those of its population.

use std::collections::BTreeMap;

use phonoprint_error::Result;
use phonoprint_extract::{Cancellation, recordings_of};
use phonoprint_report::{DescribedSample, Description, PopulationValues, Spread};
use speech_features::Phonetics;

use crate::Store;
use crate::cases::compared::Compared;
use crate::cases::examined::Examined;
use crate::description::describe_sample;
use crate::disk::format::PlainValues;

/// A measure that fewer speakers than this have gets no spread.
const FEWEST: usize = 5;
/// The report warns if the median pitch of both samples is more than this many semitones from the references' median.
/// Six semitones are half an octave.
const OTHER_PITCH: f64 = 6.0;

/// There is none unless the samples are recordings.
pub(crate) fn describe_case(
    store: &Store,
    compared: &Compared,
    values: Option<&PlainValues>,
    with_clips: bool,
    cancellation: &Cancellation,
) -> Result<Option<Description>> {
    if !store
        .model
        .streams
        .values()
        .any(|stream| stream.has_audio())
    {
        return Ok(None);
    }
    let describe = |name: &str, sides: &[Examined]| {
        let clips = sides
            .iter()
            .map(|side| recordings_of(&side.inputs, &store.model.streams));
        describe_sample(
            name,
            &clips.collect::<Result<Vec<_>>>()?.concat(),
            with_clips,
            cancellation,
        )
    };
    let (known, questioned) = rayon::join(
        || describe("Known", &compared.known),
        || describe("Questioned", std::slice::from_ref(&compared.questioned)),
    );
    let group = compared.rating.speaker.group.as_ref();
    let (speakers, whose) = match &store.references {
        Some(references) => (
            Vec::from_iter(references.file.speakers.iter().map(|own| &own.phonetics)),
            "references".into(),
        ),
        None => {
            let all = values.iter().flat_map(|values| &values.described);
            let own = all.filter(|own| group.is_none() || own.group.as_ref() == group);
            let of_group = group
                .map(|group| format!(" of the group “{group}”"))
                .unwrap_or_default();
            (
                own.map(|own| &own.phonetics).collect(),
                format!("background speakers{of_group}"),
            )
        }
    };
    Ok(Some(Description {
        samples: vec![known?, questioned?],
        population: (speakers.len() >= FEWEST).then(|| PopulationValues {
            whose: format!("{} {whose}", speakers.len()),
            spreads: spreads(&speakers),
        }),
    }))
}

/// A warning if both samples' pitch is far from the references', as it is if those are of the other sex.
pub(crate) fn caveat_on_pitch(store: &Store, description: &Description) -> Option<String> {
    let usual = description
        .population
        .as_ref()?
        .spreads
        .get(Phonetics::MEDIAN_PITCH)?
        .median;
    let is_far = |sample: &DescribedSample| {
        let pitch = sample.phonetics.f0.as_ref();
        pitch.is_some_and(|own| 12.0 * (own.middle.median / usual).log2().abs() > OTHER_PITCH)
    };
    let warning = "Both samples are much higher or lower in pitch than most of the references, who may be of the \
        other sex. If so, they are the wrong people to compare with, and the ratio should not be relied on.";
    (store.references.is_some() && description.samples.iter().all(is_far)).then(|| warning.into())
}

fn spreads(speakers: &[&BTreeMap<String, f64>]) -> BTreeMap<String, Spread> {
    let mut by_name: BTreeMap<&String, Vec<f64>> = BTreeMap::new();
    for (name, &value) in speakers.iter().copied().flatten() {
        by_name.entry(name).or_default().push(value);
    }
    by_name.retain(|_, values| values.len() >= FEWEST);
    by_name
        .into_iter()
        .map(|(name, values)| (name.clone(), Spread::of(values)))
        .collect()
}
