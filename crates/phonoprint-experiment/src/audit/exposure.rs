//! Which speakers an attack finds most easily, and what gives each away.

use std::collections::BTreeMap;

use phonoprint_config::ModelSpec;
use phonoprint_extract::{Result, Term};
use phonoprint_report::{Exposure, Giveaway, ResultMetrics};
use phonoprint_systems::Trials;

use super::attack::Attack;
use super::lineups::Attempt;
use crate::protocol::Batches;
use crate::round_trials::RoundModel;

/// So many of the most exposed speakers are explained, each from so many trials, by so many features.
const SPEAKERS_EXPLAINED: usize = 10;
const TRIALS_EXPLAINED: usize = 4;
const FEATURES: usize = 3;

/// Every speaker who has target trials, the most exposed first. The `batches` are the `widest`
/// attacker's.
pub(super) fn exposures(
    attacks: &[Attack],
    widest: &ResultMetrics,
    batches: &Batches,
) -> Result<Vec<Exposure>> {
    let is_alike = |attack: &&Attack| {
        Some(attack.attacker) == widest.attacker && attack.enrol_sides == widest.enrol_sides
    };
    let mut alike = Vec::from_iter(attacks.iter().filter(is_alike));
    let headline = alike
        .iter()
        .find(|own| own.fitting.plan.spec.name == widest.system);
    let crowd = widest.identification.iter().map(|each| each.crowd).max();
    let (Some(&headline), Some(crowd)) = (headline, crowd) else {
        return Ok(Vec::new());
    };
    alike.retain(|attack| !matches!(attack.fitting.plan.spec.model, ModelSpec::Fusion(_)));
    let by_system = Vec::from_iter(alike.iter().map(|attack| by_speaker(attack, batches)));

    let mut all = Vec::new();
    for (speaker, attempts) in by_speaker(headline, batches) {
        let giveaway = |(attack, own): (&&Attack, &BTreeMap<&str, Vec<Attempt>>)| Giveaway {
            system: attack.fitting.plan.spec.name.clone(),
            top1: top1(&own[speaker], crowd),
            features: Vec::new(),
        };
        all.push(Exposure {
            speaker: speaker.into(),
            trials: attempts.len(),
            top1: top1(&attempts, crowd),
            margin: mean(&attempts, |attempt| attempt.margin),
            evidence: alike.iter().zip(&by_system).map(giveaway).collect(),
        });
    }
    // The sort is stable, so the margin orders equal rates.
    all.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    all.sort_by(|a, b| b.top1.total_cmp(&a.top1));
    for exposure in all.iter_mut().take(SPEAKERS_EXPLAINED) {
        let trials = target_trials(&exposure.speaker, widest.enrol_sides, batches);
        for (giveaway, attack) in exposure.evidence.iter_mut().zip(&alike) {
            giveaway.features = features(attack, &trials, batches)?;
        }
    }
    for exposure in &mut all {
        exposure.evidence.sort_by(|a, b| b.top1.total_cmp(&a.top1));
    }
    Ok(all)
}

fn by_speaker<'a>(attack: &Attack, batches: &'a Batches) -> BTreeMap<&'a str, Vec<Attempt>> {
    let mut all: BTreeMap<&str, Vec<Attempt>> = BTreeMap::new();
    for &attempt in &attack.attempts {
        let test = &batches.rounds[attempt.test.round].evaluated[attempt.test.side];
        all.entry(&test.speaker).or_default().push(attempt);
    }
    all
}

/// The few attempts that have a smaller crowd count in their own.
fn top1(attempts: &[Attempt], crowd: usize) -> f64 {
    mean(attempts, |Attempt { lineup, .. }| {
        lineup.top1(crowd.min(lineup.size())).unwrap_or_default()
    })
}

fn mean(attempts: &[Attempt], value: impl Fn(&Attempt) -> f64) -> f64 {
    attempts.iter().map(value).sum::<f64>() / attempts.len() as f64
}

/// One trial, with the position of its round.
struct RoundTrial {
    round: usize,
    trial: Trials,
}

/// A few of a speaker's target trials, at even steps among them all.
fn target_trials(speaker: &str, enrol_sides: Option<usize>, batches: &Batches) -> Vec<RoundTrial> {
    let mut all = Vec::new();
    for (round, batch) in batches.rounds.iter().enumerate() {
        for RoundModel { model, labels } in batch.trials.models(enrol_sides) {
            let enrolment = model.enrolment.iter().map(|&side| &batch.evaluated[side]);
            for (&test, is_target) in model.tests.iter().zip(labels.unwrap_or_default()) {
                if is_target && batch.evaluated[test].speaker == speaker {
                    let mut trial = Trials::default();
                    trial.add(&model.name, enrolment.clone(), [&batch.evaluated[test]]);
                    all.push(RoundTrial { round, trial });
                }
            }
        }
    }
    let step = all.len().div_ceil(TRIALS_EXPLAINED).max(1);
    all.into_iter().step_by(step).collect()
}

/// What adds most to the scores of `trials`. There is nothing for a system that cannot say.
fn features(attack: &Attack, trials: &[RoundTrial], batches: &Batches) -> Result<Vec<String>> {
    let mut sums: BTreeMap<String, f64> = BTreeMap::new();
    for RoundTrial { round, trial } in trials {
        let system = attack.fitting.system(batches, *round)?;
        let terms = system.explain(trial)?.terms;
        for Term { item, .. } in terms.iter().filter(|term| !term.item.labels.is_empty()) {
            *sums.entry(item.in_words()).or_default() += item.contribution;
        }
    }
    let mut raising = Vec::from_iter(sums.into_iter().filter(|(_, sum)| *sum > 0.0));
    raising.sort_by(|a, b| b.1.total_cmp(&a.1));
    raising.truncate(FEATURES);
    Ok(raising.into_iter().map(|(words, _)| words).collect())
}
