//! A batch of models and the sides to test against each.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::Side;
use rayon::prelude::*;

use crate::once::{Once, Same};
use crate::stored::Enrolment;

/// For each model of some [`Trials`], the score of each of its tests. Higher means "same speaker".
pub type TrialScores = Vec<Vec<f64>>;

/// Models and their tests, over one list of distinct sides.
#[derive(Clone, Default)]
pub struct Trials {
    /// Every side that a model is enrolled on or tested against.
    pub sides: Vec<Side>,
    /// The models.
    pub models: Vec<Model>,
    /// Whether a solver that does not converge is an error, as it is in casework, or a warning.
    pub must_converge: bool,
    /// The position of each side, by its address.
    positions: HashMap<usize, usize>,
    /// What systems have made of the sides, if it is kept for other models.
    kept: Option<Once>,
}

/// One speaker model. Its numbers are positions in [`Trials::sides`].
#[derive(Clone, Default)]
pub struct Model {
    /// Its name in score files.
    pub name: String,
    /// The sides that it is enrolled on. There is at least one, unless it is `enrolled`.
    pub enrolment: Vec<usize>,
    /// What stands in place of those sides, if the system has compact models.
    pub enrolled: Option<Arc<Enrolment>>,
    /// The sides that it is tested against.
    pub tests: Vec<usize>,
}

impl Trials {
    /// Adds a model. Each test is taken in the form that its streams give test sides.
    pub fn add<'a>(
        &mut self,
        name: &str,
        enrolment: impl IntoIterator<Item = &'a Side>,
        tests: impl IntoIterator<Item = &'a Side>,
    ) {
        let enrolment = self.positions_of(enrolment);
        let tests = self.positions_of(tests.into_iter().map(Side::as_test));
        self.models.push(Model {
            name: name.into(),
            enrolment,
            enrolled: None,
            tests,
        });
    }

    /// The start of a case's trials. Its clones share all work on the `tests`, and in them every solver
    /// must converge.
    pub fn of_case<'a>(tests: impl IntoIterator<Item = &'a Side>) -> Self {
        let mut trials = Self {
            must_converge: true,
            kept: Some(Once::default()),
            ..Self::default()
        };
        trials.positions_of(tests.into_iter().map(Side::as_test));
        trials
    }

    /// Adds a model that a system has enrolled.
    pub fn add_enrolled(&mut self, name: &str, enrolled: &Arc<Enrolment>, tests: &[Side]) {
        if let Enrolment::Sides(sides) = &**enrolled {
            return self.add(name, sides, tests);
        }
        let tests = self.positions_of(tests.iter().map(Side::as_test));
        self.models.push(Model {
            name: name.into(),
            enrolment: Vec::new(),
            enrolled: Some(enrolled.clone()),
            tests,
        });
    }

    /// The trials of `models`, whose numbers are positions in `sides`. Only the sides that they name
    /// are kept, and each test is taken in the form that its streams give test sides.
    pub fn among(sides: &[Side], models: Vec<Model>) -> Self {
        let mut trials = Self::default();
        let (mut enrolled, mut tested) = (vec![None; sides.len()], vec![None; sides.len()]);
        for mut model in models {
            for side in &mut model.enrolment {
                *side = *enrolled[*side].get_or_insert_with(|| trials.position_of(&sides[*side]));
            }
            for side in &mut model.tests {
                *side = *tested[*side]
                    .get_or_insert_with(|| trials.position_of(sides[*side].as_test()));
            }
            trials.models.push(model);
        }
        trials
    }

    /// The sides that a model is enrolled on.
    pub fn enrolment<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a Side> + Clone {
        model.enrolment.iter().map(|&side| &self.sides[side])
    }

    /// The sides that a model is tested against.
    pub fn tests<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a Side> + Clone {
        model.tests.iter().map(|&side| &self.sides[side])
    }

    /// The first enrolment side, whose speaker and group are the model's.
    pub fn first_side(&self, model: &Model) -> &Side {
        &self.sides[model.enrolment[0]]
    }

    /// For each of a model's tests, whether it is by the model's speaker.
    pub fn labels<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = bool> {
        let speaker = &self.first_side(model).speaker;
        self.tests(model).map(move |test| test.speaker == *speaker)
    }

    /// Where each side is in [`sides`](Self::sides), which gains those that are new.
    pub(crate) fn positions_of<'a>(
        &mut self,
        sides: impl IntoIterator<Item = &'a Side>,
    ) -> Vec<usize> {
        sides
            .into_iter()
            .map(|side| self.position_of(side))
            .collect()
    }

    fn position_of(&mut self, side: &Side) -> usize {
        *self.positions.entry(side.address()).or_insert_with(|| {
            self.sides.push(side.clone());
            self.sides.len() - 1
        })
    }

    /// What `make` gives for the sides. For a case's enrolled models it runs once for each `owner`.
    pub(crate) fn work_on_sides<Owner: Any + Send + Sync, T: Any + Send + Sync>(
        &self,
        owner: &Arc<Owner>,
        make: impl FnOnce(&[Side]) -> Result<T>,
    ) -> Result<Arc<T>> {
        let make = || make(&self.sides);
        let has_only_tests = self.models.iter().all(|model| model.enrolled.is_some());
        match &self.kept {
            Some(kept) if has_only_tests => {
                kept.get((Same(owner.clone()), Same(self.sides.clone())), make)
            }
            _ => make().map(Arc::new),
        }
    }

    /// Prepares each side once, then scores each model from the prepared sides, all in parallel.
    pub(crate) fn score_prepared<T: Send + Sync>(
        &self,
        prepare: impl Fn(&Side) -> Result<T> + Send + Sync,
        score: impl Fn(Vec<&T>, Vec<&T>) -> Result<Vec<f64>> + Sync,
    ) -> Result<TrialScores> {
        let prepared: Vec<T> = self.sides.par_iter().map(prepare).collect::<Result<_>>()?;
        let pick = |sides: &[usize]| sides.iter().map(|&side| &prepared[side]).collect();
        let score_model = |model: &Model| score(pick(&model.enrolment), pick(&model.tests));
        self.models.par_iter().map(score_model).collect()
    }
}
