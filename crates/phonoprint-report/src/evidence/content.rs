//! The groups of evidence, and their wording for any output.

use phonoprint_corpus::{Excerpt, Mention};
use serde::{Deserialize, Serialize};

use crate::text::{ABSENT, distinct, signed, significant};

/// This many single phones or words are shown in full for the claim, and as many against it.
const STRONGEST: usize = 6;

/// The contributions of the `groups` and the `offset` add up to the score.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupedEvidence {
    /// From the one that raises the score most to the one that lowers it most.
    pub groups: Vec<FeatureGroup>,
    /// The part of the score that belongs to no phone or word.
    pub offset: f64,
    /// Whose sides the population's spreads are of. A store of version 1 has no spreads.
    pub spreads_of: Option<String>,
}

/// One aspect of one class of phones or words, such as the durations of nasals.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureGroup {
    /// The group as a whole.
    #[serde(flatten)]
    pub whole: Feature,
    /// The stream that it is read from.
    pub stream: String,
    /// What its values and those of its members are in.
    pub unit: String,
    /// Its phones or words that weigh most, in order of contribution.
    pub members: Vec<Feature>,
    /// The summed contributions of those that are not listed.
    pub other_members: f64,
}

/// A group, or one phone or word of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The group's name, or the recogniser's label.
    pub name: String,
    /// The label's usual sound in IPA.
    pub ipa: Option<String>,
    /// What it adds to the score.
    pub contribution: f64,
    /// Whether most of that comes from sequences that the questioned speech lacks, or has at under half
    /// the background's rate.
    pub counts_by_absence: bool,
    /// Its value in the known speech, if there is enough of it to measure.
    pub known: Option<f64>,
    /// Its value in the questioned speech.
    pub questioned: Option<f64>,
    /// How its value varies among the background's sides.
    pub population: Option<Spread>,
    /// Where the samples have it, the clearest first. Only a case's strongest features have places.
    pub places: Vec<Place>,
}

/// How a value varies among sides.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The 5th percentile.
    pub low: f64,
    /// The 50th.
    pub median: f64,
    /// The 95th.
    pub high: f64,
}

/// One place in a file of a case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The file's position among the case's inputs, from 0.
    pub input: usize,
    /// Where it is in that file.
    #[serde(flatten)]
    pub mention: Mention,
    /// The sound around it, for the first places in each sample.
    pub clip: Option<Excerpt>,
}

/// A feature with the group that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub group: &'a FeatureGroup,
    pub feature: &'a Feature,
}

impl GroupedEvidence {
    /// The positions of a group and of a member, for the single phones or words that weigh most: those
    /// that raise the score, and then those that lower it, each with the strongest first.
    pub fn strongest(&self) -> Vec<[usize; 2]> {
        let groups = self.groups.iter().enumerate();
        let all =
            groups.flat_map(|(at, group)| (0..group.members.len()).map(move |member| [at, member]));
        let contribution =
            |&[group, member]: &[usize; 2]| self.groups[group].members[member].contribution;
        let (mut raising, mut lowering): (Vec<_>, Vec<_>) =
            all.partition(|at| contribution(at) > 0.0);
        for one_way in [&mut raising, &mut lowering] {
            one_way.sort_by(|a, b| contribution(b).abs().total_cmp(&contribution(a).abs()));
            one_way.truncate(STRONGEST);
        }
        [raising, lowering].concat()
    }

    pub(crate) fn strongest_members(&self) -> Vec<Member<'_>> {
        let member = |[group, member]: [usize; 2]| Member {
            group: &self.groups[group],
            feature: &self.groups[group].members[member],
        };
        self.strongest().into_iter().map(member).collect()
    }

    pub(super) fn score(&self) -> f64 {
        self.groups
            .iter()
            .map(|group| group.whole.contribution)
            .sum::<f64>()
            + self.offset
    }

    pub(super) fn largest(&self) -> f64 {
        let sizes = self
            .groups
            .iter()
            .map(|group| group.whole.contribution.abs());
        sizes.fold(0.0, f64::max)
    }

    pub(crate) fn signed(&self, value: f64) -> String {
        signed(value, self.largest())
    }

    /// A group's name, with its stream if there are several.
    pub(crate) fn name(&self, group: &FeatureGroup) -> String {
        if distinct(self.groups.iter().map(|group| &group.stream)).len() > 1 {
            format!("{} ({})", group.whole.name, group.stream)
        } else {
            group.whole.name.clone()
        }
    }
}

impl Feature {
    /// The label with its sound, as `AE /æ/`.
    pub(crate) fn label(&self) -> String {
        match &self.ipa {
            Some(ipa) => format!("{} /{ipa}/", self.name),
            None => self.name.clone(),
        }
    }

    /// Says so if it counts by what the questioned speech lacks.
    pub(crate) fn absence(&self) -> Option<&'static str> {
        self.counts_by_absence.then_some("counts by absence")
    }
}

impl Spread {
    pub(crate) fn text(&self) -> String {
        format!("{} to {}", significant(self.low), significant(self.high))
    }
}

pub(super) fn value(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), significant)
}
