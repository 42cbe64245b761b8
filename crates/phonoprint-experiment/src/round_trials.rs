//! One round's trials as names and numbers, which outlive the sides' features.

use std::collections::BTreeMap;

use phonoprint_extract::Side;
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

/// The speakers and groups of all the evaluated sides, sorted.
pub(crate) struct Numbering<'a> {
    speakers: Vec<&'a str>,
    pub groups: Vec<&'a str>,
}

impl<'a> Numbering<'a> {
    pub fn new(sides: impl Iterator<Item = &'a Side> + Clone) -> Self {
        let sorted = |mut names: Vec<&'a str>| {
            names.sort_unstable();
            names.dedup();
            names
        };
        Self {
            speakers: sorted(sides.clone().map(|side| &*side.speaker).collect()),
            groups: sorted(sides.filter_map(|side| side.group.as_deref()).collect()),
        }
    }

    pub fn side(&self, side: &Side, name: &str) -> RoundSide {
        let number = |names: &[&str], own: &str| names.partition_point(|&name| name < own) as u32;
        RoundSide {
            name: name.into(),
            speaker: number(&self.speakers, &side.speaker),
            group: number(&self.groups, side.group.as_deref().unwrap_or_default()),
        }
    }
}

impl RoundTrials {
    /// The models of one size, or of all. Those of a size always come in the same order.
    pub fn models(&self, size: Option<usize>) -> Box<dyn Iterator<Item = RoundModel> + Send + '_> {
        let is_wanted = move |own: usize| size.is_none_or(|size| size == own);
        match &self.source {
            Source::Listed(models) => {
                let wanted = models
                    .iter()
                    .filter(move |each| is_wanted(each.model.enrolment.len()));
                Box::new(wanted.cloned())
            }
            Source::Jackknife { rule, panels } => {
                let sizes = panels.iter().filter(move |(size, _)| is_wanted(**size));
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
        let is_wanted = |own: usize| size.is_none_or(|size| size == own);
        match &self.source {
            Source::Listed(models) => {
                for each in models
                    .iter()
                    .filter(|each| is_wanted(each.model.enrolment.len()))
                {
                    let targets = each.labels.iter().flatten().filter(|&&label| label).count();
                    count.targets += targets as u64;
                    count.nontargets += (each.model.tests.len() - targets) as u64;
                }
            }
            Source::Jackknife { rule, panels } => {
                for (&size, &panels) in panels.iter().filter(|(size, _)| is_wanted(**size)) {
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
