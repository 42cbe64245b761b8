//! From the terms of a score to its tree: kinds of evidence, their classes and their members.

use std::collections::BTreeMap;

use phonoprint_error::Result;
use phonoprint_extract::{Aspect, Label, Side, Term};
use phonoprint_report::{Feature, FeatureGroup, GroupedEvidence};
use phonoprint_systems::Trials;

use super::lexicon::Lexicon;
use super::values::Values;
use crate::Store;
use crate::disk::format::{PlainValues, Spreads, Subject};

/// A group lists this many members, which is a whole phone set's worth.
const MOST_MEMBERS: usize = 40;
/// An n-gram is scarce in a test that has it at under this share of the background's rate.
const SCARCE: f64 = 0.5;

/// The two samples of a comparison, and the population that they are seen against.
pub(crate) struct Sides<'a> {
    pub known: Vec<&'a Side>,
    pub questioned: &'a Side,
    pub group: Option<&'a str>,
    /// The questioned sample's.
    pub condition: usize,
}

/// A subject's part of the score.
#[derive(Clone, Copy, Default)]
struct Share {
    raising: OneWay,
    lowering: OneWay,
}

/// The contributions of one sign, and the part of them from n-grams that are scarce in the test.
#[derive(Clone, Copy, Default)]
struct OneWay {
    total: f64,
    from_absence: f64,
}

impl Share {
    fn add(&mut self, contribution: f64, from_absence: f64) {
        let way = if contribution > 0.0 {
            &mut self.raising
        } else {
            &mut self.lowering
        };
        way.total += contribution;
        way.from_absence += from_absence;
    }

    fn contribution(&self) -> f64 {
        self.raising.total + self.lowering.total
    }

    fn counts_by_absence(&self) -> bool {
        let way = if self.contribution() > 0.0 {
            self.raising
        } else {
            self.lowering
        };
        way.from_absence / way.total > 0.5
    }
}

/// What is needed to describe a subject.
struct Describer<'a> {
    lexicon: &'a Lexicon,
    known: Values,
    questioned: Values,
    spreads: Option<&'a Spreads>,
}

/// One aspect of one class within one kind of evidence, with the shares of its members.
struct Class {
    aspect: &'static Aspect,
    members: BTreeMap<Subject, Share>,
}

/// One kind of evidence in one stream.
#[derive(Default)]
struct Branch {
    classes: BTreeMap<Subject, Class>,
    /// The contribution that it cannot split, if it has one.
    unsplit: Option<f64>,
}

impl Sides<'_> {
    /// The parts of the score that a verdict shows.
    pub fn terms(
        &self,
        Store {
            model, population, ..
        }: &Store,
    ) -> Result<Vec<Term>> {
        let mut trial = Trials::of_case([]);
        trial.add(
            &self.known[0].speaker,
            self.known.iter().copied(),
            [self.questioned],
        );
        let evidence = if model.file.reports_ratio_as_score {
            let circumstances = population
                .conditions
                .circumstances(self.known.iter().copied(), self.questioned)?;
            population
                .calibrator
                .explain(&*population.system, &trial, &circumstances)?
        } else {
            population.system.explain(&trial)?
        };
        Ok(evidence.terms)
    }

    /// The tree of the `terms` of a `score`, beside the population's `values`.
    pub fn tree(
        &self,
        Store {
            model, population, ..
        }: &Store,
        terms: &[Term],
        score: f64,
        values: Option<&PlainValues>,
    ) -> Result<GroupedEvidence> {
        let lexicon = &Lexicon::new(
            &model.streams,
            &population.needs,
            &population.screens,
            self.questioned,
        )?;
        let spreads = values.and_then(|values| {
            let of = |condition| values.spreads(condition, self.group);
            of(self.condition).or_else(|| of(0))
        });
        let describer = Describer {
            lexicon,
            known: Values::of(lexicon, self.known.iter().copied())?,
            questioned: Values::of(lexicon, [self.questioned])?,
            spreads,
        };
        let mut groups = Vec::new();
        for ((kind, stream), Branch { classes, unsplit }) in branches(lexicon, terms) {
            let whole = unsplit.map(|contribution| FeatureGroup {
                whole: Feature {
                    name: kind.into(),
                    contribution,
                    ..Feature::default()
                },
                other_members: contribution,
                ..FeatureGroup::default()
            });
            let own = classes
                .into_iter()
                .map(|(subject, class)| describer.group(&subject, class));
            groups.extend(own.chain(whole).map(|group| FeatureGroup {
                kind: kind.into(),
                stream: stream.into(),
                ..group
            }));
        }
        let spreads_of = spreads.map(|spreads| whose(spreads, &population.conditions.names));
        Ok(GroupedEvidence::new(groups, score, spreads_of))
    }
}

fn whose(spreads: &Spreads, conditions: &[String]) -> String {
    let mut whose = format!("{} background samples", spreads.sides);
    if let Some(group) = &spreads.group {
        whose += &format!(" of the group “{group}”");
    }
    if conditions.len() > 1 {
        whose += &format!(" in the condition “{}”", conditions[spreads.condition]);
    }
    whose
}

/// The terms by kind and stream. Each item's contribution is shared equally among its labels.
fn branches<'a>(lexicon: &Lexicon, terms: &'a [Term]) -> BTreeMap<(&'a str, &'a str), Branch> {
    let mut branches: BTreeMap<_, Branch> = BTreeMap::new();
    for Term {
        kind, stream, item, ..
    } in terms
    {
        let branch = branches.entry((*kind, stream.as_str())).or_default();
        if item.labels.is_empty() {
            *branch.unsplit.get_or_insert_default() += item.contribution;
        }
        let each = item.contribution / item.labels.len() as f64;
        let is_scarce = item.aspect.name == Aspect::RATE.name
            && item.rates.test < SCARCE * item.rates.background;
        for Label { aspect, text } in &item.labels {
            let subject = Subject::new(lexicon, stream, aspect, text.clone());
            let class = branch
                .classes
                .entry(subject.whole_class())
                .or_insert(Class {
                    aspect,
                    members: BTreeMap::new(),
                });
            class
                .members
                .entry(subject)
                .or_default()
                .add(each, if is_scarce { each } else { 0.0 });
        }
    }
    branches
}

impl Describer<'_> {
    fn group(&self, class: &Subject, Class { aspect, members }: Class) -> FeatureGroup {
        let (mut whole, mut members) = (Share::default(), Vec::from_iter(members));
        for way in members
            .iter()
            .flat_map(|(_, share)| [share.raising, share.lowering])
        {
            whole.add(way.total, way.from_absence);
        }
        members.retain(|(subject, _)| subject.label.is_some());
        members.sort_by(|(_, a), (_, b)| b.contribution().abs().total_cmp(&a.contribution().abs()));
        members.truncate(MOST_MEMBERS);
        members.sort_by(|(_, a), (_, b)| b.contribution().total_cmp(&a.contribution()));
        let listed: f64 = members.iter().map(|(_, share)| share.contribution()).sum();
        let unit = match (class.is_rate(), self.lexicon.has_words(&class.stream)) {
            (true, true) => format!("{} words", aspect.unit),
            (true, false) => format!("{} phones", aspect.unit),
            (false, _) => aspect.unit.into(),
        };
        FeatureGroup {
            whole: Feature {
                name: format!("{} {}", aspect.heading, class.class),
                ..self.feature(class, whole)
            },
            unit,
            values_explain: self.lexicon.has_words(&class.stream),
            members: members
                .iter()
                .map(|(subject, share)| self.feature(subject, *share))
                .collect(),
            other_members: whole.contribution() - listed,
            ..FeatureGroup::default()
        }
    }

    fn feature(&self, subject: &Subject, share: Share) -> Feature {
        let ipa = subject
            .label
            .as_ref()
            .and_then(|label| self.lexicon.ipa(&subject.stream, label));

        Feature {
            name: subject.label.clone().unwrap_or_default(),
            ipa: ipa.map(String::from),
            contribution: share.contribution(),
            counts_by_absence: share.counts_by_absence(),
            known: self.known.get(subject),
            questioned: self.questioned.get(subject),
            population: self.spreads.and_then(|spreads| spreads.get(subject)),
            places: Vec::new(),
        }
    }
}
