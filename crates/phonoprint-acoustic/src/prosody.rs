//! Mixtures over syllable measures, whose weights on a side make its vector.

use std::borrow::Borrow;

use diag_gmm::{DiagGmm, Frames, Reservoir, TrainSettings};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use speech_features::SideSyllables;

use crate::{Error, Measure, background};

/// A background mixture for each measure and each length of run.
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

impl ProsodySettings {
    /// Checks the settings.
    ///
    /// # Errors
    /// Names the first one that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        use diag_gmm::Error as Check;
        background::validate(&self.training(), "max_runs", self.max_runs)?;
        Check::require(
            !self.measures.is_empty(),
            "measures",
            0.0,
            "a list of at least one",
        )?;
        let longest = self.longest_run;
        Check::require(
            (1..=5).contains(&longest),
            "longest_run",
            longest as f64,
            "from 1 to 5",
        )?;
        Ok(Check::require_positive("relevance", self.relevance)?)
    }

    fn training(&self) -> TrainSettings {
        let Self {
            components,
            iterations,
            ..
        } = *self;
        TrainSettings {
            components,
            iterations,
            variance_floor: 0.02,
            expect_missing: true,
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
        settings.validate()?;
        let measures = Measure::ALL
            .into_iter()
            .filter(|measure| settings.measures.contains(measure));
        let mut samples: Vec<_> = measures
            .flat_map(|measure| (1..=settings.longest_run).map(move |length| (measure, length)))
            .map(|(measure, length)| (measure, length, Reservoir::new(settings.max_runs)))
            .collect();
        for side in sides {
            let side = side?;
            for (measure, length, sample) in &mut samples {
                let runs = measure.runs(side.borrow(), *length);
                runs.chunks_exact(*length)
                    .try_for_each(|run| sample.offer(run))
                    .map_err(Error::from)?;
            }
        }
        let trained: Vec<_> = samples
            .par_iter()
            .map(|(_, _, sample)| background::train(sample, &settings.training()))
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
    pub fn vector(&self, side: &SideSyllables) -> Result<Vec<f32>, Error> {
        let mut vector = Vec::with_capacity(self.dimension());
        for RunModel {
            measure,
            background,
        } in &self.models
        {
            let values = measure.runs(side, background.dimension());
            let runs = Frames::new(&values, background.dimension())?;
            let total = runs.len() as f32 + self.relevance;
            let counts = background
                .occupancy(runs)?
                .into_iter()
                .zip(background.weights());
            vector.extend(
                counts.map(|(count, weight)| (count as f32 + self.relevance * weight) / total),
            );
        }
        Ok(vector)
    }
}
