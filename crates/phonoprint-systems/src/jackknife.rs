//! The trials that a set of sides offers.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::AddAssign;

use phonoprint_extract::{Digest, Side};

use crate::split::numbered;
use crate::{Model, Trials};

/// Every trial of [`Jackknife`] among `sides`, at each of the `sizes` in turn.
pub fn jackknife(sides: &[Side], sizes: &[usize]) -> Trials {
    let all = Jackknife::new(sides);
    let models = sizes.iter().flat_map(|&size| all.models(size, 1));
    Trials::among(sides, models.collect())
}

/// Which of some `panels` a side is in. Any two sides share one with a chance of one in that many.
pub fn panel(side: &str, panels: u64) -> u64 {
    Digest::of(side).short() % panels
}

/// The rule that makes trials of some sides. It holds no trial and no features.
///
/// For a size N, every side of a speaker with more than N sides starts one model, named after that
/// side: it and the speaker's next N − 1 sides, wrapping round. The model is tested against each side
/// of its group that is not an enrolment side and shares no session with one. With several
/// [panels](panel), another speaker's side is tested only if it is in the panel of the first side.
pub struct Jackknife {
    sides: Vec<Member>,
    by_speaker: Vec<Vec<usize>>,
}

/// How many trials there are of each class.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TrialCount {
    /// Of the model's own speaker.
    pub targets: u64,
    /// Of another.
    pub nontargets: u64,
}

impl AddAssign for TrialCount {
    fn add_assign(&mut self, more: Self) {
        self.targets += more.targets;
        self.nontargets += more.nontargets;
    }
}

struct Member {
    id: String,
    speaker: usize,
    /// Its place among the speaker's sides.
    place: usize,
    group: usize,
    /// A number for its session, or for itself if it has none.
    occasion: usize,
}

/// The sides divided into sets, with how many of each set there are in all and on each occasion.
struct Sets {
    of_side: Vec<usize>,
    members: Vec<Vec<usize>>,
    on_occasion: HashMap<[usize; 2], u64>,
}

impl Jackknife {
    /// The rule over `sides`. Its models' numbers are positions in that list.
    pub fn new(sides: &[Side]) -> Self {
        let speakers = numbered(sides.iter().map(|side| &side.speaker));
        let groups = numbered(sides.iter().map(|side| &side.group));
        let occasions = numbered(
            sides
                .iter()
                .map(|side| side.session.as_ref().ok_or(&side.id)),
        );
        let by_speaker = members(&speakers);
        let member = |(position, side): (usize, &Side)| Member {
            id: side.id.clone(),
            speaker: speakers[position],
            place: by_speaker[speakers[position]].partition_point(|&other| other < position),
            group: groups[position],
            occasion: occasions[position],
        };
        Self {
            sides: sides.iter().enumerate().map(member).collect(),
            by_speaker,
        }
    }

    /// The models of one size, made as they are asked for: by panel, and then in the sides' order.
    pub fn models(&self, size: usize, panels: u64) -> impl Iterator<Item = Model> {
        let panel_of = self.panels(panels);
        let impostors = self.sets(|at, side| (side.group, panel_of[at]));
        let mut firsts: Vec<usize> = self.firsts(size).collect();
        firsts.sort_by_key(|&first| panel_of[first]);
        let mut is_taken = vec![false; self.sides.len()];
        firsts.into_iter().map(move |first| {
            let (own, enrolment) = (&self.sides[first], self.enrolment(first, size));
            let elsewhere = self.by_speaker[own.speaker].iter().filter(|&&other| {
                self.sides[other].group == own.group && panel_of[other] != panel_of[first]
            });
            let mut tests = impostors.members[impostors.of_side[first]].clone();
            tests.extend(elsewhere);
            let occasions = self.occasions(&enrolment);
            occasions
                .iter()
                .for_each(|&occasion| is_taken[occasion] = true);
            tests.retain(|&test| !is_taken[self.sides[test].occasion]);
            occasions
                .iter()
                .for_each(|&occasion| is_taken[occasion] = false);
            Model {
                name: own.id.clone(),
                enrolled: None,
                enrolment,
                tests,
            }
        })
    }

    /// The trials that [`models`](Self::models) gives, counted without making them.
    pub fn count(&self, size: usize, panels: u64) -> TrialCount {
        let panel_of = self.panels(panels);
        let own = self.sets(|_, side| (side.group, side.speaker));
        let in_panel = self.sets(|at, side| (side.group, panel_of[at]));
        let own_in_panel = self.sets(|at, side| (side.group, panel_of[at], side.speaker));
        let mut count = TrialCount::default();
        for first in self.firsts(size) {
            let occasions = self.occasions(&self.enrolment(first, size));
            let tests = |sets: &Sets| sets.count_beside(first, &occasions);
            count.targets += tests(&own);
            count.nontargets += tests(&in_panel) - tests(&own_in_panel);
        }
        count
    }

    /// The sides that start a model.
    fn firsts(&self, size: usize) -> impl Iterator<Item = usize> {
        (0..self.sides.len())
            .filter(move |&at| self.by_speaker[self.sides[at].speaker].len() > size)
    }

    fn enrolment(&self, first: usize, size: usize) -> Vec<usize> {
        let Member { speaker, place, .. } = self.sides[first];
        let own = &self.by_speaker[speaker];
        (place..place + size)
            .map(|place| own[place % own.len()])
            .collect()
    }

    /// The distinct occasions of some sides.
    fn occasions(&self, sides: &[usize]) -> Vec<usize> {
        let mut occasions = Vec::from_iter(sides.iter().map(|&side| self.sides[side].occasion));
        occasions.sort_unstable();
        occasions.dedup();
        occasions
    }

    fn panels(&self, panels: u64) -> Vec<u64> {
        self.sides
            .iter()
            .map(|side| panel(&side.id, panels))
            .collect()
    }

    fn sets<K: Hash + Eq>(&self, key: impl Fn(usize, &Member) -> K) -> Sets {
        let of_side = numbered(
            self.sides
                .iter()
                .enumerate()
                .map(|(at, side)| key(at, side)),
        );
        let mut on_occasion = HashMap::new();
        for (&set, side) in of_side.iter().zip(&self.sides) {
            *on_occasion.entry([set, side.occasion]).or_default() += 1;
        }
        Sets {
            members: members(&of_side),
            of_side,
            on_occasion,
        }
    }
}

impl Sets {
    /// How many sides of the set of `side` are on none of these occasions.
    fn count_beside(&self, side: usize, occasions: &[usize]) -> u64 {
        let set = self.of_side[side];
        let taken = occasions
            .iter()
            .filter_map(|&occasion| self.on_occasion.get(&[set, occasion]));
        self.members[set].len() as u64 - taken.sum::<u64>()
    }
}

/// The positions that have each of some numbers, which count from 0 without gaps.
fn members(numbers: &[usize]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); numbers.iter().max().map_or(0, |last| last + 1)];
    for (position, &number) in numbers.iter().enumerate() {
        members[number].push(position);
    }
    members
}
