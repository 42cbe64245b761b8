//! The cosine between the test's vector and the mean of the enrolment's, less what a shared
//! topic adds to it.

use std::ops::Range;
use std::sync::Arc;

use feature_norm::{DenseMatrix, Vectors};
use phonoprint_config::CosineSpec;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};

use super::topic;
use crate::stored::{AnySystem, Cosine, CosineModel, Enrolment, Layers, Vectoriser, foreign_model};
use crate::vectors::products::{Products, with_products};
use crate::vectors::vectoriser;
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials};

impl Recipe for CosineSpec {
    fn needs(&self) -> Needs {
        Needs::from_iter([vectoriser::needs(&self.vectors), topic::needs(self)])
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let mut cosine = Cosine::of(vectoriser::fit(&self.vectors, background, context)?);
        cosine.topic = topic::fit(&cosine, self, background, context)?;
        Ok(AnySystem::Cosine(cosine))
    }
}

/// One model's scores, and in each layer the squared length of the sum of its sides.
#[derive(Clone, Default)]
pub(crate) struct ScoredModel {
    pub scores: Vec<f64>,
    pub squares: Vec<f64>,
}

/// The products of some sides, the rows, with some others, the columns.
pub(crate) struct Table(Vec<TableLayer>);

struct TableLayer {
    weight: f64,
    products: DenseMatrix,
    column_factors: Vec<f64>,
}

impl Cosine {
    pub(super) fn of(vectoriser: Arc<Vectoriser>) -> Self {
        let topic = None;
        Self { vectoriser, topic }
    }

    pub(crate) fn vectors(&self, sides: &[Side]) -> Result<Layers> {
        let layers = self
            .layers()
            .map(|(_, vectoriser)| vectoriser.vectors(sides));
        layers.collect::<Result<_>>().map(Layers)
    }

    /// The models' positions are rows of `vectors`.
    pub(crate) fn score_vectors(
        &self,
        vectors: &Layers,
        models: &[Model],
    ) -> Result<Vec<ScoredModel>> {
        let mut all = vec![ScoredModel::default(); models.len()];
        for (layer, ((weight, _), vectors)) in self.layers().zip(&vectors.0).enumerate() {
            let factors = factors(vectors);
            let of_layer = with_products(vectors, models, |model, products| {
                let (square, with_tests) = match CosineModel::of(model)? {
                    Some(own) => (
                        own.squares[layer],
                        own.products(layer, vectors, &model.tests)?,
                    ),
                    None => (model_square(vectors, model, &products), products.with_tests),
                };
                let of_model = weight * inverse_length(square);
                let by_test =
                    with_tests.chunks_exact((with_tests.len() / model.tests.len().max(1)).max(1));
                let cosine = |(products, &test): (&[f64], &usize)| {
                    products.iter().sum::<f64>() * of_model * factors[test]
                };
                Ok((
                    square,
                    by_test.zip(&model.tests).map(cosine).collect::<Vec<f64>>(),
                ))
            })?;
            for (model, (square, scores)) in all.iter_mut().zip(of_layer) {
                if model.squares.is_empty() {
                    model.scores = scores;
                } else {
                    model
                        .scores
                        .iter_mut()
                        .zip(scores)
                        .for_each(|(sum, more)| *sum += more);
                }
                model.squares.push(square);
            }
        }
        Ok(all)
    }

    pub(crate) fn table(&self, rows: &Layers, columns: &Layers) -> Result<Table> {
        let mut layers = Vec::new();
        for (((weight, _), rows), columns) in self.layers().zip(&rows.0).zip(&columns.0) {
            layers.push(TableLayer {
                weight,
                products: rows.inner_products(columns)?,
                column_factors: factors(columns),
            });
        }
        Ok(Table(layers))
    }

    pub(crate) fn model(&self, sides: &[Side]) -> Result<CosineModel> {
        let vectors = self.vectors(sides)?;
        let model = Model {
            enrolment: (0..sides.len()).collect(),
            ..Model::default()
        };
        Ok(CosineModel {
            squares: self.score_vectors(&vectors, &[model])?.remove(0).squares,
            vectors,
            cohort: None,
        })
    }

    /// The score is the sum of each of these cosines times its weight.
    fn layers(&self) -> impl Iterator<Item = (f64, &Vectoriser)> {
        let topic = self.topic.iter();
        let topic = topic.map(|topic| (-topic.slope, &*topic.cosine.vectoriser));
        [(1.0, &*self.vectoriser)].into_iter().chain(topic)
    }
}

impl Table {
    /// The scores of some columns against the model of some rows, whose sums have these `squares`.
    pub fn scores(&self, rows: &[usize], squares: &[f64], columns: Range<usize>) -> Vec<f64> {
        let mut scores = vec![0.0; columns.len()];
        for (layer, &square) in self.0.iter().zip(squares) {
            let of_model = layer.weight * inverse_length(square);
            for &row in rows {
                let products = &layer.products.row(row)[columns.clone()];
                let terms = products.iter().zip(&layer.column_factors[columns.clone()]);
                for (score, (product, factor)) in scores.iter_mut().zip(terms) {
                    *score += product * of_model * factor;
                }
            }
        }
        scores
    }
}

impl Layers {
    pub(crate) fn rows(&self) -> usize {
        self.0.first().map_or(0, Vectors::rows)
    }

    /// One row's squared length in each layer.
    pub(crate) fn squares(&self, row: usize) -> Vec<f64> {
        self.0
            .iter()
            .map(|layer| layer.squared_norms()[row])
            .collect()
    }
}

impl CosineModel {
    /// The enrolment of a model, unless it is given as its sides.
    pub(crate) fn of(model: &Model) -> Result<Option<&Self>> {
        match model.enrolled.as_deref() {
            None => Ok(None),
            Some(Enrolment::Cosine(own)) => Ok(Some(own)),
            Some(_) => Err(foreign_model()),
        }
    }

    /// A row for each of `tests`, which are rows of `vectors`, with a product for each of its sides.
    fn products(&self, layer: usize, vectors: &Vectors, tests: &[usize]) -> Result<Vec<f64>> {
        let own = self.vectors.0.get(layer).ok_or_else(foreign_model)?;
        let pairs = tests
            .iter()
            .flat_map(|&test| (0..own.rows()).map(move |side| (side, test)));
        Ok(own.pair_products(vectors, &Vec::from_iter(pairs))?)
    }
}

impl System for Cosine {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let vectors = trials.work_on_sides(&self.vectoriser, |sides| self.vectors(sides))?;
        let scored = self.score_vectors(&vectors, &trials.models)?;
        Ok(scored.into_iter().map(|model| model.scores).collect())
    }

    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        self.model(sides).map(Enrolment::Cosine)
    }

    fn has_compact_models(&self) -> bool {
        true
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let mut explained = Vec::new();
        for (weight, vectoriser) in self.layers() {
            let matrix = vectoriser.matrix(&trial.sides)?;
            let vectors = vectoriser.chain.apply(&matrix)?;
            explained.extend(with_products(
                &vectors,
                &trial.models,
                |model, products| {
                    let test = model.tests[0];
                    let square =
                        model_square(&vectors, model, &products) * vectors.squared_norms()[test];
                    let factor = weight * inverse_length(square);
                    let score = factor * products.with_tests.iter().sum::<f64>();
                    let weights =
                        Vec::from_iter(model.enrolment.iter().map(|&side| (side, factor)));
                    let split = vectoriser
                        .chain
                        .explain(&vectors, &weights, &matrix, test)?;
                    vectoriser.evidence(trial, &split.contributions, &split.slopes, score)
                },
            )?);
        }
        Ok(Evidence::sum(explained))
    }
}

/// The squared length of the sum of a model's sides.
fn model_square(vectors: &Vectors, model: &Model, products: &Products) -> f64 {
    match model.enrolment[..] {
        [only] => vectors.squared_norms()[only],
        _ => products.among_enrolment.iter().sum(),
    }
}

fn factors(vectors: &Vectors) -> Vec<f64> {
    vectors
        .squared_norms()
        .iter()
        .copied()
        .map(inverse_length)
        .collect()
}

/// A vector of length zero scores zero.
fn inverse_length(square: f64) -> f64 {
    if square > 0.0 {
        square.sqrt().recip()
    } else {
        0.0
    }
}
