//! One round's trials as names and numbers, which outlive the sides' features.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use phonoprint_systems::{Jackknife, Model, TrialCount};

pub(crate) struct RoundTrials {
    /// The sides that the models' numbers stand for.
    pub sides: Vec<RoundSide>,
    pub source: Source,
}

pub(crate) struct RoundSide {
    /// As score files spell it.
    pub name: String,
    /// The numbers of its speaker and of its group, which hold in every round.
    pub speaker: u32,
    pub group: u32,
}

pub(crate) enum Source {
    /// Models are made when they are needed, since they may have too many trials to hold.
    Jackknife {
        rule: Jackknife,
        /// For each enrolment size, the number of panels that non-targets are sampled by.
        panels: BTreeMap<usize, u64>,
    },
    Listed(Vec<RoundModel>),
}

#[derive(Clone)]
pub(crate) struct RoundModel {
    pub model: Model,
    /// Whether each test is a target, if that is known.
    pub labels: Option<Vec<bool>>,
}

impl RoundModel {
    /// Whether it is enrolled on so many sides. Every model is of no particular size.
    pub fn is_of(&self, size: Option<usize>) -> bool {
        size.is_none_or(|size| size == self.model.enrolment.len())
    }

    /// Whether the test at this position is a target, if that is known.
    pub fn label(&self, test: usize) -> Option<bool> {
        Some(self.labels.as_ref()?[test])
    }
}

impl RoundTrials {
    /// The models of one size, or of all. Those of a size always come in the same order.
    pub fn models(&self, size: Option<usize>) -> Box<dyn Iterator<Item = RoundModel> + Send + '_> {
        match &self.source {
            Source::Listed(models) => {
                Box::new(models.iter().filter(move |own| own.is_of(size)).cloned())
            }
            Source::Jackknife { rule, panels } => {
                let sizes = panels.range(sizes(size));
                let models = sizes.flat_map(|(&size, &panels)| rule.models(size, panels));
                Box::new(models.map(|model| RoundModel {
                    labels: Some(self.same_speaker(&model).collect()),
                    model,
                }))
            }
        }
    }

    /// The trials of one size, or of all. Those without a label count as non-targets.
    pub fn count(&self, size: Option<usize>) -> TrialCount {
        let mut count = TrialCount::default();
        match &self.source {
            Source::Listed(models) => {
                for each in models.iter().filter(|own| own.is_of(size)) {
                    let targets = each.labels.iter().flatten().filter(|&&label| label).count();
                    count.targets += targets as u64;
                    count.nontargets += (each.model.tests.len() - targets) as u64;
                }
            }
            Source::Jackknife { rule, panels } => {
                for (&size, &panels) in panels.range(sizes(size)) {
                    count += rule.count(size, panels);
                }
            }
        }
        count
    }

    /// For each of a model's tests, whether the manifest gives it the model's speaker.
    pub fn same_speaker(&self, model: &Model) -> impl Iterator<Item = bool> {
        let speaker = self.sides[model.enrolment[0]].speaker;
        model
            .tests
            .iter()
            .map(move |&test| self.sides[test].speaker == speaker)
    }
}

/// One enrolment size, or all.
fn sizes(size: Option<usize>) -> RangeInclusive<usize> {
    size.map_or(0..=usize::MAX, |size| size..=size)
}
