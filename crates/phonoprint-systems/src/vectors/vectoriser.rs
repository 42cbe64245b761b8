//! Fitting all the steps from a side to its vector, and applying them.

use std::collections::HashMap;
use std::sync::Arc;

use feature_norm::{Matrix, Vectors};
use phonoprint_config::VectorSpec;
use phonoprint_extract::{Needs, Side};

use super::matrices::{SIDES_AT_ONCE, Stack};
use super::{ngrams, part, source, transforms};
use crate::stored::Vectoriser;
use crate::{Context, Error, Evidence, Result, Trials};

pub(crate) fn needs(spec: &VectorSpec) -> Needs {
    spec.parts.iter().map(source::needs).collect()
}

/// The fitted steps, and the background's rows before the chain of transforms.
pub(crate) fn fit(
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
    let chain = transforms::fit(&spec.transforms, &matrix, &speakers, context)?;
    Ok((Arc::new(Vectoriser { parts, chain }), matrix))
}

impl Vectoriser {
    /// A row for each side, before the chain of transforms.
    pub(crate) fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        let mut stack = Stack::new(self.chain.columns());
        for sides in sides.chunks(SIDES_AT_ONCE) {
            let matrices = self.parts.iter().map(|part| part.matrix(sides));
            stack.push_beside(&matrices.collect::<Result<Vec<_>>>()?);
        }
        Ok(stack.finish())
    }

    /// A row for each side, after the chain of transforms.
    pub(crate) fn vectors(&self, sides: &[Side]) -> Result<Vectors> {
        Ok(self.chain.apply(&self.matrix(sides)?)?)
    }

    /// The evidence for `score`, given each column's contribution. What no n-gram accounts for is
    /// the offset.
    pub(crate) fn evidence(
        &self,
        trial: &Trials,
        contributions: &[f64],
        score: f64,
    ) -> Result<Evidence> {
        let sources = || self.parts.iter().map(|part| &part.source);
        if sources().all(|source| source.vocabulary().is_none()) {
            return Err(Error::Opaque("a system without n-grams"));
        }
        let mut evidence = Evidence::default();
        let mut first_column = 0;
        for source in sources() {
            if let Some(vocabulary) = source.vocabulary() {
                let of_part = &contributions[first_column..][..source.columns()];
                evidence
                    .terms
                    .extend(ngrams::terms(&source.view, vocabulary, trial, of_part)?);
            }
            first_column += source.columns();
        }
        evidence.offset = score - evidence.total();
        Ok(Evidence::sum([evidence]))
    }
}

/// Each side's speaker as an integer, counted in order of first appearance.
pub(crate) fn speaker_labels(sides: &[Side]) -> Vec<usize> {
    let mut by_name = HashMap::new();
    let mut labels = Vec::new();
    for side in sides {
        let next = by_name.len();
        labels.push(*by_name.entry(&side.speaker).or_insert(next));
    }
    labels
}
