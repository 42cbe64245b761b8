//! The n-gram likelihood ratio, in one direction or the mean of both.

use llr_model::{Frequencies, NgramBackground, Smoothing};
use ngram_counts::{Counts, Row};
use phonoprint_config::LlrSpec;
use phonoprint_error::Result;
use phonoprint_extract::{FeatureSpec, Fitted, Needs, Side, Source, pooled_frequencies};
use rayon::prelude::*;

use crate::stored::AnySystem;
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials, stored};

impl Recipe for LlrSpec {
    fn needs(&self) -> Needs {
        FeatureSpec::Ngrams(self.ngrams.clone()).needs(&self.stream)
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        let ngrams = FeatureSpec::Ngrams(self.ngrams.clone());
        let Source { view, fitted } = context.source(&ngrams, &self.stream, background)?;
        Ok(AnySystem::Llr(stored::Llr {
            view,
            vocabulary: fitted.get()?,
            alpha: context.value(&self.alpha),
            symmetric: self.symmetric,
        }))
    }
}

impl System for stored::Llr {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let rows = self.rows(trials)?;
        let tests_of: Vec<_> = trials.models.iter().map(|model| &model.tests[..]).collect();
        let mut scores = self.one_way(&rows.models, &rows.sides, &tests_of)?;
        if !self.symmetric {
            return Ok(scores);
        }
        let mut models_of = vec![Vec::new(); rows.sides.len()];
        for (index, model) in trials.models.iter().enumerate() {
            for &test in &model.tests {
                models_of[test].push(index);
            }
        }
        let reverse = self.one_way(&rows.sides, &rows.models, &models_of)?;
        // Each side's reverse scores are in the order of the models.
        let mut taken = vec![0; rows.sides.len()];
        for (model, scores) in trials.models.iter().zip(&mut scores) {
            for (&test, score) in model.tests.iter().zip(scores) {
                *score = (*score + reverse[test][taken[test]]) / 2.0;
                taken[test] += 1;
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let (rows, model) = (self.rows(trial)?, &trial.models[0]);
        let speaker = frequencies(&rows.models[0])?;
        let test = frequencies(&rows.sides[model.tests[0]])?;
        let mut directions = vec![(speaker, test)];
        if self.symmetric {
            directions.push((test, speaker));
        }
        let background = NgramBackground::new(self.vocabulary.background_frequencies())?;
        let mut contributions = vec![0.0; self.vocabulary.len()];
        for (modelled, scored) in &directions {
            let model = background.adapt(modelled, Smoothing::new(self.alpha)?)?;
            for (column, term) in model.contributions(scored)? {
                contributions[column] += term / directions.len() as f64;
            }
        }
        let source = Source {
            view: self.view.clone(),
            fitted: Fitted::Ngrams(self.vocabulary.clone()),
        };
        let terms = source.terms(
            trial.enrolment(model),
            &trial.sides[model.tests[0]],
            &contributions,
            None,
        )?;
        Ok(Evidence { terms, offset: 0.0 })
    }
}

/// The relative frequencies of each side, and of each model's pooled sides.
struct Rows {
    sides: Vec<Row>,
    models: Vec<Row>,
}

impl stored::Llr {
    fn rows(&self, trials: &Trials) -> Result<Rows> {
        let vocabulary = &self.vocabulary;
        let frequencies_and_counts = |side: &Side| {
            let counts = side.get::<Counts>(&self.view)?;
            Ok((vocabulary.frequencies(&counts), vocabulary.counts(&counts)))
        };
        let both = trials.sides.par_iter().map(frequencies_and_counts);
        let (sides, counts): (Vec<Row>, Vec<Row>) = both.collect::<Result<_>>()?;
        let pool = |model: &Model| {
            pooled_frequencies(
                vocabulary,
                model.enrolment.iter().map(|&side| &counts[side]),
            )
        };
        let models = trials.models.par_iter().map(pool).collect();
        Ok(Rows { sides, models })
    }

    /// For each of `speakers`, the scores of the `tests` that are listed for it.
    fn one_way(
        &self,
        speakers: &[Row],
        tests: &[Row],
        listed: &[impl AsRef<[usize]> + Sync],
    ) -> Result<TrialScores> {
        let background = NgramBackground::new(self.vocabulary.background_frequencies())?;
        let alpha = Smoothing::new(self.alpha)?;
        let tests: Vec<Frequencies> = tests.iter().map(frequencies).collect::<Result<_>>()?;
        let scores = speakers.par_iter().zip(listed).map(|(speaker, listed)| {
            let model = background.adapt(frequencies(speaker)?, alpha)?;
            let score = |&test: &usize| Ok(model.score(tests[test])?);
            listed.as_ref().iter().map(score).collect()
        });
        scores.collect()
    }
}

fn frequencies(row: &Row) -> Result<Frequencies<'_>> {
    Ok(Frequencies::new(row.indices(), row.data())?)
}
