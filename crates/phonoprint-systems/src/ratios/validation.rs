//! The trials that show how good a store's ratios are.
//!
//! Each held-out part is scored by a system that was fitted without it, and rated by a calibration that
//! was learned from the other parts. Only the bounds are the store's own.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::lessons::{Census, Lesson, SampleSize};
use crate::stored::{Calibrator, HeldOutRatio, HeldOutTrial};

/// What is kept of each kind of trial: in the background's own condition, and in others.
const OF_ORIGINAL: SampleSize = SampleSize {
    targets: 1000,
    impostors: 4000,
};
const OF_ALTERED: SampleSize = SampleSize {
    targets: 400,
    impostors: 1200,
};
/// A speaker's trials grow as the square of their sides, so without this a few would decide the figures.
const OF_A_SPEAKER: SampleSize = SampleSize {
    targets: 20,
    impostors: 200,
};

/// Rates a sample of each kind of the `lessons`. The store's own calibrator, `whole`, has learned from those
/// that are `taught`.
pub(super) fn held_out_trials(
    lessons: &[&Lesson],
    taught: &[&Lesson],
    census: &Census,
    whole: &Calibrator,
) -> Vec<HeldOutTrial> {
    let parts = lessons
        .iter()
        .map(|lesson| lesson.part + 1)
        .max()
        .unwrap_or(0);
    let learn_without = |part: usize| {
        let others = Vec::from_iter(taught.iter().copied().filter(|lesson| lesson.part != part));
        Calibrator::learn(&others, census, None).ok()
    };
    let without: Vec<Option<Calibrator>> = (0..parts).into_par_iter().map(learn_without).collect();
    let rate = |lesson: &Lesson| {
        let unbounded = without[lesson.part]
            .as_ref()?
            .rate_lesson(lesson.group, lesson)
            .unbounded;
        let quantity = lesson.scored.quantity;
        Some(HeldOutTrial {
            speakers: lesson.speakers,
            conditions: lesson.conditions,
            sides: quantity.sides,
            speech: [quantity.enrolment / quantity.sides as f64, quantity.test]
                .map(|speech| speech as f32),
            portion: lesson.portion,
            ratio: lesson.is_covered.then(|| HeldOutRatio {
                llr: whole
                    .rate_lesson(lesson.group, lesson)
                    .bounds
                    .limit(unbounded) as f32,
                unbounded: unbounded as f32,
            }),
        })
    };
    some_of_each_kind(lessons)
        .into_iter()
        .filter_map(rate)
        .collect()
}

/// A kind is a pair of conditions, a number of known sides and a portion.
fn some_of_each_kind<'a, 'l>(lessons: &[&'l Lesson<'a>]) -> Vec<&'l Lesson<'a>> {
    let mut kinds: BTreeMap<_, BTreeMap<u32, Vec<&Lesson>>> = BTreeMap::new();
    for lesson in lessons {
        let mut conditions = lesson.conditions;
        conditions.sort_unstable();
        let by_speaker = kinds
            .entry((conditions, lesson.scored.quantity.sides, lesson.portion))
            .or_default();
        by_speaker
            .entry(lesson.speakers[0])
            .or_default()
            .push(lesson);
    }
    let mut chosen = Vec::new();
    for (([_, last], ..), by_speaker) in kinds {
        let evened = by_speaker
            .into_values()
            .flat_map(|own| OF_A_SPEAKER.choose(own, Lesson::is_target));
        let most = if last == 0 { OF_ORIGINAL } else { OF_ALTERED };
        chosen.extend(most.choose(evened, Lesson::is_target));
    }
    chosen
}
