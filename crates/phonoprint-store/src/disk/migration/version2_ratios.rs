//! Today's calibrator for a version 2 store that covers several conditions.
//!
//! Version 2 corrected a ratio for named conditions and then weakened it by fixed rules. Its held-out trials hold
//! those final ratios, but no scores and no measures. So each score is worked back from its ratio, and each
//! sample's measures are drawn from the store's model of its condition.

use std::collections::BTreeMap;
use std::path::Path;

use eval_metrics::probit;
use phonoprint_error::Result;
use phonoprint_extract::View;
use phonoprint_systems::stored::{Calibrator, Conditions, HeldOutTrial, Resample, Resamples};
use phonoprint_systems::{
    Census, Circumstances, DISGUISE_ODDS, Described, Lesson, Pairing, SampleSize, Scored,
};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use score_fusion::{CohortStatistics, Coverage, Describer, KnownSample, Quantity};
use serde::Deserialize;

use crate::disk::validation_file::ValidationFile;

/// Version 2's simulations of audio. The first two are disguises.
const SIMULATED: [&str; 14] = [
    "pitch-up",
    "pitch-down",
    "telephone",
    "gsm",
    "mobile",
    "noisy-call",
    "compressed",
    "muffled",
    "clipped",
    "levelled",
    "rumble",
    "hiss",
    "babble",
    "room",
];
const DISGUISES: usize = 2;
/// A store is migrated whenever it is opened, so these are few.
const ORIGINAL_TRIALS: SampleSize = SampleSize {
    targets: 700,
    impostors: 1400,
};
const ALTERED_TRIALS: SampleSize = SampleSize {
    targets: 1400,
    impostors: 2800,
};
const DRAWS: usize = 24;
const SAMPLES_OF_A_CONDITION: usize = 100;
/// What the fixed rules took off a positive log ratio of recordings: usually, and for each unit by which the
/// misfits of both samples exceeded the usual one.
const USUALLY_TAKEN_OFF: f64 = 0.8;
const TAKEN_OFF_FOR_MISFIT: f64 = 8.0;
const USUAL_MISFIT: f64 = 0.25;
/// No log ratio was lower than this before the rule for unlike conditions cut it to a share.
const LEAST_LLR: f64 = -15.0;

#[derive(Default, Deserialize)]
pub(super) struct OldConditions {
    names: Vec<String>,
    pub views: Vec<View>,
    coverage: Option<Coverage>,
    correction: Option<Correction>,
    keeps_original: bool,
    resamples: OldResamples,
}

#[derive(Deserialize)]
struct Correction {
    calibration: ConditionLines,
    exclusion: Exclusion,
}

/// The weights of a slope and then of a shift: a constant, one for each condition that a sample is in, and one
/// for each condition that both are in.
#[derive(Deserialize)]
struct ConditionLines {
    weights: Vec<f64>,
}

/// The share of a negative log ratio that each condition kept against another.
#[derive(Deserialize)]
struct Exclusion {
    shares: Vec<f64>,
}

#[derive(Default, Deserialize)]
struct OldResamples {
    speakers: usize,
    group_speakers: BTreeMap<String, usize>,
    draws: Vec<OldResample>,
}

#[derive(Deserialize)]
struct OldResample {
    calibrator: Calibrator,
    score_error: f64,
}

impl OldConditions {
    /// Today's records, for a store in `folder` that has the `old` calibrator and a `validation` file with this checksum.
    pub fn migrate(
        self,
        old: Calibrator,
        validation: Option<&str>,
        folder: &Path,
    ) -> Result<(Calibrator, Conditions)> {
        let (mut calibrator, mut describer) = (old, None);
        let draw = |old: &OldResample| Resample {
            calibrator: old.calibrator.clone(),
            score_errors: vec![old.score_error],
        };
        let mut draws = Vec::from_iter(self.resamples.draws.iter().map(draw));
        if let (Some(coverage), Some(correction), Some(checksum)) =
            (&self.coverage, &self.correction, validation)
        {
            let trials = ValidationFile::read(folder, checksum)?.trials()?;
            let (learned, samples) = self.describe_conditions(coverage);
            let lessons = self.lessons(&trials, &calibrator, correction, &samples);
            let lessons = Vec::from_iter(&lessons);
            let census = Census::of(&lessons);
            let mut new = Calibrator::learn(&lessons, &census, calibrator.measure.as_ref())?;
            // The trials name no groups, and enrolled speakers were cut up by the old limits of length.
            new.within_groups
                .calibration
                .keep_limits_of(&calibrator.within_groups.calibration);
            for (name, group) in &calibrator.groups {
                let mut own = new.within_groups.clone();
                own.bounds = own.bounds.within(group.bounds);
                new.groups.insert(name.clone(), own);
            }
            new.within_groups.bounds = new.bounds().within(calibrator.bounds());
            let errors = Vec::from_iter(self.resamples.draws.iter().map(|draw| draw.score_error));
            draws = Resamples::learn(
                &lessons,
                &census,
                &[CohortStatistics::of(&errors).deviation],
                DRAWS.min(errors.len()),
            )
            .draws;
            (calibrator, describer) = (new, Some(learned));
        }
        let conditions = Conditions {
            simulated: self.positions_of(&SIMULATED),
            names: self.names,
            views: self.views,
            coverage: self.coverage,
            describer,
            resamples: Resamples {
                speakers: self.resamples.speakers,
                group_speakers: self.resamples.group_speakers,
                draws,
            },
        };
        Ok((calibrator, conditions))
    }

    /// The positions of some built-in conditions. A store that lacks one of those has only conditions of the user's.
    fn positions_of(&self, names: &[&str]) -> Vec<usize> {
        let position = |name: &&str| self.names.iter().position(|own| own == name);
        names
            .iter()
            .map(position)
            .collect::<Option<_>>()
            .unwrap_or_default()
    }

    /// A describer, and some samples of each condition as it describes them.
    fn describe_conditions(&self, coverage: &Coverage) -> (Describer, Vec<Vec<Described>>) {
        let (mut random, mut samples) = (StdRng::seed_from_u64(0), Vec::new());
        for condition in 0..self.names.len() {
            let drawn = coverage.draw(condition, SAMPLES_OF_A_CONDITION, || {
                probit(random.random_range(1e-9..1.0))
            });
            samples.extend(drawn.into_iter().map(|measures| KnownSample {
                measures,
                condition,
                part: None,
            }));
        }
        let least = Vec::from_iter(
            self.views
                .iter()
                .flat_map(View::measures)
                .map(|own| own.least_deviation),
        );
        let describer = Describer::learn(
            &samples,
            &self.positions_of(&SIMULATED[..DISGUISES]),
            DISGUISE_ODDS,
            &least,
        );
        // Misfits are spread over all that is answered, so that what the fixed rules did is learned.
        let mut describe =
            |sample: &KnownSample| Described::new(&describer, &sample.measures, random.random());
        let of_condition = |own: &[KnownSample]| own.iter().map(&mut describe).collect();
        let described = samples
            .chunks(SAMPLES_OF_A_CONDITION)
            .map(of_condition)
            .collect();
        (describer, described)
    }

    fn lessons(
        &self,
        trials: &[HeldOutTrial],
        old: &Calibrator,
        correction: &Correction,
        samples: &[Vec<Described>],
    ) -> Vec<Lesson<'static>> {
        let answered = trials.iter().filter(|trial| trial.ratio.is_some());
        let (original, altered): (Vec<_>, Vec<_>) =
            answered.partition(|trial| trial.conditions == [0, 0]);
        let is_target = |trial: &HeldOutTrial| trial.speakers[0] == trial.speakers[1];
        let chosen = [
            ORIGINAL_TRIALS.choose(original, is_target),
            ALTERED_TRIALS.choose(altered, is_target),
        ]
        .concat();
        let (mut random, disguises) = (
            StdRng::seed_from_u64(1),
            self.positions_of(&SIMULATED[..DISGUISES]),
        );
        let lesson = |(number, trial): (u32, &HeldOutTrial)| {
            let [known, questioned] = trial
                .conditions
                .map(|own| &samples[own][random.random_range(..SAMPLES_OF_A_CONDITION)]);
            let [per_side, test] = trial.speech.map(f64::from);
            let quantity = Quantity {
                sides: trial.sides,
                enrolment: per_side * trial.sides as f64,
                test,
            };
            let mut llr = f64::from(trial.ratio?.unbounded);
            let is_original = trial.conditions == [0, 0];
            if !(is_original && self.keeps_original) {
                if llr > 0.0 && self.views.iter().any(View::measures_signal) {
                    llr += USUALLY_TAKEN_OFF;
                }
                if trial.conditions[0] == trial.conditions[1] {
                    llr += TAKEN_OFF_FOR_MISFIT
                        * (known.misfit.min(questioned.misfit) - USUAL_MISFIT).max(0.0);
                }
                llr = correction.undo(llr, trial.conditions);
            }
            let line = old.within_groups.calibration.weights(quantity, &[]);
            let score =
                Some((llr - line.offset) / line.weights[0]).filter(|score| score.is_finite())?;
            Some(Lesson {
                scored: Scored {
                    scores: vec![score],
                    quantity,
                },
                circumstances: Circumstances::new(&[known], questioned),
                speakers: trial.speakers,
                test_side: number,
                group: None,
                part: 0,
                conditions: trial.conditions,
                pairing: if is_original {
                    Pairing::Original
                } else {
                    Pairing::Crossed
                },
                portion: trial.portion,
                is_disguised: trial.conditions.iter().any(|own| disguises.contains(own)),
                is_covered: true,
            })
        };
        (0..).zip(chosen).filter_map(lesson).collect()
    }
}

impl Correction {
    /// The log ratio that was corrected to `llr` in a pair of conditions. It is not finite if all were made 0.
    fn undo(&self, mut llr: f64, [one, other]: [usize; 2]) -> f64 {
        let share = |condition: usize| self.exclusion.shares.get(condition).copied().unwrap_or(1.0);
        let uncut = llr / share(one).min(share(other));
        if one != other && (LEAST_LLR..0.0).contains(&uncut) {
            llr = uncut;
        }
        let (slopes, shifts) = self
            .calibration
            .weights
            .split_at(self.calibration.weights.len() / 2);
        let sum = |weights: &[f64]| {
            let of_both = if one == other {
                weights[1 + weights.len() / 2 + one]
            } else {
                0.0
            };
            weights[0] + weights[1 + one] + weights[1 + other] + of_both
        };
        (llr - sum(shifts)) / sum(slopes).max(0.0)
    }
}
