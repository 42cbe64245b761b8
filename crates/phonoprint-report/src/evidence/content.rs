//! The groups of evidence, and their wording for any output.

use itertools::Itertools;
use phonoprint_corpus::{Excerpt, Mention};
use serde::{Deserialize, Serialize};

use crate::text::{ABSENT, distinct, signed, significant};

/// This many single phones or words are shown in full for the claim, and as many against it.
const STRONGEST: usize = 6;

/// A score as a tree: kinds of evidence, their groups, and the members of those. The contributions of the
/// `kinds`, or those of the `groups`, add up with the `offset` to the score.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupedEvidence {
    /// From the one that raises the score most to the one that lowers it most.
    #[serde(default)]
    pub kinds: Vec<EvidenceKind>,
    /// Those of all the kinds, in the same order.
    pub groups: Vec<FeatureGroup>,
    /// The part of the score that belongs to no kind of evidence.
    pub offset: f64,
    /// Whose sides the population's spreads are of.  There is no one if the store has kept no spreads.
    pub spreads_of: Option<String>,
}

/// One kind of evidence in one stream, such as its n-grams.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EvidenceKind {
    /// Its name.
    pub name: String,
    /// The stream that it is read from.
    pub stream: String,
    /// What it adds to the score.
    pub contribution: f64,
    /// The positions of its groups among those of all the kinds.
    pub groups: Vec<usize>,
}

/// One aspect of one class of phones or words, such as the durations of nasals. A kind of evidence that
/// has no such parts is one group without members.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureGroup {
    /// The group as a whole.
    #[serde(flatten)]
    pub whole: Feature,
    /// The name of its kind of evidence.
    #[serde(default)]
    pub kind: String,
    /// The stream that it is read from.
    pub stream: String,
    /// What its values and those of its members are in.
    pub unit: String,
    /// Whether those values are what the system weighs, as the rates of words are. A page shows no others.
    #[serde(default)]
    pub values_explain: bool,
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

/// A kind of evidence or one of its groups, as a row of a table.
pub(super) struct Branch<'a> {
    pub feature: Feature,
    pub unit: &'a str,
    pub is_kind: bool,
    pub values_explain: bool,
}

/// A single phone or word.
pub(crate) struct Member<'a> {
    pub feature: &'a Feature,
    /// The name of its group in lower case, with the stream if there are several.
    pub group: String,
    /// Empty if its values do not explain it.
    pub unit: &'a str,
}

impl GroupedEvidence {
    /// The tree of the `groups` of a `score`.
    pub fn new(mut groups: Vec<FeatureGroup>, score: f64, spreads_of: Option<String>) -> Self {
        groups.sort_by(|a, b| b.whole.contribution.total_cmp(&a.whole.contribution));
        let mut kinds = Vec::new();
        for (name, stream) in distinct(groups.iter().map(|group| (&group.kind, &group.stream))) {
            let is_own = |&at: &usize| groups[at].kind == *name && groups[at].stream == *stream;
            let own = Vec::from_iter((0..groups.len()).filter(is_own));
            kinds.push(EvidenceKind {
                name: name.clone(),
                stream: stream.clone(),
                contribution: own.iter().map(|&at| groups[at].whole.contribution).sum(),
                groups: own,
            });
        }
        kinds.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
        let offset = score - kinds.iter().map(|kind| kind.contribution).sum::<f64>();
        Self {
            kinds,
            groups,
            offset,
            spreads_of,
        }
    }

    /// The rows of a table: each kind's total if there are several kinds, and then its groups.
    pub(super) fn branches(&self) -> Vec<Branch<'_>> {
        let mut rows = Vec::new();
        for kind in &self.kinds {
            let groups = kind.groups.iter().filter_map(|&at| self.groups.get(at));
            let groups = Vec::from_iter(groups.filter(|group| group.whole.name != kind.name));
            if self.kinds.len() > 1 || groups.is_empty() {
                let whole = Feature {
                    name: match self
                        .kinds
                        .iter()
                        .filter(|other| other.name == kind.name)
                        .count()
                    {
                        1 => kind.name.clone(),
                        _ => format!("{} ({})", kind.name, kind.stream),
                    },
                    contribution: kind.contribution,
                    ..Feature::default()
                };
                rows.push(Branch {
                    feature: whole,
                    unit: "",
                    is_kind: true,
                    values_explain: false,
                });
            }
            rows.extend(groups.into_iter().map(|group| Branch {
                feature: group.whole.clone(),
                unit: &group.unit,
                is_kind: false,
                values_explain: group.values_explain,
            }));
        }
        rows
    }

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
        let has_streams = !self
            .groups
            .iter()
            .map(|group| &group.whole.name)
            .all_unique();
        let member = |[group, member]: [usize; 2]| {
            let group = &self.groups[group];
            let mut name = group.whole.name.clone();
            if has_streams {
                name += &format!(" ({})", group.stream);
            }
            Member {
                feature: &group.members[member],
                group: name.to_lowercase(),
                unit: if group.values_explain {
                    &group.unit
                } else {
                    ""
                },
            }
        };
        self.strongest().into_iter().map(member).collect()
    }

    pub(super) fn score(&self) -> f64 {
        let parts = self.groups.iter().map(|group| group.whole.contribution);
        parts.sum::<f64>() + self.offset
    }

    pub(super) fn largest(&self) -> f64 {
        let rows = self.branches();
        let sizes = rows.iter().map(|row| row.feature.contribution.abs());
        sizes.fold(0.0, f64::max)
    }

    pub(crate) fn signed(&self, value: f64) -> String {
        signed(value, self.largest())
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
    /// Of some `values`, of which there is at least one.
    pub fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let at = |share: f64| values[(share * (values.len() - 1) as f64).round() as usize];
        Self {
            low: at(0.05),
            median: at(0.5),
            high: at(0.95),
        }
    }

    pub(crate) fn text(&self) -> String {
        format!("{} to {}", significant(self.low), significant(self.high))
    }
}

pub(super) fn value(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), significant)
}

pub(crate) fn range(spread: Option<Spread>) -> String {
    spread.map_or(ABSENT.into(), |spread| spread.text())
}
