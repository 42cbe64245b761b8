//! From sides to vectors: one or more scaled parts, side by side, then a chain of transforms.

pub(crate) mod acoustic;
mod matrices;
pub(crate) mod ngrams;
mod part;
mod products;
mod scaling;
mod source;
mod transforms;

use std::collections::HashMap;

use feature_norm::{Chain, Matrix};
use phonoprint_extract::{Counting, Form, Needs, Side};
use phonoprint_settings::{Key, Kind, Section};
use serde::{Deserialize, Serialize};

use self::matrices::Stack;
use self::part::{Part, PartRecipe};
pub(crate) use self::products::{Products, with_products};
pub(crate) use self::transforms::Transform;
use crate::models::{RELEVANCE, STREAM};
use crate::{Catalogue, Context, Error, Evidence, Result, Trials};

/// Sides are vectorised this many at a time, which bounds the copies made on the way.
const SIDES_AT_ONCE: usize = 512;

const PARTS: Key = Key::new(
    "parts",
    Kind::List(&Kind::Table),
    "Several feature sets in one vector. Each table may set `stream`, `weight` and the keys above, and takes the rest \
     from the system.",
);

/// The keys that describe one part.
fn part_keys() -> Vec<Key> {
    let ngrams = [ngrams::ORDERS, ngrams::MIN_COUNT, ngrams::TOP];
    [
        &ngrams[..],
        &Counting::KEYS,
        acoustic::KEYS,
        scaling::KEYS,
        &[part::EMPHASIS, part::WEIGHT],
    ]
    .concat()
}

pub(crate) fn keys() -> Vec<Key> {
    [&part_keys()[..], &[PARTS], transforms::KEYS].concat()
}

/// Whether a system chooses its own features, beyond tuning those of a default recipe.
pub(crate) fn describes_features(section: &Section) -> bool {
    [
        ngrams::ORDERS,
        scaling::SCALING,
        scaling::CAP,
        PARTS,
        transforms::TRANSFORMS,
        transforms::NAP,
        transforms::PCA,
    ]
    .iter()
    .any(|key| section.has(key))
}

/// How a system turns sides into vectors.
pub struct VectorRecipe {
    parts: Vec<PartRecipe>,
    pub(crate) transforms: Vec<Transform>,
}

impl VectorRecipe {
    pub(crate) fn read(
        section: &mut Section,
        catalogue: &Catalogue,
        usual_transforms: &[&str],
    ) -> phonoprint_settings::Result<Self> {
        let parts = if section.has(&PARTS) {
            let known = [&part_keys()[..], &[STREAM, RELEVANCE]].concat();
            section.each(&PARTS, &known, |index, part| {
                PartRecipe::read(part, catalogue, Some(index))
            })?
        } else {
            vec![PartRecipe::read(section, catalogue, None)?]
        };
        if parts.is_empty() {
            return Err(section.error(PARTS.name, "is empty; list one part or more"));
        }
        Ok(Self {
            parts,
            transforms: transforms::read(section, usual_transforms)?,
        })
    }

    pub(crate) fn needs(&self, needs: &mut Needs) {
        self.parts.iter().for_each(|part| part.source.needs(needs));
    }

    pub(crate) fn has_ngrams(&self) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part.source.view.form, Form::Counts(_)))
    }

    /// The fitted steps, and the background's vectors before the chain.
    pub(crate) fn fit(
        &self,
        background: &[Side],
        context: &Context,
    ) -> Result<(Vectoriser, Matrix)> {
        let speakers = speaker_labels(background);
        let fitted = self
            .parts
            .iter()
            .map(|part| part.fit(background, &speakers, context));
        let (parts, mut matrices): (Vec<Part>, Vec<Matrix>) = fitted.collect::<Result<_>>()?;
        let matrix = if matrices.len() == 1 {
            matrices.remove(0)
        } else {
            let mut stack = Stack::new(matrices.iter().map(Matrix::cols).sum());
            stack.push_beside(&matrices);
            stack.finish()
        };
        drop(matrices);
        Ok((
            Vectoriser {
                parts,
                chain: transforms::fit(&self.transforms, &matrix, &speakers)?,
            },
            matrix,
        ))
    }

    /// The vectors of `sides` as a model would get them after fitting on `background`.
    pub fn export(&self, background: &[Side], sides: &[Side]) -> Result<ExportedVectors> {
        let (vectoriser, _) = self.fit(background, &Context::new(&[]))?;
        let matrix = vectoriser.matrix(sides)?;
        let transformed = (!self.transforms.is_empty())
            .then(|| vectoriser.chain.apply(&matrix))
            .transpose()?;
        Ok(ExportedVectors {
            vectoriser,
            matrix,
            transformed,
        })
    }
}

/// A fitted [`VectorRecipe`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Vectoriser {
    parts: Vec<Part>,
    pub chain: Chain,
}

impl Vectoriser {
    /// A row for each side, before the chain.
    pub fn matrix(&self, sides: &[Side]) -> Result<Matrix> {
        let mut stack = Stack::new(self.chain.columns());
        for sides in sides.chunks(SIDES_AT_ONCE) {
            stack.push_beside(
                &self
                    .parts
                    .iter()
                    .map(|part| part.matrix(sides))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        Ok(stack.finish())
    }

    /// The evidence for `score`, given each column's contribution. What no n-gram accounts for is the offset.
    pub fn evidence(
        &self,
        trial: &Trials,
        mut contributions: &[f64],
        score: f64,
    ) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        for source in self.parts.iter().map(|part| &part.source) {
            let own;
            (own, contributions) = contributions.split_at(source.columns());
            if let Some(vocabulary) = source.vocabulary() {
                evidence
                    .terms
                    .extend(ngrams::terms(&source.view, vocabulary, trial, own)?);
            }
        }
        if self
            .parts
            .iter()
            .all(|part| part.source.vocabulary().is_none())
        {
            return Err(Error::Opaque("a system without n-grams"));
        }
        evidence.offset = score - evidence.total();
        Ok(Evidence::sum([evidence]))
    }
}

/// Vectors for other tools.
pub struct ExportedVectors {
    vectoriser: Vectoriser,
    matrix: Matrix,
    transformed: Option<feature_norm::Vectors>,
}

impl ExportedVectors {
    /// The length of a vector.
    pub fn dimensions(&self) -> usize {
        self.vectoriser.chain.dimensions()
    }

    /// One side's vector in full.
    pub fn row(&self, index: usize) -> Result<Vec<f32>> {
        if let Some(vectors) = &self.transformed {
            return Ok(self
                .vectoriser
                .chain
                .dense_row(vectors, index)?
                .into_iter()
                .map(|value| value as f32)
                .collect());
        }
        Ok(self
            .matrix
            .outer_view(index)
            .map(|row| row.to_dense().to_vec())
            .unwrap_or_default())
    }

    /// The stream and n-gram of each dimension, unless transforms have mixed them.
    pub fn names(&self) -> Option<Vec<(&str, String)>> {
        let parts = self.vectoriser.parts.iter().map(|part| &part.source);
        let names = parts.flat_map(|source| {
            let name = move |column| {
                source.vocabulary().map_or(String::new(), |vocabulary| {
                    vocabulary.ngram(column).to_string()
                })
            };
            (0..source.columns()).map(move |column| (source.view.stream.as_str(), name(column)))
        });
        self.transformed.is_none().then(|| names.collect())
    }
}

/// Each side's speaker as an integer.
pub(crate) fn speaker_labels(sides: &[Side]) -> Vec<usize> {
    let mut labels = HashMap::new();
    let label = |side| {
        let next = labels.len();
        *labels.entry(side).or_insert(next)
    };
    sides
        .iter()
        .map(|side| side.speaker.as_str())
        .map(label)
        .collect()
}
