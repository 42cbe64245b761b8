//! One feature set of a vector: its source, its scaling and its weight.

use feature_norm::{Emphasis, Matrix, Scaling};
use ngram_counts::{Row, Vocabulary};
use phonoprint_config::PartSpec;
use phonoprint_error::Result;
use phonoprint_extract::{Side, Source};
use rayon::prelude::*;

use super::matrices::{Stack, mean_squared_distance};
use crate::Context;
use crate::stored::Part;

/// The fitted part, and the background's rows.
pub(super) fn fit(
    spec: &PartSpec,
    background: &[Side],
    speakers: &[usize],
    context: &Context,
) -> Result<(Part, Matrix)> {
    let source = context.source(&spec.features, &spec.stream, background)?;
    let mut matrix = unscaled(&source, background)?;

    let settings = spec.scaling.settings(|cap| context.value(cap));
    let frequencies = source
        .fitted
        .get::<Vocabulary>()
        .ok()
        .map(|known| known.background_frequencies());
    let scaling = Scaling::fit(&settings, &matrix, frequencies.as_deref())?;
    scaling.apply(&mut matrix)?;

    let strength = context.value(&spec.emphasis);
    let mut emphasis = None;
    if strength > 0.0 {
        let fitted = emphasis.insert(Emphasis::fit(strength, &matrix, speakers)?);
        fitted.apply(&mut matrix)?;
    }

    let mut factor = 1.0;
    if let Some(weight) = &spec.weight {
        let spread = mean_squared_distance(&matrix);
        if spread > 0.0 {
            factor = (context.value(weight) / spread).sqrt() as f32;
        }
    }
    matrix.scale(factor);
    let part = Part {
        source,
        scaling,
        emphasis,
        factor,
    };
    Ok((part, matrix))
}

impl Part {
    /// A row for each side.
    pub(super) fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        let mut matrix = unscaled(&self.source, sides)?;
        self.scaling.apply(&mut matrix)?;
        if let Some(emphasis) = &self.emphasis {
            emphasis.apply(&mut matrix)?;
        }
        matrix.scale(self.factor);
        Ok(matrix)
    }
}

fn unscaled(source: &Source, sides: &[Side]) -> Result<Matrix> {
    Stack::of_sides(
        source.fitted.columns(),
        sides,
        |some| some.par_iter().map(|side| source.row(side)).collect(),
        |stack, rows: Vec<Row>| rows.iter().for_each(|row| stack.push([row.view()])),
    )
}
