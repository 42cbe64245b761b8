//! Which of a background's sides are put into other conditions, and which of those a system is fitted on.

use std::collections::{HashMap, HashSet};

use phonoprint_extract::{Needs, Side, View};

use crate::split::{splits, thinned};

/// About this many speakers of one part and group make a circle.
const CIRCLE: usize = 4;
/// The sides of each held-out part that are put into other conditions, and of each of its speakers.
const ALTERED_IN_A_PART: usize = 200;
const ALTERED_OF_A_SPEAKER: usize = 12;
/// A system is fitted on at most this many altered sides, or on the fewer if its features are large.
const MOST_FITTED: usize = 5000;
const MOST_FITTED_LARGE: usize = 1500;

/// Some of the background's sides in one other condition. Each keeps its identity.
pub struct Altered {
    /// The condition's name.
    pub name: String,
    /// The sides.
    pub sides: Vec<Side>,
    /// Whether the system is fitted on them too, and not only calibrated.
    pub is_fitted: bool,
    /// Whether it is a built-in family of chains of effects.
    pub is_chain: bool,
    /// Whether it changes the voice itself.
    pub is_disguise: bool,
}

/// A side that is worth putting into other conditions.
pub(super) struct Alterable {
    /// Its position in the background.
    pub position: usize,
    /// The sides of one circle are to get the same chain of effects from each family.
    pub circle: Option<u64>,
}

/// All of a small background, and of a large one some of the speakers that the calibration tries.
///
/// Every other side is in a circle with a few speakers of its part and group. The system that scores a part has
/// not met that circle's chains, so its trials show what a shared room or codec does in a real case.
pub(super) fn sides_to_alter(background: &[Side]) -> Vec<Alterable> {
    // Speakers too few to split, as in a run's small fold, make no circles.
    let Ok(splits) = splits(background) else {
        let alone = |&position: &usize| Alterable {
            position,
            circle: None,
        };
        return thinned(&Vec::from_iter(0..background.len()), ALTERED_IN_A_PART)
            .map(alone)
            .collect();
    };
    let (mut chosen, mut circles) = (HashMap::new(), HashMap::new());
    for (part, split) in splits.iter().enumerate() {
        let mut by_speaker: Vec<Vec<&Side>> = Vec::new();
        for side in &split.held_out {
            match by_speaker
                .iter_mut()
                .find(|own| own[0].speaker == side.speaker)
            {
                Some(own) => own.push(side),
                None => by_speaker.push(vec![side]),
            }
        }
        let sides: usize = by_speaker
            .iter()
            .map(|own| own.len().min(ALTERED_OF_A_SPEAKER))
            .sum();
        let speakers = Vec::from_iter(thinned(
            &by_speaker,
            by_speaker.len() * ALTERED_IN_A_PART / sides,
        ));
        for (place, own) in speakers.iter().enumerate() {
            let in_group = |others: &[&Vec<&Side>]| {
                others
                    .iter()
                    .filter(|other| other[0].group == own[0].group)
                    .count()
            };
            let turn = in_group(&speakers[..place]) % (in_group(&speakers) / CIRCLE).max(1);
            let next = circles.len() as u64;
            let circle = *circles
                .entry((part, own[0].group.clone(), turn))
                .or_insert(next);
            for (number, side) in thinned(own, ALTERED_OF_A_SPEAKER).enumerate() {
                chosen.insert(side.address(), number.is_multiple_of(2).then_some(circle));
            }
        }
    }
    let alterable = |(position, side): (usize, &Side)| {
        Some(Alterable {
            position,
            circle: *chosen.get(&side.address())?,
        })
    };
    background
        .iter()
        .enumerate()
        .filter_map(alterable)
        .collect()
}

/// The circle of each side that is in one, by the side's name. Sides of one circle get the same chains.
pub fn circles(sides: &[Side]) -> HashMap<&str, u64> {
    let named = |own: Alterable| Some((&*sides[own.position].id, own.circle?));
    sides_to_alter(sides)
        .into_iter()
        .filter_map(named)
        .collect()
}

/// The sides, and then their versions in the conditions that are fitted and not `left_out`.
pub(super) fn with_altered(
    sides: &[Side],
    altered: &[Altered],
    left_out: &[usize],
    needs: &Needs,
) -> Vec<Side> {
    let names = HashSet::<_>::from_iter(sides.iter().map(|side| &side.id));
    let fitted = (1..)
        .zip(altered)
        .filter(|(condition, each)| each.is_fitted && !left_out.contains(condition));
    let versions = fitted.flat_map(|(_, each)| &each.sides);
    let versions = Vec::from_iter(versions.filter(|side| names.contains(&side.id)));
    let most = if needs.views().all(View::is_small) {
        MOST_FITTED
    } else {
        MOST_FITTED_LARGE
    };
    sides
        .iter()
        .chain(thinned(&versions, most).copied())
        .cloned()
        .collect()
}
