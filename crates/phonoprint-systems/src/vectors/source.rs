//! From one view of a side to an unscaled vector.

use std::sync::Arc;

use acoustic_models::{Cepstral, CepstralSettings, Durations, Mllr, Prosody, Traits};
use feature_norm::Matrix;
use ngram_counts::{Row, Vocabulary};
use phonoprint_config::{FeatureSpec, PartSpec};
use phonoprint_extract::{Form, Needs, Side, View};
use rayon::prelude::*;

use super::matrices::Stack;
use super::{durations, ngrams, traits};
use crate::stored::{Fitted, Source};
use crate::{Context, Error, Result, Term, Trials};

fn view(spec: &PartSpec) -> View {
    let form = match &spec.features {
        FeatureSpec::Ngrams(ngrams) => return ngrams::view(ngrams),
        FeatureSpec::Outside => Form::Vector,
        FeatureSpec::Supervector(_) | FeatureSpec::Mllr(_) => Form::Frames,
        FeatureSpec::Prosody(_) => Form::Syllables,
        FeatureSpec::Traits { .. } => Form::Traits,
        FeatureSpec::Durations => Form::Tokens,
    };
    View::new(&spec.stream, form)
}

pub(super) fn needs(spec: &PartSpec) -> Needs {
    match &spec.features {
        FeatureSpec::Ngrams(ngrams) => ngrams::needs(ngrams),
        _ => Needs::of(view(spec), 0),
    }
}

pub(super) fn fit(spec: &PartSpec, background: &[Side], context: &Context) -> Result<Source> {
    let view = view(spec);
    let key = (view.clone(), spec.features.clone());
    let fitted = match &spec.features {
        FeatureSpec::Ngrams(ngrams) => Fitted::Ngrams(ngrams::fit(ngrams, background, context)?),
        FeatureSpec::Outside => fit_outside(&view, background)?,
        FeatureSpec::Supervector(settings) => {
            Fitted::Supervector(fit_cepstral(settings, &view, background, context)?)
        }
        FeatureSpec::Mllr(settings) => {
            let frames = background.iter().map(|side| Ok(side.frames(&view)?));
            Fitted::Mllr(context.once(key, background, || Mllr::fit(settings, frames))?)
        }
        &FeatureSpec::Traits { relevance } => {
            let sides = background.iter().map(|side| Ok(side.traits(&view)?));
            Fitted::Traits(context.once(key, background, || Traits::fit(relevance, sides))?)
        }
        FeatureSpec::Durations => {
            let sides = background
                .iter()
                .map(|side| durations::of_side(side, &view));
            Fitted::Durations(context.once(key, background, || Durations::fit(sides))?)
        }
        FeatureSpec::Prosody(settings) => {
            let syllables = background.iter().map(|side| Ok(side.syllables(&view)?));
            Fitted::Prosody(context.once(key, background, || Prosody::fit(settings, syllables))?)
        }
    };
    Ok(Source { view, fitted })
}

pub(crate) fn fit_cepstral(
    settings: &CepstralSettings,
    view: &View,
    background: &[Side],
    context: &Context,
) -> Result<Arc<Cepstral>> {
    let frames = background.iter().map(|side| Ok(side.frames(view)?));
    let key = (view.clone(), settings.clone());
    context.once(key, background, || Cepstral::fit(settings, frames))
}

fn fit_outside(view: &View, background: &[Side]) -> Result<Fitted> {
    let mut columns = 1;
    let mut is_fixed = true;
    for side in background {
        let vector = side.vector(view)?;
        let used = vector.columns.last().map_or(0, |&last| last as usize + 1);
        columns = columns.max(vector.dimensions.unwrap_or(used));
        is_fixed &= vector.dimensions.is_some();
    }
    Ok(Fitted::Outside { columns, is_fixed })
}

impl Source {
    pub(super) fn vocabulary(&self) -> Option<&Vocabulary> {
        match &self.fitted {
            Fitted::Ngrams(vocabulary) => Some(vocabulary),
            _ => None,
        }
    }

    pub(super) fn columns(&self) -> usize {
        match &self.fitted {
            Fitted::Ngrams(vocabulary) => vocabulary.len(),
            Fitted::Outside { columns, .. } => *columns,
            Fitted::Supervector(model) => model.dimension(),
            Fitted::Mllr(model) => model.dimension(),
            Fitted::Prosody(model) => model.dimension(),
            Fitted::Traits(model) => model.dimension(),
            Fitted::Durations(model) => model.dimension(),
        }
    }

    /// A row for each side.
    pub(super) fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        Stack::of_sides(
            self.columns(),
            sides,
            |some| some.par_iter().map(|side| self.row(side)).collect(),
            |stack, rows: Vec<Row>| rows.iter().for_each(|row| stack.push([row.view()])),
        )
    }

    /// Its columns' contributions by n-gram or by phone, if it has either.
    pub(super) fn terms(&self, trial: &Trials, contributions: &[f64]) -> Result<Option<Vec<Term>>> {
        Ok(Some(match &self.fitted {
            Fitted::Ngrams(known) => ngrams::terms(&self.view, known, trial, contributions)?,
            Fitted::Traits(model) => traits::terms(&self.view, model, trial, contributions)?,
            Fitted::Durations(model) => durations::terms(&self.view, model, trial, contributions)?,
            _ => return Ok(None),
        }))
    }

    fn row(&self, side: &Side) -> Result<Row> {
        let view = &self.view;
        let dense = match &self.fitted {
            Fitted::Ngrams(vocabulary) => return Ok(vocabulary.frequencies(&*side.counts(view)?)),
            Fitted::Outside { is_fixed, .. } => return self.outside_row(side, *is_fixed),
            Fitted::Supervector(model) => model.vector(&*side.frames(view)?)?,
            Fitted::Mllr(model) => model.vector(&*side.frames(view)?)?,
            Fitted::Prosody(model) => model.vector(&*side.syllables(view)?)?,
            Fitted::Traits(model) => model.vector(&*side.traits(view)?)?,
            Fitted::Durations(model) => model.vector(&durations::of_side(side, view)?)?,
        };
        let (columns, values) = (0..).zip(dense).filter(|&(_, value)| value != 0.0).unzip();
        Ok(Row::new(self.columns(), columns, values))
    }

    fn outside_row(&self, side: &Side, is_fixed: bool) -> Result<Row> {
        let (vector, width) = (side.vector(&self.view)?, self.columns());
        if let Some(dimensions) = vector.dimensions
            && is_fixed
            && dimensions != width
        {
            return Err(Error::Side {
                side: side.id.clone(),
                problem: format!(
                    "has {dimensions} dimensions in stream {:?} where others have {width}; make \
                     them alike",
                    self.view.stream
                ),
            });
        }
        let kept = vector
            .columns
            .partition_point(|&column| (column as usize) < width);
        let (columns, values) = (&vector.columns[..kept], &vector.values[..kept]);
        Ok(Row::new(width, columns.into(), values.into()))
    }
}
