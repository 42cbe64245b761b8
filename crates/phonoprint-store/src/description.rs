//! Phonetic descriptions: of any recordings, and of the speakers that a case's are shown beside.

use std::collections::BTreeMap;

use phonoprint_audio::Clip;
use phonoprint_corpus::Span;
use phonoprint_error::Result;
use phonoprint_extract::{Cancellation, Workspace, cut_excerpts, measure_phonetics};
use phonoprint_report::{DescribedSample, Description, Example, Recording};
use rayon::prelude::*;
use speech_features::{Phonetics, Point};

use crate::Material;

/// The sounds that get an example: the corners of the vowel chart, and a sibilant.
const EXAMPLES: [(&str, &str); 4] = [("IY", "i"), ("AE", "æ"), ("AA", "ɑ"), ("S", "s")];

/// Measures each of some `samples` of audio, which come with their names. Only `with_clips` does the page hold any of their sound.
pub fn describe(
    samples: &[(String, Material)],
    with_clips: bool,
    workspace: &Workspace,
) -> Result<Description> {
    let task = workspace.start("describing", samples.len())?;
    let one = |(name, material): &(String, Material)| {
        let sample = describe_sample(
            name,
            &material.clips()?,
            with_clips,
            workspace.cancellation(),
        );
        task.advance(1).and(sample)
    };
    Ok(Description {
        samples: Vec::from_par_iter(samples.par_iter().map(one))
            .into_iter()
            .collect::<Result<_>>()?,
        population: None,
    })
}

pub(crate) fn describe_sample(
    name: &str,
    clips: &[Clip],
    with_clips: bool,
    cancellation: &Cancellation,
) -> Result<DescribedSample> {
    let phonetics = measure_phonetics(clips, cancellation)?;
    let (mut recordings, mut examples) = (Vec::new(), Vec::new());
    for (file, clip) in clips.iter().enumerate() {
        recordings.push(Recording {
            file: clip.file.path().to_string_lossy().into(),
            coding: clip.coding()?,
        });
        let typical = EXAMPLES
            .into_iter()
            .filter_map(|(label, ipa)| Some((ipa, typical(&phonetics, label)?)));
        let typical =
            Vec::from_iter(typical.filter(|(_, point)| with_clips && point.phone.file == file));
        if !typical.is_empty() {
            let spans = typical.iter().map(|(_, Point { phone, .. })| Span {
                start: phone.start,
                end: phone.end,
            });
            let excerpts = cut_excerpts(clip, &Vec::from_iter(spans))?;
            examples.extend(
                typical
                    .into_iter()
                    .zip(excerpts)
                    .map(|((ipa, point), clip)| Example {
                        ipa,
                        point: point.clone(),
                        clip,
                    }),
            );
        }
    }
    Ok(DescribedSample {
        name: name.into(),
        recordings,
        phonetics,
        examples,
    })
}

/// Each figure of another speaker's recordings, by its name. There are none without a recording.
pub(crate) fn values_of(
    clips: &[Clip],
    cancellation: &Cancellation,
) -> Result<BTreeMap<String, f64>> {
    if clips.is_empty() {
        return Ok(BTreeMap::new());
    }
    let rows = measure_phonetics(clips, cancellation)?.rows().into_iter();
    Ok(rows.map(|row| (row.name, row.value)).collect())
}

/// The token of a sound that is nearest to its medians.
fn typical<'a>(phonetics: &'a Phonetics, label: &str) -> Option<&'a Point> {
    let figures = match phonetics.vowels.iter().find(|vowel| vowel.label == label) {
        Some(vowel) => vec![vowel.f1, Some(vowel.f2)],
        None => vec![Some(phonetics.sibilants.s.filter(|_| label == "S")?)],
    };
    let distance = |point: &Point| {
        point
            .hertz
            .iter()
            .zip(&figures)
            .filter_map(|(own, figure)| Some((own / figure.as_ref()?.median).ln().abs()))
            .sum::<f64>()
    };
    let points = phonetics
        .points
        .iter()
        .filter(|point| point.phone.label == label);
    points.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
