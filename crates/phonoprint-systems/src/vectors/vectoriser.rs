//! Fitting all the steps from a side to its vector, and applying them.

use std::collections::HashSet;
use std::sync::Arc;

use feature_norm::{Matrix, Vectors};
use phonoprint_config::VectorSpec;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use super::matrices::Stack;
use super::{part, transforms};
use crate::split::{numbered, thinned};
use crate::stored::Vectoriser;
use crate::{Context, Evidence, Trials};

pub(crate) fn needs(spec: &VectorSpec) -> Needs {
    spec.parts
        .iter()
        .map(|part| part.features.needs(&part.stream))
        .collect()
}

pub(crate) fn fit(
    spec: &VectorSpec,
    background: &[Side],
    context: &Context,
) -> Result<Arc<Vectoriser>> {
    let sides = some_speakers(background, spec.fit_sides);
    Ok(fit_on_all(spec, &sides, context)?.0)
}

/// The fitted steps, and the whole background's rows before the chain of transforms.
pub(crate) fn fit_with_rows(
    spec: &VectorSpec,
    background: &[Side],
    context: &Context,
) -> Result<(Arc<Vectoriser>, Matrix)> {
    if some_speakers(background, spec.fit_sides).len() == background.len() {
        return fit_on_all(spec, background, context);
    }
    let vectoriser = fit(spec, background, context)?;
    let matrix = vectoriser.matrix(background)?;
    Ok((vectoriser, matrix))
}

/// All the sides, or about `most` of them: those of speakers at even steps.
fn some_speakers(sides: &[Side], most: Option<usize>) -> Vec<Side> {
    /// Variation between speakers cannot be learned from fewer, however many sides each has.
    const LEAST_SPEAKERS: usize = 200;
    let speakers = speaker_labels(sides);
    let all = Vec::from_iter(0..speakers.iter().max().map_or(0, |last| last + 1));
    let share = most.map_or(all.len(), |most| all.len() * most / sides.len().max(1));
    let chosen: HashSet<&usize> = thinned(&all, share.max(LEAST_SPEAKERS)).collect();
    let labelled = sides.iter().zip(&speakers);
    let kept = labelled.filter(|(_, speaker)| chosen.contains(speaker));
    kept.map(|(side, _)| side.clone()).collect()
}

fn fit_on_all(
    spec: &VectorSpec,
    background: &[Side],
    context: &Context,
) -> Result<(Arc<Vectoriser>, Matrix)> {
    let speakers = speaker_labels(background);
    let fitted = spec
        .parts
        .iter()
        .map(|part| part::fit(part, background, &speakers, context));
    let (parts, mut matrices): (Vec<_>, Vec<Matrix>) = fitted.collect::<Result<_>>()?;
    let matrix = if matrices.len() == 1 {
        matrices.remove(0)
    } else {
        let mut stack = Stack::new(matrices.iter().map(Matrix::cols).sum());
        stack.push_beside(&matrices);
        stack.finish()
    };
    drop(matrices);
    context.check_cancellation()?;
    let chain = transforms::fit(spec, &matrix, &speakers, context)?;
    Ok((Arc::new(Vectoriser { parts, chain }), matrix))
}

impl Vectoriser {
    /// A row for each side, before the chain of transforms.
    pub(crate) fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        Stack::of_sides(
            self.chain.columns(),
            sides,
            |some| self.parts.iter().map(|part| part.matrix(some)).collect(),
            |stack, matrices: Vec<Matrix>| stack.push_beside(&matrices),
        )
    }

    /// A row for each side, after the chain of transforms.
    pub(crate) fn vectors(&self, sides: &[Side]) -> Result<Vectors> {
        Ok(self.chain.apply(&self.matrix(sides)?)?)
    }

    /// The stream of its first part.
    pub(crate) fn stream(&self) -> &str {
        &self.parts[0].source.view.stream
    }

    /// The evidence for `score`, given each column's contribution and slope. What they leave is the offset.
    pub(crate) fn evidence(
        &self,
        trial: &Trials,
        contributions: &[f64],
        slopes: &[f64],
        score: f64,
    ) -> Result<Evidence> {
        let (mut terms, model) = (Vec::new(), &trial.models[0]);
        let test = &trial.sides[model.tests[0]];
        let mut columns = 0..0;
        for part in &self.parts {
            columns = columns.end..columns.end + part.source.fitted.columns();
            let of_row = slopes[columns.clone()]
                .iter()
                .map(|slope| slope * f64::from(part.factor));
            let is_unscaled = part.scaling.is_none() && part.emphasis.is_none();
            let slopes = is_unscaled.then(|| Vec::from_iter(of_row));
            let (known, own) = (trial.enrolment(model), &contributions[columns.clone()]);
            terms.extend(part.source.terms(known, test, own, slopes.as_deref())?);
        }
        let mut evidence = Evidence { terms, offset: 0.0 };
        evidence.offset = score - evidence.total();
        Ok(Evidence::sum([evidence]))
    }
}

/// Each side's speaker as an integer, counted in order of first appearance.
pub(crate) fn speaker_labels(sides: &[Side]) -> Vec<usize> {
    numbered(sides.iter().map(|side| &side.speaker))
}
