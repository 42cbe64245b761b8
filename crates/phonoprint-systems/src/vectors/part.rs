//! One feature set of a vector: its source, its scaling and its weight.

use feature_norm::{Emphasis, Matrix, Scaling, ScalingSettings};
use phonoprint_extract::{Content, Side};
use phonoprint_settings::{Key, Kind, Section};
use serde::{Deserialize, Serialize};

use super::matrices::mean_squared_distance;
use super::scaling;
use super::source::{Source, SourceRecipe};
use crate::models::STREAM;
use crate::{Catalogue, Context, Result};

pub(super) const EMPHASIS: Key = Key::new(
    "emphasis",
    Kind::Number(0.0, 10.0),
    "How strongly features that vary more between the background's speakers than within them are weighted up. Default 0.",
)
.tuned_over(&[1.5, 0.0, 0.75, 3.0]);
pub(super) const WEIGHT: Key = Key::new(
    "weight",
    Kind::Number(0.0, 1e6),
    "In `parts`: the part's mean squared distance from its mean in the background, after scaling. Default 1 for the \
     first part and `\"auto\"` for the others.",
)
.tuned_over(&[1.0, 0.1, 0.3, 3.0, 10.0]);

pub(super) struct PartRecipe {
    pub source: SourceRecipe,
    scaling: ScalingSettings,
    emphasis: f64,
    weight: Option<f64>,
}

impl PartRecipe {
    /// `index` is the part's place in `parts`, if there is such a list.
    pub fn read(
        section: &mut Section,
        catalogue: &Catalogue,
        index: Option<usize>,
    ) -> phonoprint_settings::Result<Self> {
        let stream = catalogue.stream_of(section, &STREAM, "speech or vectors", |content| {
            content != Content::Scores
        })?;
        let usual_weight = |index| {
            if index == 0 {
                toml::Value::from(1.0)
            } else {
                "auto".into()
            }
        };
        Ok(Self {
            source: SourceRecipe::read(section, stream)?,
            scaling: scaling::read(section, stream.content())?,
            emphasis: section.or(&EMPHASIS, 0.0)?,
            weight: index
                .map(|index| section.or(&WEIGHT, usual_weight(index)))
                .transpose()?,
        })
    }

    /// The fitted part, and the background's rows.
    pub fn fit(
        &self,
        background: &[Side],
        speakers: &[usize],
        context: &Context,
    ) -> Result<(Part, Matrix)> {
        let source = self.source.fit(background, context)?;
        let mut matrix = source.matrix(background)?;
        let frequencies = source
            .vocabulary()
            .map(|vocabulary| vocabulary.background_frequencies());
        let scaling = Scaling::fit(&self.scaling, &matrix, frequencies.as_deref())?;
        scaling.apply(&mut matrix)?;
        let emphasis = (self.emphasis > 0.0)
            .then(|| Emphasis::fit(self.emphasis, &matrix, speakers))
            .transpose()?;
        emphasis
            .iter()
            .try_for_each(|emphasis| emphasis.apply(&mut matrix))?;
        let factor = match self
            .weight
            .map(|weight| (weight, mean_squared_distance(&matrix)))
        {
            Some((weight, spread)) if spread > 0.0 => (weight / spread).sqrt() as f32,
            _ => 1.0,
        };
        matrix.scale(factor);
        Ok((
            Part {
                source,
                scaling,
                emphasis,
                factor,
            },
            matrix,
        ))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub source: Source,
    scaling: Scaling,
    emphasis: Option<Emphasis>,
    factor: f32,
}

impl Part {
    pub fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        let mut matrix = self.source.matrix(sides)?;
        self.scaling.apply(&mut matrix)?;
        self.emphasis
            .iter()
            .try_for_each(|emphasis| emphasis.apply(&mut matrix))?;
        matrix.scale(self.factor);
        Ok(matrix)
    }
}
