//! From the n-grams of a score to its groups.

use std::collections::BTreeMap;

use ngram_counts::{END, START};
use phonoprint_extract::{Form, Result, Side};
use phonoprint_report::{Feature, FeatureGroup, GroupedEvidence};
use phonoprint_systems::Term;

use super::lexicon::{Lexicon, PAUSES};
use super::values::Values;
use crate::Store;
use crate::format::{Aspect, Population, Spreads, Subject};

/// A group lists this many members, which is a whole phone set's worth.
const MOST_MEMBERS: usize = 40;
/// An n-gram is scarce in a test that has it at under this share of the background's rate.
const SCARCE: f64 = 0.5;
/// The class of n-grams that hold nothing but sentence markers.
const EDGES: &str = "starts and ends of utterances";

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

impl Store {
    /// The groups of the `terms` of a `score`.
    pub(crate) fn grouped(
        &self,
        terms: &[Term],
        score: f64,
        sides: &Sides,
        population: Option<&Population>,
    ) -> Result<GroupedEvidence> {
        let lexicon = &Lexicon::new(&self.streams, &self.needs, &self.screens, sides.questioned)?;
        let spreads = population.and_then(|population| {
            let of = |condition| population.spreads(condition, sides.group);
            of(sides.condition).or_else(|| of(0))
        });
        let describer = Describer {
            lexicon,
            known: Values::of(lexicon, sides.known.iter().copied())?,
            questioned: Values::of(lexicon, [sides.questioned])?,
            spreads,
        };
        let mut by_class: BTreeMap<Subject, Vec<(Subject, Share)>> = BTreeMap::new();
        for (subject, share) in shares(lexicon, terms) {
            by_class
                .entry(subject.whole_class())
                .or_default()
                .push((subject, share));
        }
        let mut groups = Vec::from_iter(
            by_class
                .into_iter()
                .map(|(class, members)| describer.group(&class, members)),
        );
        groups.sort_by(|a, b| b.whole.contribution.total_cmp(&a.whole.contribution));
        Ok(GroupedEvidence {
            offset: score
                - groups
                    .iter()
                    .map(|group| group.whole.contribution)
                    .sum::<f64>(),
            groups,
            spreads_of: spreads.map(|spreads| self.whose(spreads)),
        })
    }

    fn whose(&self, spreads: &Spreads) -> String {
        let mut whose = format!("{} background sides", spreads.sides);
        if let Some(group) = &spreads.group {
            whose += &format!(" of the group “{group}”");
        }
        if self.conditions.names.len() > 1 {
            whose += &format!(
                " in the condition “{}”",
                self.conditions.names[spreads.condition]
            );
        }
        whose
    }
}

/// Each n-gram's contribution is shared equally among its spoken tokens.
fn shares(lexicon: &Lexicon, terms: &[Term]) -> BTreeMap<Subject, Share> {
    let mut shares: BTreeMap<Subject, Share> = BTreeMap::new();
    for term in terms {
        let view = &term.view;
        let subject = |token: &String| {
            let (label, class) = view.untagged(token);
            let aspect = match class {
                _ if view.form == Form::Traits => Aspect::Sound,
                _ if view.form == Form::Tokens => Aspect::Duration,
                Some(_) if lexicon.class(&view.stream, label) != PAUSES => Aspect::Duration,
                _ => Aspect::Rate,
            };
            Subject::of_label(lexicon, view, aspect, label)
        };
        let spoken = term
            .ngram
            .iter()
            .filter(|token| *token != START && *token != END);
        let mut subjects = Vec::from_iter(spoken.map(subject));
        if subjects.is_empty() {
            subjects.push(Subject {
                stream: view.stream.clone(),
                aspect: Aspect::Rate,
                class: EDGES.into(),
                label: None,
            });
        }
        let each = term.contribution / subjects.len() as f64;
        let is_scarce =
            matches!(view.form, Form::Counts(_)) && term.test < SCARCE * term.background;
        for subject in subjects {
            shares
                .entry(subject)
                .or_default()
                .add(each, if is_scarce { each } else { 0.0 });
        }
    }
    shares
}

impl Describer<'_> {
    fn group(&self, class: &Subject, mut members: Vec<(Subject, Share)>) -> FeatureGroup {
        let mut whole = Share::default();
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
        let unit = match class.aspect {
            _ if class.class == EDGES => "",
            Aspect::Duration => "estimated mean, ms",
            Aspect::Sound => "spectral tilt (c1) against the sample’s mean",
            _ if self.lexicon.has_words(&class.stream) => "per 1,000 words",
            _ => "per 1,000 phones",
        };
        FeatureGroup {
            whole: self.feature(class, whole),
            stream: class.stream.clone(),
            unit: unit.into(),
            members: members
                .iter()
                .map(|(subject, share)| self.feature(subject, *share))
                .collect(),
            other_members: whole.contribution() - listed,
        }
    }

    fn feature(&self, subject: &Subject, share: Share) -> Feature {
        let class = &subject.class;
        let name = subject
            .label
            .clone()
            .unwrap_or_else(|| match subject.aspect {
                Aspect::Duration => format!("Durations of {class}"),
                Aspect::Sound => format!("Sound of {class}"),
                Aspect::Rate | Aspect::Condition => format!("Use of {class}"),
            });
        let ipa = subject
            .label
            .as_ref()
            .and_then(|label| self.lexicon.ipa(&subject.stream, label));
        let measured = Some(subject).filter(|subject| subject.class != EDGES);
        Feature {
            name,
            ipa: ipa.map(String::from),
            contribution: share.contribution(),
            counts_by_absence: share.counts_by_absence(),
            known: measured.and_then(|subject| self.known.get(subject)),
            questioned: measured.and_then(|subject| self.questioned.get(subject)),
            population: measured.and_then(|subject| self.spreads?.get(subject)),
            places: Vec::new(),
        }
    }
}
