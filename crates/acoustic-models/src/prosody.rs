//! Mixtures over syllable measures, whose weights on a side make its vector.

use std::borrow::Borrow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use speech_features::SideSyllables;

use crate::background;
use crate::error::{Error, Result, require, require_positive};
use crate::gmm::{DiagGmm, Frames, Reservoir, TrainSettings};
use crate::measures::Measure;

/// Twice the usual floor: durations come in whole frames, and a Gaussian could shrink onto one.
const VARIANCE_FLOOR: f32 = 0.02;

/// A background mixture for each measure and each length of run.
///
/// Its serialised form is stable, field order included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prosody {
    models: Vec<RunModel>,
    relevance: f32,
}

/// The mixture's dimension is the length of the run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct RunModel {
    measure: Measure,
    background: DiagGmm,
}

/// Settings of [`Prosody`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProsodySettings {
    /// The measures to model.
    pub measures: Vec<Measure>,
    /// Runs of 1 up to this many syllables are modelled.
    pub longest_run: usize,
    /// Gaussians per mixture; fewer if the background has under 20 runs for each.
    pub components: usize,
    /// EM iterations at full size.
    pub iterations: usize,
    /// The most background runs to train each mixture on.
    pub max_runs: usize,
    /// Runs at which a side's weights move halfway from the background's.
    pub relevance: f32,
}

impl Default for ProsodySettings {
    fn default() -> Self {
        Self {
            measures: Measure::ALL.to_vec(),
            longest_run: 3,
            components: 16,
            iterations: 10,
            max_runs: 50_000,
            relevance: 4.0,
        }
    }
}

impl Prosody {
    /// Trains each mixture on a uniform sample of its runs. A length with under 20 runs gets no mixtures.
    ///
    /// # Errors
    /// The first error in `sides`; or a bad setting, or almost no syllables.
    pub fn fit<S: Borrow<SideSyllables>, E: From<Error>>(
        settings: &ProsodySettings,
        sides: impl IntoIterator<Item = Result<S, E>>,
    ) -> Result<Self, E> {
        let training = TrainSettings {
            variance_floor: VARIANCE_FLOOR,
            expect_missing: true,
            ..TrainSettings::new(settings.components, settings.iterations)
        };
        background::validate(&training, "max_runs", settings.max_runs)?;
        let has_measures = !settings.measures.is_empty();
        require(has_measures, "measures", 0.0, "a list of at least one")?;
        let longest = settings.longest_run;
        let valid = (1..=5).contains(&longest);
        require(valid, "longest_run", longest as f64, "from 1 to 5")?;
        require_positive("relevance", settings.relevance)?;
        let mut samples = Vec::new();
        for measure in Measure::ALL {
            if settings.measures.contains(&measure) {
                for length in 1..=longest {
                    samples.push((measure, length, Reservoir::new(settings.max_runs)));
                }
            }
        }
        for side in sides {
            let side = side?;
            for (measure, length, sample) in &mut samples {
                let runs = measure.runs(side.borrow(), *length);
                sample.offer(runs.chunks_exact(*length))?;
            }
        }
        let trained: Vec<_> = samples
            .par_iter()
            .map(|(_, _, sample)| background::train(sample, training))
            .collect();
        let mut models = Vec::new();
        for (&(measure, ..), mixture) in samples.iter().zip(trained) {
            models.extend(mixture?.map(|background| RunModel {
                measure,
                background,
            }));
        }
        if models.is_empty() {
            return Err(Error::SmallBackground("syllables").into());
        }
        Ok(Self {
            models,
            relevance: settings.relevance,
        })
    }

    /// The length of a vector: the components of all the mixtures.
    pub fn dimension(&self) -> usize {
        self.models
            .iter()
            .map(|model| model.background.components())
            .sum()
    }

    /// Each mixture's weights on the side: (nₖ + r·wₖ)/(N + r).
    ///
    /// nₖ is component k's posterior summed over the side's N runs, wₖ its background weight and r the
    /// relevance.
    ///
    /// # Errors
    /// If a measure is infinite.
    pub fn vector(&self, side: &SideSyllables) -> Result<Vec<f32>> {
        let mut vector = Vec::with_capacity(self.dimension());
        for model in &self.models {
            let length = model.background.dimension();
            let values = model.measure.runs(side, length);
            let runs = Frames::new(&values, length)?;
            let total = runs.len() as f32 + self.relevance;
            let counts = model.background.occupancy(runs)?;
            for (count, weight) in counts.into_iter().zip(model.background.weights()) {
                vector.push((count as f32 + self.relevance * weight) / total);
            }
        }
        Ok(vector)
    }
}
