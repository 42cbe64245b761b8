//! Choosing the held-out trials that are like a case.

use std::collections::BTreeSet;

use phonoprint_report::{CaseValidation, Performance, RatedTrial};
use phonoprint_systems::stored::HeldOutTrial;

use crate::cases::compared::Compared;
use crate::cases::examined::Examined;
use crate::population::layer::Population;
use crate::population::validation::{extent, in_order};

/// A case is validated on at least this many same-speaker trials, of this many speakers, if the store
/// has them.
const ENOUGH_TARGETS: usize = 80;
const ENOUGH_SPEAKERS: usize = 10;
/// The factors within which a trial's lengths must be of the case's, as the search widens.
const FACTORS: [f64; 3] = [1.4, LIKE_LENGTHS, 3.0];
const LIKE_LENGTHS: f64 = 2.0;
/// If the case's own conditions have fewer same-speaker trials than this, trials in other conditions are added.
const LEAST_IN_CONDITIONS: usize = 30;
/// The figures of the answered trials that are most like a case, within the case's own bounds.
pub(crate) fn validate_case(
    population: &Population,
    trials: &[HeldOutTrial],
    compared: &Compared,
) -> Option<CaseValidation> {
    let (ratio, quantity) = (
        compared.rating.ratio,
        compared.rating.comparison.trials[0].quantity,
    );
    let questioned = compared.questioned.condition;
    let conditions = &BTreeSet::from_iter(
        compared
            .known
            .iter()
            .map(|side| in_order([side.condition, questioned])),
    );
    let answered = Vec::from_iter(trials.iter().filter(|trial| trial.ratio.is_some()));
    let sides = quantity.sides as f64;
    let speech = [quantity.enrolment / sides, quantity.test];
    let chosen = of_like_length(
        of_no_more_sides(in_like_conditions(answered, conditions), quantity.sides),
        speech,
    );

    let rated = |trial: &&HeldOutTrial| RatedTrial {
        speakers: trial.speakers,
        llr: trial
            .ratio
            .map(|own| ratio.bounds.limit(own.unbounded.into())),
    };
    let rated = Vec::from_iter(chosen.iter().map(rated));
    let as_strong = |of_targets: bool| {
        let own = rated
            .iter()
            .filter(|trial| (trial.speakers[0] == trial.speakers[1]) == of_targets);
        let reaches = |llr: &f64| {
            if ratio.llr >= 0.0 {
                *llr >= ratio.llr
            } else {
                *llr <= ratio.llr
            }
        };
        own.filter_map(|trial| trial.llr).filter(reaches).count()
    };
    let lengths = |role: usize, side: &Examined| {
        let per_speech =
            side.finding.length.as_ref()?.value / population.calibrator.speech(&side.sample.whole);
        Some(extent(chosen.iter().map(|trial| {
            (f64::from(trial.speech[role]) * per_speech).round() as usize
        })))
    };
    Some(CaseValidation {
        performance: Performance::of(&rated)?,
        conditions: conditions
            .iter()
            .map(|&pair| population.names_of(pair))
            .collect(),
        has_same_conditions: chosen
            .iter()
            .all(|trial| conditions.contains(&in_order(trial.conditions))),
        has_like_lengths: chosen
            .iter()
            .all(|trial| factor(trial, speech).max(sides / trial.sides as f64) <= LIKE_LENGTHS),
        known_sides: extent(chosen.iter().map(|trial| trial.sides)),
        known_length: lengths(0, &compared.known[0]),
        questioned_length: lengths(1, &compared.questioned),
        unit: compared
            .questioned
            .finding
            .length
            .as_ref()
            .map(|length| length.unit.clone()),
        targets_as_strong: as_strong(true),
        nontargets_as_strong: as_strong(false),
    })
}

/// The trials of these pairs of conditions. If those are too few, then also those of unlike pairs that
/// share an altered condition with one, or failing that, all.
fn in_like_conditions<'a>(
    trials: Vec<&'a HeldOutTrial>,
    pairs: &BTreeSet<[usize; 2]>,
) -> Vec<&'a HeldOutTrial> {
    let is_same = |trial: &HeldOutTrial| pairs.contains(&in_order(trial.conditions));
    let is_related = |trial: &HeldOutTrial| {
        let shares_one = pairs
            .iter()
            .flatten()
            .any(|own| *own > 0 && trial.conditions.contains(own));
        is_same(trial) || shares_one && trial.conditions[0] != trial.conditions[1]
    };
    for test in [&is_same as &dyn Fn(&HeldOutTrial) -> bool, &is_related] {
        let chosen = Vec::from_iter(trials.iter().copied().filter(|trial| test(trial)));
        if targets(&chosen).count() >= LEAST_IN_CONDITIONS {
            return chosen;
        }
    }
    trials
}

/// The trials with as many known sides as a case, or with the next fewer until there are enough. Those
/// of more would flatter it.
fn of_no_more_sides(mut trials: Vec<&HeldOutTrial>, sides: usize) -> Vec<&HeldOutTrial> {
    trials.retain(|trial| trial.sides <= sides);
    let sizes = BTreeSet::from_iter(trials.iter().map(|trial| trial.sides));
    narrowest(trials, sizes.into_iter().rev(), |trial, least| {
        trial.sides >= least
    })
}

/// The trials within the least factor of a case's `speech` that leaves enough.
fn of_like_length(trials: Vec<&HeldOutTrial>, speech: [f64; 2]) -> Vec<&HeldOutTrial> {
    narrowest(trials, FACTORS.into_iter(), |trial, most| {
        factor(trial, speech) <= most
    })
}

/// The trials within the first of some `limits` that leaves enough, or else all. A quarter of what there
/// is will do in a small store.
fn narrowest<Limit: Copy>(
    trials: Vec<&HeldOutTrial>,
    limits: impl Iterator<Item = Limit>,
    is_within: impl Fn(&HeldOutTrial, Limit) -> bool,
) -> Vec<&HeldOutTrial> {
    let speakers = |trials: &[&HeldOutTrial]| BTreeSet::from_iter(targets(trials)).len();
    let enough_targets = ENOUGH_TARGETS.min(targets(&trials).count() / 4).max(1);
    let enough_speakers = ENOUGH_SPEAKERS.min(speakers(&trials));
    for limit in limits {
        let chosen = Vec::from_iter(
            trials
                .iter()
                .copied()
                .filter(|trial| is_within(trial, limit)),
        );
        let count = targets(&chosen).count();
        if (enough_targets..chosen.len()).contains(&count) && speakers(&chosen) >= enough_speakers {
            return chosen;
        }
    }
    trials
}

/// The greater of the factors by which a trial's known and questioned `speech` differ from a case's.
fn factor(trial: &HeldOutTrial, speech: [f64; 2]) -> f64 {
    let both = trial.speech.map(f64::from).into_iter().zip(speech);
    both.map(|(own, case)| (own / case).max(case / own))
        .fold(1.0, f64::max)
}

/// The speaker of each same-speaker trial.
fn targets(trials: &[&HeldOutTrial]) -> impl Iterator<Item = u32> {
    let pairs = trials.iter().map(|trial| trial.speakers);
    pairs.filter_map(|[known, questioned]| (known == questioned).then_some(known))
}
