//! Standardising a score against those that background impostors get.
//!
//! Z-norm scores the model against cohort sides; T-norm scores the test against a model of each cohort
//! side; S-norm is the mean of the two. A model that was trained against the background would score its
//! own negatives too low, so it is fitted once for each held-out part of the background, that part being
//! its cohort, and the normalised scores are averaged.

use std::sync::Arc;

use phonoprint_extract::{Identity, Needs, Side};
use phonoprint_settings::{Key, Kind, Section};
use rayon::prelude::*;
use score_fusion::CohortStatistics;
use serde::{Deserialize, Serialize};

use crate::split::splits;
use crate::{
    Context, Error, Evidence, Model, Recipe, Result, Scores, System, Trials, VectorRecipe,
};

/// A larger background is thinned evenly to this many sides.
const MAX_COHORT: usize = 1000;

const NORM: Key = Key::new(
    "norm",
    Kind::Choice(|| vec!["none", "z", "t", "s", "adaptive-s"]),
    "[Cohort normalisation](methods.md#cohort-normalisation) of the scores. Default `\"none\"`.",
);
const COHORT: Key = Key::new(
    "cohort",
    Kind::Integer(2, 1000),
    "How many of the highest cohort scores `\"adaptive-s\"` uses. Default 200.",
);

pub(crate) const KEYS: &[Key] = &[NORM, COHORT];

/// Adds the normalisation that the section asks for.
pub(crate) fn wrap(
    section: &mut Section,
    inner: Arc<dyn Recipe>,
) -> phonoprint_settings::Result<Arc<dyn Recipe>> {
    let name: String = section.or(&NORM, "none")?;
    if name == "none" {
        return Ok(inner);
    }
    if !Needs::of(|needs| inner.needs(needs))
        .outside_scores()
        .is_empty()
    {
        return Err(section.error(
            NORM.name,
            "cannot apply to another system's scores; normalise them there",
        ));
    }
    let highest = if name == "adaptive-s" {
        section.or(&COHORT, 200)?
    } else {
        MAX_COHORT
    };
    Ok(Arc::new(CohortRecipe {
        inner,
        method: Method {
            by_model: name != "t",
            by_test: name != "z",
            highest,
        },
    }))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Method {
    by_model: bool,
    by_test: bool,
    highest: usize,
}

struct CohortRecipe {
    inner: Arc<dyn Recipe>,
    method: Method,
}

impl Recipe for CohortRecipe {
    fn needs(&self, needs: &mut Needs) {
        self.inner.needs(needs);
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn vectors(&self) -> Option<&VectorRecipe> {
        self.inner.vectors()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<Arc<dyn System>> {
        let needs = Needs::of(|needs| self.inner.needs(needs));
        // The cohort's models have one side, whichever sizes are evaluated.
        let context = &context.with_size(1);
        let member = |fitted_on: &[Side], cohort: &[Side]| {
            if cohort.len() < 2 {
                return Err(Error::Background(
                    "a cohort needs two sides or more; add background sides".into(),
                ));
            }
            let size = cohort.len().min(MAX_COHORT);
            let chosen = || (0..size).map(|index| &cohort[index * cohort.len() / size]);
            let nameless = |side: &Side| side.reduced(&needs, Identity::default());
            let has_test_forms = chosen().any(|side| side.as_test().address() != side.address());
            Ok(Member {
                system: self.inner.fit(fitted_on, context)?,
                cohort: chosen().map(nameless).collect(),
                as_tests: has_test_forms
                    .then(|| chosen().map(Side::as_test).map(nameless).collect()),
            })
        };
        let members = if self.inner.trains_against_background() {
            splits(background)?
                .iter()
                .map(|split| member(&split.rest, &split.held_out))
                .collect::<Result<_>>()?
        } else {
            vec![member(background, background)?]
        };
        Ok(Arc::new(Normalised {
            members,
            method: self.method,
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct Member {
    system: Arc<dyn System>,
    cohort: Vec<Side>,
    /// The cohort as test sides, where a stream takes those from other files.
    as_tests: Option<Vec<Side>>,
}

/// A raw score with the slope and shift that normalise it.
type Line = (f64, f64, f64);

impl Member {
    fn lines(&self, trials: &Trials, method: Method) -> Result<Vec<Vec<Line>>> {
        let mut extended = trials.clone();
        let mut tested: Vec<usize> = trials
            .models
            .iter()
            .flat_map(|model| model.tests.iter().copied())
            .collect();
        tested.sort_unstable();
        tested.dedup();
        if method.by_model {
            let impostors = self.as_tests.as_ref().unwrap_or(&self.cohort);
            let impostors: Vec<usize> = impostors
                .iter()
                .map(|side| extended.position(side))
                .collect();
            extended
                .models
                .iter_mut()
                .for_each(|model| model.tests.extend(&impostors));
        }
        for side in self.cohort.iter().filter(|_| method.by_test) {
            let enrolment = vec![extended.position(side)];
            extended.models.push(Model {
                name: "cohort".into(),
                enrolment,
                tests: tested.clone(),
            });
        }
        let scores = self.system.score(&extended)?;
        let (own, of_cohort) = scores.split_at(trials.models.len());

        let statistics = |scores: &[f64]| CohortStatistics::of_highest(scores, method.highest);
        let of_test = |place: usize| {
            method.by_test.then(|| {
                statistics(
                    &of_cohort
                        .iter()
                        .map(|scores| scores[place])
                        .collect::<Vec<_>>(),
                )
            })
        };
        let by_test: Vec<Option<CohortStatistics>> =
            (0..tested.len()).into_par_iter().map(of_test).collect();
        let share = if method.by_model && method.by_test {
            0.5
        } else {
            1.0
        };
        let of_model = |(model, scores): (&Model, &Vec<f64>)| {
            let by_model = method
                .by_model
                .then(|| statistics(&scores[model.tests.len()..]));
            let line = |(&test, &score): (&usize, &f64)| {
                let both = [
                    by_model,
                    by_test[tested.partition_point(|&other| other < test)],
                ];
                both.iter()
                    .flatten()
                    .fold((score, 0.0, 0.0), |(score, slope, shift), cohort| {
                        (
                            score,
                            slope + share / cohort.deviation,
                            shift + share * cohort.normalise(0.0),
                        )
                    })
            };
            model.tests.iter().zip(scores).map(line).collect()
        };
        Ok(trials.models.par_iter().zip(own).map(of_model).collect())
    }
}

#[derive(Serialize, Deserialize)]
struct Normalised {
    members: Vec<Member>,
    method: Method,
}

#[typetag::serde(name = "cohort-norm")]
impl System for Normalised {
    fn score(&self, trials: &Trials) -> Result<Scores> {
        let mut scores: Scores = trials
            .models
            .iter()
            .map(|model| vec![0.0; model.tests.len()])
            .collect();
        for member in &self.members {
            let lines = member.lines(trials, self.method)?;
            for (sum, (score, slope, shift)) in
                scores.iter_mut().flatten().zip(lines.into_iter().flatten())
            {
                *sum += (slope * score + shift) / self.members.len() as f64;
            }
        }
        Ok(scores)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        let explain = |member: &Member| {
            let evidence = member.system.explain(trial)?;
            let (_, slope, shift) = member.lines(trial, self.method)?[0][0];
            Ok(evidence
                .mapped(slope, shift)
                .mapped(1.0 / self.members.len() as f64, 0.0))
        };
        Ok(Evidence::sum(
            self.members
                .iter()
                .map(explain)
                .collect::<Result<Vec<_>>>()?,
        ))
    }
}
