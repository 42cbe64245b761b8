//! MLLR transforms of per-class mixtures, as a vector.

use std::borrow::Borrow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use speech_features::{PhoneClass, SideFrames};

use crate::background;
use crate::error::{Error, Result, require_positive};
use crate::gmm::{DiagGmm, Frames, Reservoir, TrainSettings};

/// A background mixture for each broad phone class.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mllr {
    classes: Vec<ClassModel>,
    prior: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct ClassModel {
    class: PhoneClass,
    background: DiagGmm,
}

/// Settings of [`Mllr`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MllrSettings {
    /// Gaussians per class; fewer if the class has under 20 background frames for each.
    pub components: usize,
    /// EM iterations at full size.
    pub iterations: usize,
    /// The most background frames to train each class on.
    pub max_frames: usize,
    /// Pull towards the identity: roughly the frames of a class at which its transform moves halfway.
    pub prior: f32,
}

impl Default for MllrSettings {
    fn default() -> Self {
        Self {
            components: 32,
            iterations: 10,
            max_frames: 40_000,
            prior: 100.0,
        }
    }
}

impl Mllr {
    /// Trains each class on a uniform sample of its frames. A class with under 20 frames gets no transform.
    ///
    /// # Errors
    /// The first error in `sides`; or a bad setting, sides without classes or of unequal dimension, or
    /// almost no speech.
    pub fn fit<S: Borrow<SideFrames>, E: From<Error>>(
        settings: &MllrSettings,
        sides: impl IntoIterator<Item = Result<S, E>>,
    ) -> Result<Self, E> {
        let training = TrainSettings::new(settings.components, settings.iterations);
        background::validate(&training, "max_frames", settings.max_frames)?;
        require_positive("prior", settings.prior)?;
        let mut samples = PhoneClass::ALL.map(|class| (class, Reservoir::new(settings.max_frames)));
        for side in sides {
            let side = side?;
            let side = classified(side.borrow())?;
            for (class, sample) in &mut samples {
                sample.offer(side.frames_of(*class))?;
            }
        }
        let mut classes = Vec::new();
        for (class, sample) in samples {
            if let Some(background) = background::train(&sample, training)? {
                classes.push(ClassModel { class, background });
            }
        }
        if classes.is_empty() {
            return Err(Error::SmallBackground("speech frames with a phone class").into());
        }
        Ok(Self {
            classes,
            prior: settings.prior,
        })
    }

    /// The length of a vector: D·(D + 1) per class, for features of dimension D.
    pub fn dimension(&self) -> usize {
        self.classes
            .iter()
            .map(|model| model.background.dimension())
            .map(|d| d * (d + 1))
            .sum()
    }

    /// The coefficients of each class's transform less the identity, as [`DiagGmm::mllr`] gives them.
    ///
    /// A class that the side lacks gives zeros.
    ///
    /// # Errors
    /// If the side has no classes, or its features differ in dimension from the background's.
    pub fn vector(&self, side: &SideFrames) -> Result<Vec<f32>> {
        let side = classified(side)?;
        let transform = |ClassModel { class, background }: &ClassModel| {
            let values = side.frames_of(*class).collect::<Vec<_>>().concat();
            let statistics = background.statistics(Frames::new(&values, side.dimension)?)?;
            background.mllr(&statistics, self.prior)
        };
        let transforms: Vec<_> = self.classes.par_iter().map(transform).collect();
        Ok(transforms.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

fn classified(side: &SideFrames) -> Result<&SideFrames> {
    side.classes.as_ref().map(|_| side).ok_or(Error::NoClasses)
}
