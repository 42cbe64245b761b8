//! Fitting all the steps from a side to its vector, and applying them.

use std::collections::HashSet;
use std::sync::Arc;

use feature_norm::{Matrix, Vectors};
use phonoprint_config::VectorSpec;
use phonoprint_extract::{Needs, Side};

use super::matrices::Stack;
use super::{part, source, transforms};
use crate::split::{numbered, thinned};
use crate::stored::Vectoriser;
use crate::{Context, Error, Evidence, Result, Trials};

pub(crate) fn needs(spec: &VectorSpec) -> Needs {
    spec.parts.iter().map(source::needs).collect()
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

    /// The evidence for `score`, given each column's contribution. What no n-gram or phone
    /// accounts for is the offset.
    pub(crate) fn evidence(
        &self,
        trial: &Trials,
        contributions: &[f64],
        score: f64,
    ) -> Result<Evidence> {
        let mut explained = Vec::new();
        let mut rest = contributions;
        for part in &self.parts {
            let (own, later) = rest.split_at(part.source.columns());
            explained.extend(part.source.terms(trial, own)?);
            rest = later;
        }
        if explained.is_empty() {
            return Err(Error::Opaque("a system without n-grams or traits"));
        }
        let mut evidence = Evidence {
            terms: explained.concat(),
            offset: 0.0,
        };
        evidence.offset = score - evidence.total();
        Ok(Evidence::sum([evidence]))
    }
}

/// Each side's speaker as an integer, counted in order of first appearance.
pub(crate) fn speaker_labels(sides: &[Side]) -> Vec<usize> {
    numbered(sides.iter().map(|side| &side.speaker))
}
