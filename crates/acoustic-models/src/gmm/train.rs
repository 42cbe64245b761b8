//! Training by repeated splitting and expectation-maximisation.

use super::frames::{Frames, Reservoir};
use super::kernel::Kernel;
use super::model::DiagGmm;
use super::moments::{Moments, Order};
use crate::error::{Error, Result, check_size, require, require_positive};

/// The most components a mixture can be trained with.
const MAX_COMPONENTS: usize = 8192;
/// The most EM iterations that can be asked for.
const MAX_ITERATIONS: usize = 1000;

/// EM iterations after each round of splitting.
const GROWTH_ITERATIONS: usize = 4;
/// Frames per component in the sample used while growing.
const GROWTH_FRAMES: usize = 200;
/// That sample is sized for at least this many components, so that the first splits see enough.
const MIN_GROWTH_COMPONENTS: usize = 16;
/// A dimension whose variance is below this is constant but for rounding.
const CONSTANT_VARIANCE: f64 = 1e-24;
/// A parameter with less than this many frames behind it keeps its value.
const MIN_COUNT: f64 = 1e-2;
/// Presence probabilities stay this far from 0 and 1, so that no frame is impossible.
const PRESENCE_MARGIN: f64 = 1e-3;

/// How to train a mixture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrainSettings {
    /// The number of Gaussians.
    pub components: usize,
    /// EM iterations over all the frames, once the mixture has its full size.
    pub iterations: usize,
    /// The smallest variance, as a share of all the frames' variance in that dimension.
    pub variance_floor: f32,
    /// Model missing values even if the training frames have none.
    pub expect_missing: bool,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self {
            components: 128,
            iterations: 10,
            variance_floor: 0.01,
            expect_missing: false,
        }
    }
}

impl TrainSettings {
    /// The default settings with these two changed.
    pub fn new(components: usize, iterations: usize) -> Self {
        Self {
            components,
            iterations,
            ..Self::default()
        }
    }

    /// Names the first setting that is out of range.
    pub(crate) fn validate(&self) -> Result<()> {
        let (components, iterations) = (self.components, self.iterations);
        let valid = (1..=MAX_COMPONENTS).contains(&components);
        require(valid, "components", components as f64, "from 1 to 8192")?;
        let valid = (1..=MAX_ITERATIONS).contains(&iterations);
        require(valid, "iterations", iterations as f64, "from 1 to 1000")?;
        let floor = self.variance_floor;
        let valid = (1e-4..=1.0).contains(&floor);
        require(valid, "variance_floor", floor.into(), "from 0.0001 to 1")
    }
}

impl DiagGmm {
    /// Trains a mixture, with no random start.
    ///
    /// One Gaussian is split, and its parts split again, with a few EM iterations on a sample of the
    /// frames in between. The last iterations use all the frames.
    ///
    /// # Errors
    /// If a setting is out of range or there are fewer frames than components.
    pub fn train(frames: Frames<'_>, settings: &TrainSettings) -> Result<Self> {
        settings.validate()?;
        let components = settings.components;
        if frames.len() < components {
            return Err(Error::TooFewFrames {
                frames: frames.len(),
                components,
            });
        }
        let mut gmm = single_gaussian(frames, settings.expect_missing);
        let spread = gmm.variances.clone();
        let floors: Vec<f32> = spread.iter().map(|v| v * settings.variance_floor).collect();
        while gmm.components() < components {
            gmm.split(components, &spread);
            let mut sample =
                Reservoir::new(GROWTH_FRAMES * gmm.components().max(MIN_GROWTH_COMPONENTS));
            sample.offer(frames.iter())?;
            let sample = sample.frames()?;
            for _ in 0..GROWTH_ITERATIONS {
                gmm.em_step(sample, &floors)?;
            }
        }
        for _ in 0..settings.iterations {
            gmm.em_step(frames, &floors)?;
        }
        Ok(gmm)
    }

    /// One EM iteration, keeping each dimension's variances at or above its entry in `floors`.
    ///
    /// Returns the frames' total log-likelihood before the update.
    ///
    /// # Errors
    /// If the frames or floors do not suit the mixture, or a floor is not positive.
    pub fn em_step(&mut self, frames: Frames<'_>, floors: &[f32]) -> Result<f64> {
        let dimension = self.dimension();
        check_size("variance floors", floors.len(), dimension)?;
        for &floor in floors {
            require_positive("floors", floor)?;
        }
        let kernel = Kernel::new(self, frames)?;
        let moments = Moments::gather(&kernel, frames, Order::Second);
        let total: f64 = moments
            .components()
            .map(|sums| sums.count().max(MIN_COUNT))
            .sum();
        for (k, sums) in moments.components().enumerate() {
            let count = sums.count().max(MIN_COUNT);
            self.weights[k] = (count / total) as f32;
            for (i, &floor) in floors.iter().enumerate() {
                let (at, present) = (k * dimension + i, sums.present(i));
                if let Some(presence) = &mut self.presence {
                    presence[at] = presence_probability(present, count);
                }
                if present >= MIN_COUNT {
                    let mean = sums.linear(i) / present;
                    self.means[at] = (mean + f64::from(kernel.centre[i])) as f32;
                    self.variances[at] = floor.max((sums.square(i) / present - mean * mean) as f32);
                }
            }
        }
        Ok(moments.log_likelihood)
    }

    /// Splits the heaviest components, each at most once, until there are `target`.
    ///
    /// Each is cut across the dimension in which it is widest, relative to `spread`.
    fn split(&mut self, target: usize, spread: &[f32]) {
        let dimension = self.dimension();
        let mut heaviest: Vec<usize> = (0..self.components()).collect();
        heaviest.sort_by(|&a, &b| self.weights[b].total_cmp(&self.weights[a]));
        // Splitting a light component would starve both halves; it waits for a later round.
        let lightest = self.weights[heaviest[0]] / 4.0;
        heaviest.retain(|&k| self.weights[k] >= lightest);
        heaviest.truncate(target - self.components());
        for k in heaviest {
            let parent = k * dimension..(k + 1) * dimension;
            let width = |i: usize| {
                let present = self.presence.as_ref().map_or(1.0, |q| q[parent.start + i]);
                present * self.variances[parent.start + i] / spread[i]
            };
            let widest = (0..dimension)
                .max_by(|&a, &b| width(a).total_cmp(&width(b)))
                .unwrap_or(0);
            let (old, new) = (parent.start + widest, self.means.len() + widest);
            // The halves of a Gaussian have means ±√(2/π)·σ and variances (1 − 2/π)·σ².
            let step = (std::f32::consts::FRAC_2_PI * self.variances[old]).sqrt();
            self.variances[old] *= 1.0 - std::f32::consts::FRAC_2_PI;
            self.weights[k] /= 2.0;
            self.weights.push(self.weights[k]);
            for values in [&mut self.means, &mut self.variances]
                .into_iter()
                .chain(&mut self.presence)
            {
                values.extend_from_within(parent.clone());
            }
            self.means[old] -= step;
            self.means[new] += step;
        }
    }
}

fn presence_probability(present: f64, count: f64) -> f32 {
    (present / count).clamp(PRESENCE_MARGIN, 1.0 - PRESENCE_MARGIN) as f32
}

/// The frames' own mean and variance. A dimension that is constant or never present gets variance 1.
fn single_gaussian(frames: Frames<'_>, expect_missing: bool) -> DiagGmm {
    // Count, mean and sum of squared deviations, by Welford's recurrence.
    let mut running = vec![[0.0_f64; 3]; frames.dimension];
    for frame in frames.iter() {
        for ([count, mean, squares], &x) in running.iter_mut().zip(frame) {
            if !x.is_nan() {
                let deviation = f64::from(x) - *mean;
                *count += 1.0;
                *mean += deviation / *count;
                *squares += deviation * (f64::from(x) - *mean);
            }
        }
    }
    let variance = |&[count, _, squares]: &[f64; 3]| {
        if squares > CONSTANT_VARIANCE * count {
            (squares / count) as f32
        } else {
            1.0
        }
    };
    let presence = |&[count, ..]: &[f64; 3]| presence_probability(count, frames.len() as f64);
    DiagGmm {
        weights: vec![1.0],
        means: running.iter().map(|&[_, mean, _]| mean as f32).collect(),
        variances: running.iter().map(variance).collect(),
        presence: (expect_missing || frames.incomplete.is_some())
            .then(|| running.iter().map(presence).collect()),
    }
}
