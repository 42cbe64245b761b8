//! Making each form of view from a side's segments.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_corpus::Token;
use speech_features::{FramesBuilder, Phone, SyllablesBuilder};

use crate::segment::{Body, Segment};
use crate::view::Need;
use crate::{Error, Features, Form, Result, SparseVector, Stream};

/// The view, unless there are no segments.
pub(crate) fn make(stream: &Stream, need: &Need, segments: &[Segment]) -> Result<Option<Features>> {
    let Some(first) = segments.first() else {
        return Ok(None);
    };
    let (frame_settings, phone_set) = stream.source.acoustic_settings().unwrap_or_default();
    let in_side = |error| Error::in_file(&first.path, error);
    Ok(Some(match &need.view.form {
        Form::Counts(counting) => Features::Counts(Arc::new(
            stream.tokens.count(counting, need.order, segments)?,
        )),
        Form::Tokens => Features::Tokens(Arc::new(stream.tokens.strings(segments)?)),
        Form::Vector => Features::Vector(mean_vector(segments)?),
        Form::Frames => {
            let mut builder = FramesBuilder::new(&frame_settings)
                .map_err(Error::setup)?
                .with_phone_set(&phone_set);
            each_piece(segments, |samples, phones| match phones {
                Some(phones) => builder.add_with_phones(samples, phones),
                None => builder.add(samples),
            })?;
            let frames = builder.finish().map_err(in_side)?;
            warn_of(&frames.unknown_phones, first);
            Features::Frames(Arc::new(frames))
        }
        Form::Syllables => {
            let mut builder = SyllablesBuilder::new(&phone_set);
            each_piece(segments, |samples, phones| {
                builder.add(samples, phones.unwrap_or_default())
            })?;
            let syllables = builder.finish().map_err(in_side)?;
            warn_of(&syllables.unknown_phones, first);
            Features::Syllables(Arc::new(syllables))
        }
    }))
}

fn warn_of(unknown_phones: &[String], first: &Segment) {
    if !unknown_phones.is_empty() {
        tracing::warn!(
            "{}: the phones {unknown_phones:?} have no class; list them in `phone_classes`",
            first.path.display()
        );
    }
}

fn each_piece(
    segments: &[Segment],
    mut add: impl FnMut(&[f32], Option<&[Phone]>) -> std::result::Result<(), speech_features::Error>,
) -> Result<()> {
    fn phone(token: &Token) -> Option<Phone<'_>> {
        Some(Phone {
            label: &token.label,
            start: token.start?,
            end: token.end?,
        })
    }
    for segment in segments {
        let Body::Speech(samples, tokens) = &segment.body else {
            continue;
        };
        let phones: Option<Vec<Phone>> = tokens
            .as_ref()
            .map(|tokens| tokens.iter().filter_map(phone).collect());
        add(samples, phones.as_deref()).map_err(|error| Error::in_file(&segment.path, error))?;
    }
    Ok(())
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
        if let Some((earlier, own)) = dimensions
            .zip(vector.dimensions)
            .filter(|(earlier, own)| earlier != own)
        {
            let problem = format!(
                "has {own} dimensions where the side's other vectors have {earlier}; make them alike"
            );
            return Err(Error::in_file(&segment.path, problem));
        }
        dimensions = dimensions.or(vector.dimensions);
        for (&column, &value) in vector.columns.iter().zip(&vector.values) {
            *mean.entry(column).or_default() += f64::from(value) / segments.len() as f64;
        }
    }
    let (columns, values) = mean
        .into_iter()
        .map(|(column, value)| (column, value as f32))
        .unzip();
    Ok(Arc::new(SparseVector {
        dimensions,
        columns,
        values,
    }))
}
