//! A background mixture over cepstra, and speakers adapted from it.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};
use speech_features::SideFrames;

use crate::background;
use crate::error::{Error, Result, require_positive};
use crate::gmm::{AdaptedMeans, DiagGmm, Frames, Reservoir, Shortlist, Statistics, TrainSettings};

/// Components per frame in [`Scoring::Frames`].
const TOP_COMPONENTS: usize = 5;

/// The fitted cepstral system.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cepstral {
    background: DiagGmm,
    relevance: f32,
    scoring: Scoring,
}

/// Settings of [`Cepstral`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CepstralSettings {
    /// Gaussians in the background mixture; fewer if the background has under 20 frames for each.
    pub components: usize,
    /// EM iterations at full size.
    pub iterations: usize,
    /// The most background frames to train on.
    pub max_frames: usize,
    /// Frames at which a component's mean moves halfway to the speaker's.
    pub relevance: f32,
    /// How trials are scored.
    pub scoring: Scoring,
}

/// How a speaker is scored against a test side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// The log-likelihood ratio with frames aligned by the background mixture. It is linear in the side's
    /// statistics, so a trial costs the same however long the side is.
    Linear,
    /// The log-likelihood ratio frame by frame, over each frame's five best components.
    Frames,
}

/// A side as one fitted [`Cepstral`] sees it. Prepare it once, then enrol from it or score it often.
#[derive(Debug, Clone)]
pub struct CepstralSide {
    statistics: Statistics,
    shortlist: Option<Shortlist>,
}

/// An enrolled speaker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CepstralSpeaker {
    means: AdaptedMeans,
}

impl Default for CepstralSettings {
    fn default() -> Self {
        Self {
            components: 128,
            iterations: 10,
            max_frames: 200_000,
            relevance: 8.0,
            scoring: Scoring::Linear,
        }
    }
}

impl Cepstral {
    /// Trains the background mixture on a uniform sample of the sides' frames.
    ///
    /// # Errors
    /// The first error in `sides`; or a bad setting, sides of unequal dimension, or almost no speech.
    pub fn fit<S: Borrow<SideFrames>, E: From<Error>>(
        settings: &CepstralSettings,
        sides: impl IntoIterator<Item = Result<S, E>>,
    ) -> Result<Self, E> {
        let training = TrainSettings::new(settings.components, settings.iterations);
        background::validate(&training, "max_frames", settings.max_frames)?;
        require_positive("relevance", settings.relevance)?;
        let mut sample = Reservoir::new(settings.max_frames);
        for side in sides {
            sample.offer(frames(side?.borrow())?.iter())?;
        }
        let background =
            background::train(&sample, training)?.ok_or(Error::SmallBackground("speech frames"))?;
        Ok(Self {
            background,
            relevance: settings.relevance,
            scoring: settings.scoring,
        })
    }

    /// Does the work that depends on one side alone.
    ///
    /// # Errors
    /// If the side's features differ in dimension from the background's.
    pub fn prepare(&self, side: &SideFrames) -> Result<CepstralSide> {
        let frames = frames(side)?;
        let shortlist = match self.scoring {
            Scoring::Linear => None,
            Scoring::Frames => Some(self.background.shortlist(frames, TOP_COMPONENTS)?),
        };
        Ok(CepstralSide {
            statistics: self.background.statistics(frames)?,
            shortlist,
        })
    }

    /// MAP-adapts the means to the pooled frames of a speaker's sides.
    ///
    /// # Errors
    /// If there are no sides, or they were prepared by models of different sizes.
    pub fn enrol<'a>(
        &self,
        sides: impl IntoIterator<Item = &'a CepstralSide>,
    ) -> Result<CepstralSpeaker> {
        let mut sides = sides.into_iter();
        let first = sides.next().ok_or(Error::Empty("enrolment sides"))?;
        let mut pooled = first.statistics.clone();
        for side in sides {
            pooled.pool(&side.statistics)?;
        }
        Ok(CepstralSpeaker {
            means: pooled.adapt_means(self.relevance)?,
        })
    }

    /// The natural-log likelihood ratio per test frame of the speaker against the background.
    ///
    /// # Errors
    /// If the speaker or side comes from a model of another size or kind.
    pub fn score(&self, speaker: &CepstralSpeaker, test: &CepstralSide) -> Result<f64> {
        let means = &speaker.means;
        match (self.scoring, &test.shortlist) {
            (Scoring::Linear, _) => means.linear_score(&test.statistics),
            (Scoring::Frames, Some(list)) => self.background.log_likelihood_ratio(means, list),
            (Scoring::Frames, None) => Err(Error::OtherModel),
        }
    }

    /// The length of a supervector.
    pub fn dimension(&self) -> usize {
        self.background.means().len()
    }

    /// The side's supervector: each adapted mean's offset in standard deviations, times the root of its
    /// component's weight.
    ///
    /// # Errors
    /// As [`Self::prepare`].
    pub fn vector(&self, side: &SideFrames) -> Result<Vec<f32>> {
        let statistics = self.background.statistics(frames(side)?)?;
        let means = statistics.adapt_means(self.relevance)?;
        self.background.supervector(&means)
    }
}

fn frames(side: &SideFrames) -> Result<Frames<'_>> {
    Frames::new(&side.values, side.dimension)
}
