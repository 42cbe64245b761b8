//! Allowing for a shared topic in the ratios of any system of words.
//!
//! The system's own score stays as it is. What the calibrator gets of each part is that score less a slope times how
//! far the cosine of the two sides' topics is above the usual. Both are learned from the calibration's held-out trials.

use std::iter::zip;
use std::sync::Arc;

use phonoprint_error::Result;
use phonoprint_extract::{Needs, Side, View, show_words};

use super::fusion::trials_of_part;
use crate::models::topic::{self, Closeness, quantile};
use crate::stored::{AnySystem, Enrolment, TopicCorrection, WithTopic};
use crate::{Context, Evidence, Lesson, Recipe, System, TrialScores, Trials};

/// Topics are compared in up to this many dimensions, and in one for so many of the background's sides. That is few
/// enough for each held-out part's background to have as many, so that the slopes hold for the whole.
const MOST_DIMENSIONS: usize = 100;
const SIDES_PER_DIMENSION: usize = 10;

/// Nothing is taken off where the cosine of topics is under that of this share of strangers, since it is noise there.
const USUAL: f64 = 0.85;
/// Strangers are taken to share a topic if they are nearer in it than this share of strangers are.
const APART: f64 = 0.98;
/// Their scores are brought down until this share of them is under what that share of all strangers is under.
const LOW: f64 = 0.9;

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
    dimensions: usize,
    context: &'a Context,
}

impl<'a> Topics<'a> {
    /// There are none unless the `background` has words in a view of `needs`.
    pub fn of(needs: &'a Needs, background: &[Side], context: &'a Context) -> Result<Option<Self>> {
        for words in needs.views().filter(|view| view.has_unigrams()) {
            if show_words(background, words)? == Some(true) {
                let dimensions = MOST_DIMENSIONS.min(background.len() / SIDES_PER_DIMENSION);
                return Ok(Some(Self {
                    words,
                    dimensions,
                    context,
                }));
            }
        }
        Ok(None)
    }

    /// The cosine of each trial's topics, as they are fitted on a `background`.
    pub fn score(&self, trials: &Trials, background: &[Side]) -> Result<TrialScores> {
        match topic::cosine(self.words, self.dimensions, background, self.context)? {
            Some(cosine) => cosine.score(trials),
            None => Ok(Vec::from_iter(
                trials.models.iter().map(|own| vec![0.0; own.tests.len()]),
            )),
        }
    }

    /// Learns the correction from `lessons` whose last score is the cosine of their topics. They are
    /// left with the scores that a system with that correction gives.
    pub fn take_off(lessons: &mut [Lesson]) -> TopicCorrection {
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
        let mut correction = TopicCorrection::default();
        if let Some(first) = strangers.first() {
            correction.usual = quantile(&closeness.different, USUAL);
            for part in 0..first.len() {
                let scores = Vec::from_iter(strangers.iter().map(|own| own[part]));
                let slope = slope_of_nearest(&closeness.different, &scores, correction.usual);
                correction.slopes.push(closeness.to_take_off(slope));
            }
        }
        for (lesson, topic) in zip(lessons, topics) {
            zip(&mut lesson.scored.scores, &correction.slopes)
                .for_each(|(own, slope)| *own -= slope * correction.excess(topic));
        }
        correction
    }

    /// The `system` with that `correction`, and with topics that are fitted on its `background`.
    pub fn wrap(
        &self,
        system: AnySystem,
        correction: TopicCorrection,
        background: &[Side],
    ) -> Result<AnySystem> {
        if correction.slopes.iter().all(|&slope| slope == 0.0) {
            return Ok(system);
        }
        Ok(
            match topic::cosine(self.words, self.dimensions, background, self.context)? {
                Some(topic) => AnySystem::WithTopic(WithTopic {
                    inner: Box::new(system),
                    topic,
                    correction,
                }),
                None => system,
            },
        )
    }
}

/// How much the high `scores` of strangers rise as the cosine of their `topics` goes from the `usual` to that of a
/// shared topic. A least-squares line would follow the many who do not, and fall short where it matters.
fn slope_of_nearest(topics: &[f64], scores: &[f64], usual: f64) -> f64 {
    let least = quantile(topics, APART);
    let nearest = zip(topics, scores).filter(|(topic, _)| **topic >= least);
    let (near_topics, near_scores): (Vec<f64>, Vec<f64>) = nearest.unzip();
    let rise = quantile(&near_scores, LOW) - quantile(scores, LOW);
    rise / (quantile(&near_topics, 0.5) - usual)
}

impl TopicCorrection {
    fn excess(&self, topic: f64) -> f64 {
        (topic - self.usual).max(0.0)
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
        for (part, slope) in zip(&mut parts, &self.correction.slopes) {
            zip(part.iter_mut().flatten(), &topics)
                .for_each(|(own, &topic)| *own -= slope * self.correction.excess(topic));
        }
        Ok(parts)
    }

    fn explain_parts(&self, trial: &Trials) -> Result<Vec<Evidence>> {
        let parts = self.inner.explain_parts(trial)?;
        let mut less_topic = Vec::new();
        for (part, slope) in zip(parts, &self.correction.slopes) {
            let mut topic = self.topic.explain(trial)?;
            topic.offset -= self.correction.usual;
            less_topic.push(match topic.total() > 0.0 {
                true => Evidence::sum([part, topic.scaled(-slope)]),
                false => part,
            });
        }
        Ok(less_topic)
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
