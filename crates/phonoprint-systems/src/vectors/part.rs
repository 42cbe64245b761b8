//! One feature set of a vector: its source, its scaling and its weight.

use feature_norm::{Emphasis, Matrix, Scaling};
use phonoprint_config::PartSpec;
use phonoprint_extract::Side;

use super::matrices::mean_squared_distance;
use super::source;
use crate::stored::Part;
use crate::{Context, Result};

/// The fitted part, and the background's rows.
pub(super) fn fit(
    spec: &PartSpec,
    background: &[Side],
    speakers: &[usize],
    context: &Context,
) -> Result<(Part, Matrix)> {
    let source = source::fit(spec, background, context)?;
    let mut matrix = source.matrix(background)?;

    let settings = spec.scaling.settings(|cap| context.value(cap));
    let frequencies = source
        .vocabulary()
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
        let mut matrix = self.source.matrix(sides)?;
        self.scaling.apply(&mut matrix)?;
        if let Some(emphasis) = &self.emphasis {
            emphasis.apply(&mut matrix)?;
        }
        matrix.scale(self.factor);
        Ok(matrix)
    }
}
