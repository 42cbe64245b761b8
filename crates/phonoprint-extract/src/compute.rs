//! From a side's segments to the features of one view.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use phonoprint_config::{SourceSpec, StreamSpec, TokenSpec};
use phonoprint_corpus::Token;
use speech_features::{FramesBuilder, Phone, SyllablesBuilder};

use crate::counting::{count, strings, with_counting};
use crate::english::measure_style;
use crate::segment::{Body, Segment};
use crate::{Error, Features, Form, Need, Result, SparseVector, traits};

/// The features that `need` asks for, unless the segments hold no speech. For prose, the
/// segments are already [joined](crate::prose::joined).
pub(crate) fn compute_features(
    stream: &StreamSpec,
    need: &Need,
    segments: &[Segment],
) -> Result<Option<Features>> {
    let Some(first) = segments.first() else {
        return Ok(None);
    };
    let path = &first.origin.path;
    let in_side = |error| Error::bad_file(path, error);
    let features = match (&need.view.form, &stream.source) {
        (Form::Counts(counting), _) if counting.is_prose => Features::Counts(Arc::new(count(
            &TokenSpec::default(),
            need.order,
            segments,
        )?)),
        (Form::Style, _) => match &first.body {
            Body::Tokens(words) => Features::Measures(Arc::new(measure_style(words))),
            _ => return Ok(None),
        },
        (Form::Counts(counting), _) => {
            let spec = with_counting(&stream.tokens, counting);
            Features::Counts(Arc::new(count(&spec, need.order, segments)?))
        }
        (Form::Tokens, _) => Features::Tokens(Arc::new(strings(&stream.tokens, segments)?)),
        (Form::Vector, _) => Features::Vector(mean_vector(segments)?),
        (Form::Traits, _) => match traits::sum(segments)? {
            Some(traits) => Features::Traits(Arc::new(traits)),
            None => return Ok(None),
        },
        (Form::Frames, SourceSpec::Audio(audio)) => {
            let builder = FramesBuilder::new(&audio.frames).map_err(Error::setup)?;
            let mut builder = builder.with_phone_set(&audio.phones);
            each_piece(segments, |samples, phones| match phones {
                Some(phones) => builder.add_with_phones(samples, phones),
                None => builder.add(samples),
            })?;
            let frames = builder.finish().map_err(in_side)?;
            warn_of_unknown(&frames.unknown_phones, path);
            Features::Frames(Arc::new(frames))
        }
        (Form::Syllables, SourceSpec::Audio(audio)) => {
            let mut builder = SyllablesBuilder::new(&audio.phones);
            each_piece(segments, |samples, phones| {
                builder.add(samples, phones.unwrap_or_default())
            })?;
            let syllables = builder.finish().map_err(in_side)?;
            warn_of_unknown(&syllables.unknown_phones, path);
            Features::Syllables(Arc::new(syllables))
        }
        (Form::Frames | Form::Syllables | Form::Signal, _) => return Ok(None),
    };
    Ok((features.speech() > 0.0).then_some(features))
}

fn warn_of_unknown(phones: &[String], path: &Path) {
    if !phones.is_empty() {
        let path = path.display();
        tracing::warn!("{path}: the phones {phones:?} have no class; list them in `phone_classes`");
    }
}

fn each_piece(
    segments: &[Segment],
    mut add: impl FnMut(&[f32], Option<&[Phone]>) -> Result<(), speech_features::Error>,
) -> Result<()> {
    for segment in segments {
        if let Body::Speech { samples, phones } = &segment.body {
            let timed = phones.as_deref().map(timed_phones);
            add(samples, timed.as_deref())
                .map_err(|error| Error::bad_file(&segment.origin.path, error))?;
        }
    }
    Ok(())
}

fn timed_phones(tokens: &[Token]) -> Vec<Phone<'_>> {
    let phones = tokens.iter().filter_map(|token| {
        Some(Phone {
            label: &token.label,
            start: token.start?,
            end: token.end?,
        })
    });
    phones.collect()
}

/// A side with several vectors gets their mean.
fn mean_vector(segments: &[Segment]) -> Result<Arc<SparseVector>> {
    let mut mean: BTreeMap<u32, f64> = BTreeMap::new();
    let mut dimensions = None;
    for segment in segments {
        let Body::Vector(vector) = &segment.body else {
            continue;
        };
        if segments.len() == 1 {
            return Ok(vector.clone());
        }
        if let (Some(earlier), Some(own)) = (dimensions, vector.dimensions)
            && earlier != own
        {
            let problem = format!(
                "has {own} dimensions where the side's other vectors have {earlier}; make them alike"
            );
            return Err(Error::bad_file(&segment.origin.path, problem));
        }
        dimensions = dimensions.or(vector.dimensions);
        for (&column, &value) in vector.columns.iter().zip(&vector.values) {
            *mean.entry(column).or_default() += f64::from(value) / segments.len() as f64;
        }
    }
    Ok(Arc::new(SparseVector {
        dimensions,
        columns: mean.keys().copied().collect(),
        values: mean.values().map(|&value| value as f32).collect(),
    }))
}
