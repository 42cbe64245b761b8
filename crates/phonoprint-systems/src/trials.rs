//! A batch of models and the sides to test against each.

use std::collections::HashMap;

use phonoprint_extract::Side;

/// Models and their tests, over one list of distinct sides.
#[derive(Clone, Default)]
pub struct Trials {
    /// Every side that a model is enrolled on or tested against.
    pub sides: Vec<Side>,
    /// The models.
    pub models: Vec<Model>,
    positions: HashMap<usize, usize>,
}

/// One speaker model. Its numbers are positions in [`Trials::sides`].
#[derive(Debug, Clone)]
pub struct Model {
    /// Its name in score files.
    pub name: String,
    /// The sides it is enrolled on; never empty.
    pub enrolment: Vec<usize>,
    /// The sides it is tested against.
    pub tests: Vec<usize>,
}

impl Trials {
    /// A batch of one trial.
    pub fn one(enrolment: &[Side], test: &Side) -> Self {
        let mut trials = Self::default();
        trials.add("", enrolment, [test]);
        trials
    }

    /// Adds a model. Each test is taken in the form that its streams give test sides.
    pub fn add<'a>(
        &mut self,
        name: &str,
        enrolment: impl IntoIterator<Item = &'a Side>,
        tests: impl IntoIterator<Item = &'a Side>,
    ) {
        let enrolment = enrolment
            .into_iter()
            .map(|side| self.position(side))
            .collect();
        let tests = tests
            .into_iter()
            .map(|side| self.position(side.as_test()))
            .collect();
        self.models.push(Model {
            name: name.into(),
            enrolment,
            tests,
        });
    }

    /// Where `side` is in [`sides`](Self::sides), which gains it if it is new.
    pub(crate) fn position(&mut self, side: &Side) -> usize {
        *self.positions.entry(side.address()).or_insert_with(|| {
            self.sides.push(side.clone());
            self.sides.len() - 1
        })
    }

    /// The sides that a model is enrolled on.
    pub fn enrolment<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a Side> + Clone {
        model.enrolment.iter().map(|&side| &self.sides[side])
    }

    /// Whether the side at `test` is by the model's speaker.
    pub fn is_target(&self, model: &Model, test: usize) -> bool {
        self.sides[model.enrolment[0]].speaker == self.sides[test].speaker
    }

    /// Every trial's label, model by model.
    pub(crate) fn labels(&self) -> impl Iterator<Item = bool> {
        self.models.iter().flat_map(move |model| {
            model
                .tests
                .iter()
                .map(move |&test| self.is_target(model, test))
        })
    }

    /// The models whose positions `keep` accepts, with only the sides that they use.
    pub(crate) fn only(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self::default();
        for (_, model) in self
            .models
            .iter()
            .enumerate()
            .filter(|(index, _)| keep(*index))
        {
            kept.add(
                &model.name,
                self.enrolment(model),
                model.tests.iter().map(|&test| &self.sides[test]),
            );
        }
        kept
    }
}
