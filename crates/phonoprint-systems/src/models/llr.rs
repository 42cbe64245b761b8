//! The n-gram likelihood ratio, in one direction or the mean of both.

use std::sync::Arc;

use llr_model::{Frequencies, NgramBackground, Smoothing};
use ngram_counts::{Row, Vocabulary};
use phonoprint_extract::{Needs, Side, View};
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ALPHA, ModelKind, STREAM};
use crate::vectors::ngrams::{self, NgramRecipe};
use crate::{Catalogue, Context, Evidence, Model, Recipe, Result, Scores, System, Trials};

const SYMMETRIC: Key = Key::new(
    "symmetric",
    Kind::Flag,
    "Average with the score of the enrolment against a model of the test. Default false.",
);

pub(super) const MODEL: ModelKind = ModelKind {
    name: "llr",
    keys: &[SYMMETRIC],
    implied_by: &[ALPHA, SYMMETRIC],
    read,
};

fn read(
    section: &mut Section,
    catalogue: &Catalogue,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let stream = catalogue.token_stream(section, &STREAM)?;
    let ngrams = NgramRecipe::read(section, stream)?;
    Ok(Arc::new(LlrRecipe {
        ngrams,
        alpha: section.or(&ALPHA, "auto")?,
        symmetric: section.or(&SYMMETRIC, false)?,
    }))
}

struct LlrRecipe {
    ngrams: NgramRecipe,
    alpha: f64,
    symmetric: bool,
}

impl Recipe for LlrRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.ngrams.needs(needs);
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let vocabulary = self.ngrams.fit(background, context)?;
        Ok(Arc::new(Llr {
            view: self.ngrams.view.clone(),
            vocabulary,
            alpha: self.alpha,
            symmetric: self.symmetric,
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Llr {
    view: View,
    vocabulary: Arc<Vocabulary>,
    alpha: f64,
    symmetric: bool,
}

fn frequencies(row: &Row) -> Result<Frequencies<'_>> {
    Ok(Frequencies::new(row.indices(), row.data())?)
}

impl Llr {
    /// The frequencies of each side, and those of each model's pooled sides.
    fn rows(&self, trials: &Trials) -> Result<(Vec<Row>, Vec<Row>)> {
        let both = |side: &Side| {
            let counts = side.counts(&self.view)?;
            Ok((
                self.vocabulary.frequencies(&counts),
                self.vocabulary.counts(&counts),
            ))
        };
        let (sides, counts): (Vec<Row>, Vec<Row>) =
            trials.sides.par_iter().map(both).collect::<Result<_>>()?;
        let pool = |model: &Model| {
            ngrams::pooled(
                &self.vocabulary,
                model.enrolment.iter().map(|&side| &counts[side]),
            )
        };
        Ok((sides, trials.models.par_iter().map(pool).collect()))
    }

    fn background(&self) -> Result<(NgramBackground, Smoothing)> {
        Ok((
            NgramBackground::new(self.vocabulary.background_frequencies())?,
            Smoothing::new(self.alpha)?,
        ))
    }

    /// Scores the `tests` listed for each of `speakers`.
    fn one_way(&self, speakers: &[Row], tests: &[Row], listed: Vec<&[usize]>) -> Result<Scores> {
        let (background, alpha) = self.background()?;
        let tests: Vec<Frequencies> = tests.iter().map(frequencies).collect::<Result<_>>()?;
        let score = |(speaker, listed): (&Row, &[usize])| {
            let model = background.adapt(frequencies(speaker)?, alpha)?;
            listed
                .iter()
                .map(|&test| Ok(model.score(tests[test])?))
                .collect()
        };
        speakers.par_iter().zip(listed).map(score).collect()
    }
}

#[typetag::serde(name = "llr")]
impl System for Llr {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let (sides, speakers) = self.rows(trials)?;
        let mut scores = self.one_way(
            &speakers,
            &sides,
            trials.models.iter().map(|model| &model.tests[..]).collect(),
        )?;
        if self.symmetric {
            let mut models_of = vec![Vec::new(); sides.len()];
            for (index, model) in trials.models.iter().enumerate() {
                model
                    .tests
                    .iter()
                    .for_each(|&test| models_of[test].push(index));
            }
            let reverse = self.one_way(
                &sides,
                &speakers,
                models_of.iter().map(Vec::as_slice).collect(),
            )?;
            let mut taken = vec![0; sides.len()];
            for (model, scores) in trials.models.iter().zip(&mut scores) {
                for (&test, score) in model.tests.iter().zip(scores) {
                    *score = (*score + reverse[test][taken[test]]) / 2.0;
                    taken[test] += 1;
                }
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (sides, speakers) = self.rows(trial)?;
        let (speaker, test) = (&speakers[0], &sides[trial.models[0].tests[0]]);
        let (background, alpha) = self.background()?;
        let directions = &[(speaker, test), (test, speaker)][..1 + usize::from(self.symmetric)];
        let mut contributions = vec![0.0; self.vocabulary.len()];
        for (modelled, scored) in directions {
            for (column, term) in background
                .adapt(frequencies(modelled)?, alpha)?
                .contributions(frequencies(scored)?)?
            {
                contributions[column] += term / directions.len() as f64;
            }
        }
        Ok(Evidence {
            terms: ngrams::terms(&self.view, &self.vocabulary, trial, &contributions)?,
            offset: 0.0,
        })
    }
}
