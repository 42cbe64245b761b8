//! Standardising a score against those that background impostors get.
//!
//! Z-norm scores the model against cohort sides. T-norm scores the test against a model of each
//! cohort side. S-norm is the mean of the two. A model that was trained against the background would
//! score its own negatives too low. So it is fitted once for each held-out part of the background,
//! with that part as its cohort, and the normalised scores are averaged.

use std::sync::Arc;

use phonoprint_config::NormSpec;
use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side};
use rayon::prelude::*;
use score_fusion::Line;

use super::cohort_layer::MAX_COHORT;
use super::cohort_lines::{line_of, mean_line};
use crate::split::splits;
use crate::stored::{AnySystem, Cohort, CohortCosine, CohortMember, CohortMethod, CohortNorm};
use crate::{Context, Evidence, Model, Recipe, System, TrialScores, Trials};

struct Normalising {
    inner: Arc<dyn Recipe>,
    method: CohortMethod,
}

/// A raw score, with the line that normalises it.
struct Scored {
    raw: f64,
    line: Line,
}

/// Adds the normalisation that `norm` asks for.
pub(crate) fn wrap(inner: Arc<dyn Recipe>, norm: NormSpec) -> Arc<dyn Recipe> {
    let highest = match norm {
        NormSpec::None => return inner,
        NormSpec::Z | NormSpec::T | NormSpec::S => MAX_COHORT,
        NormSpec::AdaptiveS { cohort } => cohort,
    };
    let method = CohortMethod {
        by_model: norm != NormSpec::T,
        by_test: norm != NormSpec::Z,
        highest,
    };
    Arc::new(Normalising { inner, method })
}

impl Recipe for Normalising {
    fn needs(&self) -> Needs {
        self.inner.needs()
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        // The cohort's models have one side, whichever sizes are evaluated.
        let context = &context.with_sizes(&[1]);
        let (method, needs) = (self.method, self.inner.needs());
        let member = |background: &[Side], impostors: &[Side]| -> Result<CohortMember> {
            let Cohort {
                sides, as_tests, ..
            } = Cohort::of(impostors, &needs)?;
            Ok(CohortMember {
                system: self.inner.fit(background, context)?,
                cohort: sides,
                as_tests,
            })
        };
        let members = if self.inner.trains_against_background() {
            let splits = splits(background)?.into_iter();
            splits
                .map(|split| member(&split.rest, &split.held_out))
                .collect::<Result<_>>()?
        } else {
            vec![member(background, background)?]
        };
        // A cosine needs only the cohort's vectors, which are smaller and quicker than its sides.
        if let [
            CohortMember {
                system: AnySystem::Cosine(cosine),
                ..
            },
        ] = &members[..]
        {
            let cohort = Cohort::of(background, &needs)?;
            return CohortCosine::new(cosine, cohort, method).map(AnySystem::CohortCosine);
        }
        Ok(AnySystem::CohortNorm(CohortNorm { members, method }))
    }
}

impl CohortMember {
    /// The trials with the cohort as further tests of each model, and as further models.
    fn with_cohort(&self, trials: &Trials, tested: &[usize], method: CohortMethod) -> Trials {
        let mut extended = trials.clone();
        if method.by_model {
            let impostors = extended.positions_of(self.as_tests.as_ref().unwrap_or(&self.cohort));
            for model in &mut extended.models {
                model.tests.extend(&impostors);
            }
        }
        if method.by_test {
            for side in extended.positions_of(&self.cohort) {
                extended.models.push(Model {
                    name: "cohort".into(),
                    enrolment: vec![side],
                    enrolled: None,
                    tests: tested.to_vec(),
                });
            }
        }
        extended
    }

    fn score(&self, trials: &Trials, method: CohortMethod) -> Result<Vec<Vec<Scored>>> {
        let all_tests = trials.models.iter().flat_map(|model| &model.tests);
        let mut tested: Vec<usize> = all_tests.copied().collect();
        tested.sort_unstable();
        tested.dedup();
        let scores = self
            .system
            .score(&self.with_cohort(trials, &tested, method))?;
        let (of_models, of_cohort) = scores.split_at(trials.models.len());

        let against_test = |place: usize| {
            let scores: Vec<f64> = of_cohort.iter().map(|scores| scores[place]).collect();
            line_of(method.by_test.then(|| method.statistics(&scores)))
        };
        let by_test: Vec<_> = (0..tested.len())
            .into_par_iter()
            .map(against_test)
            .collect();
        let normalise_model = |(model, scores): (&Model, &Vec<f64>)| {
            let (own, against_cohort) = scores.split_at(model.tests.len());
            let by_model = line_of(method.by_model.then(|| method.statistics(against_cohort)));
            let normalise = |(&test, &raw): (&usize, &f64)| Scored {
                raw,
                line: mean_line(
                    by_model,
                    by_test[tested.partition_point(|&other| other < test)],
                ),
            };
            model.tests.iter().zip(own).map(normalise).collect()
        };
        Ok(trials
            .models
            .par_iter()
            .zip(of_models)
            .map(normalise_model)
            .collect())
    }
}

impl System for CohortNorm {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        let zeros = |model: &Model| vec![0.0; model.tests.len()];
        let mut means: TrialScores = trials.models.iter().map(zeros).collect();
        for member in &self.members {
            let all = member.score(trials, self.method)?.into_iter().flatten();
            for (mean, scored) in means.iter_mut().flatten().zip(all) {
                *mean += scored.line.apply(scored.raw) / self.members.len() as f64;
            }
        }
        Ok(means)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let mut parts = Vec::new();
        for member in &self.members {
            let evidence = member.system.explain(trial)?;
            let line = member.score(trial, self.method)?[0][0].line;
            parts.push(
                evidence
                    .mapped(line)
                    .scaled(1.0 / self.members.len() as f64),
            );
        }
        Ok(Evidence::sum(parts))
    }
}
