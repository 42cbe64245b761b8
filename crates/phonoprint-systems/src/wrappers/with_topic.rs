//! Allowing for a shared topic in the ratios of any system of words.
//!
//! The system's own score stays as it is. What the calibrator gets of each part is that score less a slope times the
//! cosine of the two sides' topics. The slopes are learned from the calibration's held-out trials.

use std::iter::zip;
use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View, show_words};

use super::fusion::trials_of_part;
use crate::models::topic::{self, Closeness};
use crate::stored::{AnySystem, Enrolment, WithTopic};
use crate::{Context, Evidence, Lesson, Recipe, System, TrialScores, Trials};

/// Topics are compared in up to this many dimensions.
const DIMENSIONS: usize = 100;

/// A recipe whose sides also have the counts of some words, which it does not read itself.
pub(crate) struct WithWords {
    pub inner: Arc<dyn Recipe>,
    pub words: View,
}

impl Recipe for WithWords {
    fn needs(&self) -> Needs {
        Needs::from_iter([self.inner.needs(), Needs::of(self.words.clone(), 2)])
    }

    fn trains_against_background(&self) -> bool {
        self.inner.trains_against_background()
    }

    fn fit(&self, background: &[Side], context: &Context) -> Result<AnySystem> {
        self.inner.fit(background, context)
    }

    fn inner_trials(&self, background: &[Side], context: &Context) -> Result<Vec<Trials>> {
        self.inner.inner_trials(background, context)
    }
}

/// The words by which a system's trials are compared in topic.
pub(crate) struct Topics<'a> {
    words: &'a View,
    context: &'a Context,
}

impl<'a> Topics<'a> {
    /// There are none unless the `background` has words in a view of `needs`.
    pub fn of(needs: &'a Needs, background: &[Side], context: &'a Context) -> Result<Option<Self>> {
        for words in needs.views().filter(|view| view.has_unigrams()) {
            if show_words(background, words)? == Some(true) {
                return Ok(Some(Self { words, context }));
            }
        }
        Ok(None)
    }

    /// The cosine of each trial's topics, as they are fitted on a `background`.
    pub fn score(&self, trials: &Trials, background: &[Side]) -> Result<TrialScores> {
        match topic::cosine(self.words, DIMENSIONS, background, self.context)? {
            Some(cosine) => cosine.score(trials),
            None => Ok(Vec::from_iter(
                trials.models.iter().map(|own| vec![0.0; own.tests.len()]),
            )),
        }
    }

    /// Learns a slope for each part from `lessons` whose last score is the cosine of their topics. They are
    /// left with the scores that a system with those slopes gives.
    pub fn take_off(lessons: &mut [Lesson]) -> Vec<f64> {
        let take_last = |lesson: &mut Lesson| lesson.scored.scores.pop().unwrap_or_default();
        let topics = Vec::from_iter(lessons.iter_mut().map(take_last));
        let (mut closeness, mut strangers) = (Closeness::default(), Vec::new());
        for (lesson, &topic) in zip(&*lessons, &topics) {
            match (lesson.scored.quantity.sides, lesson.is_target()) {
                (1, true) => closeness.same.push(topic),
                (1, false) => {
                    closeness.different.push(topic);
                    strangers.push(&lesson.scored.scores);
                }
                _ => {}
            }
        }
        let slope = |part: usize| {
            let scores = Vec::from_iter(strangers.iter().map(|own| own[part]));
            closeness.slope(&closeness.different, &scores)
        };
        let parts = strangers.first().map_or(0, |scores| scores.len());
        let slopes = Vec::from_iter((0..parts).map(slope));
        for (lesson, topic) in zip(lessons, topics) {
            zip(&mut lesson.scored.scores, &slopes).for_each(|(own, slope)| *own -= slope * topic);
        }
        slopes
    }

    /// The `system` with those `slopes`, and with topics that are fitted on its `background`.
    pub fn wrap(
        &self,
        system: AnySystem,
        slopes: Vec<f64>,
        background: &[Side],
    ) -> Result<AnySystem> {
        if slopes.iter().all(|&slope| slope == 0.0) {
            return Ok(system);
        }
        Ok(
            match topic::cosine(self.words, DIMENSIONS, background, self.context)? {
                Some(topic) => AnySystem::WithTopic(WithTopic {
                    inner: Box::new(system),
                    topic,
                    slopes,
                }),
                None => system,
            },
        )
    }
}

impl System for WithTopic {
    fn score(&self, trials: &Trials) -> Result<TrialScores> {
        self.inner.score(&*trials_of_part(trials, 0)?)
    }

    fn explain(&self, trial: &Trials) -> Result<Evidence> {
        self.inner.explain(trial)
    }

    fn score_parts(&self, trials: &Trials) -> Result<Vec<TrialScores>> {
        let mut parts = self.inner.score_parts(&*trials_of_part(trials, 0)?)?;
        let topics = self.topic.score(&*trials_of_part(trials, 1)?)?.concat();
        for (part, slope) in zip(&mut parts, &self.slopes) {
            zip(part.iter_mut().flatten(), &topics).for_each(|(own, topic)| *own -= slope * topic);
        }
        Ok(parts)
    }

    fn explain_parts(&self, trial: &Trials) -> Result<Vec<Evidence>> {
        let less_topic = |(part, slope): (Evidence, &f64)| {
            Ok(Evidence::sum([
                part,
                self.topic.explain(trial)?.scaled(-slope),
            ]))
        };
        zip(self.inner.explain_parts(trial)?, &self.slopes)
            .map(less_topic)
            .collect()
    }

    fn enrol(&self, sides: &[Side]) -> Result<Enrolment> {
        if !self.has_compact_models() {
            return Ok(Enrolment::Sides(sides.to_vec()));
        }
        let parts = [self.inner.enrol(sides)?, self.topic.enrol(sides)?];
        Ok(Enrolment::Fusion {
            sides: sides.len(),
            parts: parts.map(Arc::new).into(),
        })
    }

    fn has_compact_models(&self) -> bool {
        self.inner.has_compact_models()
    }

    fn score_is_its_part(&self) -> bool {
        false
    }
}
