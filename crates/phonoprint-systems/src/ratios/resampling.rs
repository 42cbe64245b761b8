//! How far a ratio would move if the background were other speakers of the same population.
//!
//! The calibrator and its bounds are learned again from draws of the speakers with replacement.
//! The system itself is too large to keep many times, so its part is measured once: two
//! systems are fitted on different speakers, and score the same trials.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter::{repeat_n, zip};

use eval_metrics::{Bounds, probit};
use phonoprint_error::Result;
use phonoprint_extract::Side;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use score_fusion::CohortStatistics;

use super::lessons::{Census, Lesson, Pairing, SampleSize};
use crate::inner_trials::InnerPart;
use crate::split::thinned;
use crate::stored::{AnySystem, Calibrator, Resample, Resamples};
use crate::{Comparison, Rated, Trials};

/// The trials that a calibrator is learned from again. Beyond these, the speakers are all that limits it.
const RELEARNED_FROM: SampleSize = SampleSize {
    targets: 3000,
    impostors: 6000,
};
/// A draw may lack a class of trial. If fewer than this have both, there is no interval.
const LEAST_DRAWS: usize = 16;
/// An interval allows for a background of up to this many times the speakers.
const LARGER: f64 = 2.0;
/// The two systems are fitted on up to this many sides each, and compared on this many models.
const MOST_SIDES: usize = 1000;
const MOST_MODELS: usize = 300;
/// The variance of a score is taken to fall as the speakers grow, but to no less than this share of
/// what was measured, since a cohort stops growing.
const LEAST_SHARE: f64 = 0.1;

impl Resamples {
    /// The 95% interval of a comparison's `ratio`.
    ///
    /// Bounds are narrower the fewer the speakers, so where they hold a ratio back, draws of as many
    /// speakers agree too well. The interval therefore also takes in that for the wider bounds of a
    /// larger background.
    pub fn interval(&self, ratio: &Rated, comparison: &Comparison) -> Option<[f64; 2]> {
        let speakers = comparison
            .group
            .as_ref()
            .and_then(|group| self.group_speakers.get(group))
            .unwrap_or(&self.speakers);
        let drawn = self.rate(comparison)?;
        Some(interval(ratio, *speakers, |growth| {
            deviation(drawn.iter().map(|own| within_grown(own, growth)))
        }))
    }

    /// The same for a `ratio` that rests on so many `references`, given its deviation `between_panels` of them.
    pub fn interval_with_references(
        &self,
        ratio: &Rated,
        comparison: &Comparison,
        references: usize,
        between_panels: f64,
    ) -> [f64; 2] {
        let of_draws = |drawn: Vec<Rated>| deviation(drawn.iter().map(|own| own.unbounded));
        let between_backgrounds = self.rate(comparison).map_or(0.0, of_draws);
        let reach = student(references) * between_panels.hypot(between_backgrounds);
        let end = |llr: f64| [1.0, LARGER].map(|growth| grown(ratio.bounds, growth).limit(llr));
        let ([low, lower], [high, higher]) =
            (end(ratio.unbounded - reach), end(ratio.unbounded + reach));
        [low.min(lower), high.max(higher)]
    }

    /// What each draw makes of a comparison, if there are enough.
    fn rate(&self, comparison: &Comparison) -> Option<Vec<Rated>> {
        let rate = |draw: &Resample| {
            let mut moved = comparison.clone();
            for trial in &mut moved.trials {
                zip(&mut trial.scores, &draw.score_errors)
                    .for_each(|(score, error)| *score += error);
            }
            draw.calibrator.rate(&moved)
        };
        (self.draws.len() >= LEAST_DRAWS).then(|| self.draws.iter().map(rate).collect())
    }
}

/// The interval of a `ratio` that rests on so many `speakers`, given its `deviation` within bounds that have grown so much.
fn interval(ratio: &Rated, speakers: usize, deviation: impl Fn(f64) -> f64) -> [f64; 2] {
    let [own, larger] = [1.0, LARGER].map(|growth| {
        let (centre, reach) = (
            within_grown(ratio, growth),
            student(speakers) * deviation(growth),
        );
        [centre - reach, centre + reach]
    });
    [own[0].min(larger[0]), own[1].max(larger[1])]
}

fn within_grown(ratio: &Rated, growth: f64) -> f64 {
    grown(ratio.bounds, growth).limit(ratio.unbounded)
}

/// The sample standard deviation.
fn deviation(values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt()
}

/// The bounds with `growth` times the speakers, who have that many times the sides, and its square
/// times the pairs.
fn grown(bounds: Bounds, growth: f64) -> Bounds {
    Bounds {
        lower: bounds.lower - growth.ln(),
        upper: bounds.upper + 2.0 * growth.ln(),
    }
}

/// The 97.5% point of Student's t for so many speakers, by its series in 1 / (speakers − 1).
fn student(speakers: usize) -> f64 {
    let inverse = 1.0 / (speakers.max(2) - 1) as f64;
    1.960 + inverse * (2.372 + inverse * (2.822 + inverse * 2.556))
}

impl Resamples {
    /// Learns the `lessons` again from so many `draws` of their speakers. Between backgrounds, the score of each
    /// of the system's parts varies by its `score_deviations`.
    pub fn learn(
        lessons: &[&Lesson],
        census: &Census,
        score_deviations: &[f64],
        draws: usize,
    ) -> Self {
        let lessons = RELEARNED_FROM.choose(lessons.iter().copied(), Lesson::is_target);
        let mut groups: BTreeMap<Option<&str>, BTreeSet<u32>> = BTreeMap::new();
        for lesson in &lessons {
            groups
                .entry(lesson.group)
                .or_default()
                .extend(lesson.speakers);
        }
        let sizes = groups
            .iter()
            .filter_map(|(group, own)| Some((String::from((*group)?), own.len())));
        let groups = Vec::from_iter(
            groups
                .values()
                .map(|own| Vec::from_iter(own.iter().copied())),
        );
        let draw = |number: usize| {
            let random = &mut StdRng::seed_from_u64(number as u64);
            let mut copies: HashMap<u32, usize> = HashMap::new();
            for speakers in &groups {
                for _ in speakers {
                    *copies.entry(*speakers.choose(random)?).or_default() += 1;
                }
            }
            let times = |lesson: &Lesson| {
                let [known, test] = lesson
                    .speakers
                    .map(|own| copies.get(&own).copied().unwrap_or(0));
                known * if lesson.is_target() { 1 } else { test }
            };
            let drawn = Vec::from_iter(lessons.iter().flat_map(|&own| repeat_n(own, times(own))));
            // Each part takes the quantiles in another order, so that their errors are unrelated.
            let error = |(part, deviation): (usize, &f64)| {
                let quantile = number * (1 + 10 * part) % draws;
                deviation * probit((quantile as f64 + 0.5) / draws as f64)
            };
            Some(Resample {
                calibrator: Calibrator::learn(&drawn, census, None).ok()?,
                score_errors: score_deviations.iter().enumerate().map(error).collect(),
            })
        };
        Self {
            speakers: groups.iter().map(Vec::len).sum(),
            group_speakers: sizes.collect(),
            draws: (0..draws).into_par_iter().filter_map(draw).collect(),
        }
    }
}

/// How much each part's score varies between systems that `fit` makes of different backgrounds of so many
/// `speakers`. They are compared on the held-out `part`, and the `lessons` set the scale.
///
/// If half of that part's background is too little to fit on, a score is taken to vary as much as impostors'
/// scores do among themselves.
pub(super) fn score_deviations(
    fit: impl Fn(&[Side]) -> Result<AnySystem>,
    part: &InnerPart,
    lessons: &[&Lesson],
    speakers: usize,
) -> Vec<f64> {
    let models = thinned(&part.trials.models, MOST_MODELS).cloned().collect();
    let trials = Trials::among(&part.trials.sides, models);
    let labels = Vec::from_iter(trials.models.iter().flat_map(|model| trials.labels(model)));
    let halves = halves(&part.background);
    let share = (halves[0].speakers + halves[1].speakers) as f64 / (2 * speakers) as f64;
    let of_halves = halves
        .each_ref()
        .map(|half| fit(&half.sides).ok()?.score_parts(&trials).ok());
    let original = Vec::from_iter(
        lessons
            .iter()
            .filter(|lesson| lesson.pairing == Pairing::Original),
    );
    let are_targets = Vec::from_iter(original.iter().map(|lesson| lesson.is_target()));

    let deviation = |which: usize| {
        let scores = Vec::from_iter(original.iter().map(|lesson| lesson.scored.scores[which]));
        if let [Some(one), Some(other)] = &of_halves {
            let [one, other] =
                [one, other].map(|parts| standardised(parts[which].concat(), &labels));
            let differences = Vec::from_iter(zip(one, other).map(|(one, other)| one - other));
            let variance =
                balanced_mean(&differences, &labels, |difference| difference.powi(2)) / 2.0;
            let deviation = balanced_deviation(&scores, &are_targets)
                * (variance * share.max(LEAST_SHARE)).sqrt();
            if deviation.is_finite() {
                return deviation;
            }
        }
        let impostors = zip(scores, &are_targets).filter(|(_, is_target)| !**is_target);
        CohortStatistics::of(&Vec::from_iter(impostors.map(|(score, _)| score))).deviation
    };
    (0..lessons[0].scored.scores.len()).map(deviation).collect()
}

fn standardised(scores: Vec<f64>, labels: &[bool]) -> Vec<f64> {
    let (mean, deviation) = (
        balanced_mean(&scores, labels, |score| score),
        balanced_deviation(&scores, labels),
    );
    scores
        .into_iter()
        .map(|score| (score - mean) / deviation)
        .collect()
}

#[derive(Default)]
struct Half {
    sides: Vec<Side>,
    speakers: usize,
}

/// Two backgrounds with no speaker in common, and about as many of each group.
fn halves(background: &[Side]) -> [Half; 2] {
    let mut by_speaker: BTreeMap<_, Vec<Side>> = BTreeMap::new();
    for side in background {
        by_speaker
            .entry((&side.group, &side.speaker))
            .or_default()
            .push(side.clone());
    }
    let speakers = Vec::from_iter(by_speaker.into_values());
    let wanted = (speakers.len() * 2 * MOST_SIDES / background.len()).max(2);
    let mut halves = [Half::default(), Half::default()];
    for (turn, sides) in thinned(&speakers, wanted).enumerate() {
        halves[turn % 2].sides.extend_from_slice(sides);
        halves[turn % 2].speakers += 1;
    }
    halves
}

/// The mean of some function of the values, in which targets and impostors weigh alike.
fn balanced_mean(values: &[f64], labels: &[bool], function: impl Fn(f64) -> f64) -> f64 {
    let mean = |class: bool| {
        let own = values
            .iter()
            .zip(labels)
            .filter(|(_, label)| **label == class);
        own.clone().map(|(&value, _)| function(value)).sum::<f64>() / own.count() as f64
    };
    mean(true).midpoint(mean(false))
}

fn balanced_deviation(values: &[f64], labels: &[bool]) -> f64 {
    let mean = balanced_mean(values, labels, |value| value);
    balanced_mean(values, labels, |value| (value - mean).powi(2)).sqrt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_series_gives_the_tables_values() {
        for (speakers, point) in [(5, 2.776), (11, 2.228), (31, 2.042)] {
            assert!((super::student(speakers) - point).abs() < 0.01);
        }
    }
}
