//! The likelihood of every state at every frame, with no Gaussian left out.
//!
//! A state's likelihood is the product over feature streams of a weighted sum of its codebook's
//! diagonal Gaussians. Each lane of a vector is one frame, so a frame's result depends neither on
//! its neighbours, nor on the width of the vectors, nor on the number of threads.

use std::array::from_fn;
use std::f64::consts::{LN_2, TAU};
use std::ops::Range;

use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::rows::ln;

/// The frames that one thread takes through all the codebooks while they stay in its cache.
const BLOCK_FRAMES: usize = 512;
// These three fit the 16 registers of AVX2, and keep enough sums under way to hide the delay of each.
const VECTORS: usize = 2;
const GAUSSIANS_AT_ONCE: usize = 4;
const STATES_AT_ONCE: usize = 3;

/// Some frames' values of one quantity.
type Tile<S> = [<S as Simd>::f32s; VECTORS];

pub(crate) struct Mixtures {
    pub codebooks: Vec<Codebook>,
    /// The number of features in a frame.
    pub dimension: usize,
    pub state_count: usize,
}

/// The Gaussians that some states share.
pub(crate) struct Codebook {
    pub states: Vec<usize>,
    pub streams: Vec<Stream>,
}

/// A codebook's Gaussians over one range of the features.
///
/// The base-2 log of a density is `constant` − Σ (x · `slope` + `shift`)².
pub(crate) struct Stream {
    features: Range<usize>,
    constants: Vec<[f32; GAUSSIANS_AT_ONCE]>,
    /// For each group of Gaussians, each feature's.
    lines: Vec<[Line; GAUSSIANS_AT_ONCE]>,
    /// For each group of states, each Gaussian's.
    weights: Vec<[f32; STATES_AT_ONCE]>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    slope: f32,
    shift: f32,
}

impl Stream {
    /// `means` and `variances` have one Gaussian after another. `weights` has each state's.
    pub fn new(
        features: Range<usize>,
        means: &[f32],
        variances: &[f32],
        weights: &[&[f32]],
    ) -> Self {
        let dimension = features.len();
        let groups = (means.len() / dimension).div_ceil(GAUSSIANS_AT_ONCE);
        let padded = groups * GAUSSIANS_AT_ONCE;
        let mut stream = Self {
            features,
            constants: vec![[f32::MIN; GAUSSIANS_AT_ONCE]; groups],
            lines: vec![Default::default(); groups * dimension],
            weights: vec![Default::default(); weights.len().div_ceil(STATES_AT_ONCE) * padded],
        };
        let gaussians = means.chunks(dimension).zip(variances.chunks(dimension));
        for (gaussian, (means, variances)) in gaussians.enumerate() {
            let (group, place) = (gaussian / GAUSSIANS_AT_ONCE, gaussian % GAUSSIANS_AT_ONCE);
            let mut constant = 0.0;
            for (feature, (&mean, &variance)) in means.iter().zip(variances).enumerate() {
                let slope = (2.0 * LN_2 * f64::from(variance)).sqrt().recip();
                stream.lines[group * dimension + feature][place] = Line {
                    slope: slope as f32,
                    shift: (-slope * f64::from(mean)) as f32,
                };
                constant -= 0.5 * (TAU * f64::from(variance)).log2();
            }
            stream.constants[group][place] = constant as f32;
            for (state, own) in weights.iter().enumerate() {
                let row = state / STATES_AT_ONCE * padded + gaussian;
                stream.weights[row][state % STATES_AT_ONCE] = own[gaussian];
            }
        }
        stream
    }

    /// Writes the base-2 log of each Gaussian's density, and returns the highest.
    #[inline(always)]
    fn log_densities<S: Simd>(&self, simd: S, frames: &[Tile<S>], out: &mut [Tile<S>]) -> Tile<S> {
        let features = &frames[self.features.clone()];
        let groups = self.lines.chunks_exact(features.len()).zip(&self.constants);
        let mut peaks = [simd.splat_f32s(f32::NEG_INFINITY); VECTORS];
        for ((lines, constants), out) in groups.zip(out.as_chunks_mut::<GAUSSIANS_AT_ONCE>().0) {
            let mut logs = [[simd.splat_f32s(0.0); VECTORS]; GAUSSIANS_AT_ONCE];
            for (logs, &constant) in logs.iter_mut().zip(constants) {
                *logs = [simd.splat_f32s(constant); VECTORS];
            }
            for (lines, values) in lines.iter().zip(features) {
                for (logs, line) in logs.iter_mut().zip(lines) {
                    let (slope, shift) = (simd.splat_f32s(line.slope), simd.splat_f32s(line.shift));
                    for (log, &value) in logs.iter_mut().zip(values) {
                        let distance = simd.mul_add_e_f32s(value, slope, shift);
                        *log = simd.negate_mul_add_e_f32s(distance, distance, *log);
                    }
                }
            }
            for logs in &logs {
                for (peak, &log) in peaks.iter_mut().zip(logs) {
                    *peak = simd.max_f32s(*peak, log);
                }
            }
            *out = logs;
        }
        peaks
    }
}

impl Mixtures {
    /// The natural log-likelihoods of every state, one frame after another.
    pub fn score(&self, features: &[f32]) -> Vec<f32> {
        let mut scores = vec![0.0; features.len() / self.dimension * self.state_count];
        let blocks = features.par_chunks(BLOCK_FRAMES * self.dimension);
        let outputs = scores.par_chunks_mut(BLOCK_FRAMES * self.state_count);
        blocks.zip(outputs).for_each(|(features, scores)| {
            Arch::new().dispatch(Block {
                mixtures: self,
                features,
                scores,
            });
        });
        scores
    }
}

struct Block<'a> {
    mixtures: &'a Mixtures,
    features: &'a [f32],
    scores: &'a mut [f32],
}

impl WithSimd for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Mixtures {
            dimension,
            state_count,
            ..
        } = *self.mixtures;
        let tile_frames = VECTORS * S::F32_LANES;
        let zeros: Tile<S> = [simd.splat_f32s(0.0); VECTORS];
        let mut tiles =
            vec![zeros; (self.features.len() / dimension).div_ceil(tile_frames) * dimension];
        let values: &mut [f32] = cast_slice_mut(tiles.as_flattened_mut());
        for (frame, features) in self.features.chunks(dimension).enumerate() {
            let first = frame / tile_frames * tile_frames * dimension + frame % tile_frames;
            for (feature, &value) in features.iter().enumerate() {
                values[first + feature * tile_frames] = value;
            }
        }
        let mut densities = Vec::new();
        for codebook in &self.mixtures.codebooks {
            // For each frame, the logs of the streams' peaks; for each state, its sums over them.
            let mut peaks = vec![0.0; tile_frames];
            let mut products = vec![1.0; codebook.states.len() * tile_frames];
            let outputs = self.scores.chunks_mut(tile_frames * state_count);
            for (frames, scores) in tiles.chunks(dimension).zip(outputs) {
                peaks.fill(0.0);
                products.fill(1.0);
                for stream in &codebook.streams {
                    densities.resize(stream.constants.len() * GAUSSIANS_AT_ONCE, zeros);
                    let own = stream.log_densities(simd, frames, &mut densities);
                    for (sum, &peak) in peaks.iter_mut().zip(cast_slice::<_, f32>(&own)) {
                        *sum += f64::from(peak) * LN_2;
                    }
                    let groups = products.chunks_mut(STATES_AT_ONCE * tile_frames);
                    for (group, (weights, products)) in stream
                        .weights
                        .chunks(densities.len())
                        .zip(groups)
                        .enumerate()
                    {
                        // The first group of states turns the logs into densities over the highest, as it reads them.
                        let sums = if group == 0 {
                            weighted_sums(
                                simd,
                                weights,
                                &mut densities,
                                #[inline(always)]
                                |log, vector| power_of_two(simd, simd.sub_f32s(log, own[vector])),
                            )
                        } else {
                            weighted_sums(
                                simd,
                                weights,
                                &mut densities,
                                #[inline(always)]
                                |density, _| density,
                            )
                        };
                        let sums: &[f32] = cast_slice(sums.as_flattened());
                        for (product, &sum) in products.iter_mut().zip(sums) {
                            *product *= f64::from(sum);
                        }
                    }
                }
                for products in products.chunks_mut(tile_frames) {
                    products
                        .iter_mut()
                        .zip(&peaks)
                        .for_each(|(product, peak)| *product = peak + ln(*product));
                }
                for (&state, products) in codebook.states.iter().zip(products.chunks(tile_frames)) {
                    for (scores, &log) in scores.chunks_mut(state_count).zip(products) {
                        scores[state] = log as f32;
                    }
                }
            }
        }
    }
}

/// Replaces each vector of the `densities` by a `change` of it and its place in its tile, and sums those.
#[inline(always)]
fn weighted_sums<S: Simd>(
    simd: S,
    weights: &[[f32; STATES_AT_ONCE]],
    densities: &mut [Tile<S>],
    change: impl Fn(S::f32s, usize) -> S::f32s,
) -> [Tile<S>; STATES_AT_ONCE] {
    let mut sums: [Tile<S>; STATES_AT_ONCE] = from_fn(|_| [simd.splat_f32s(0.0); VECTORS]);
    for (weights, densities) in weights.iter().zip(densities) {
        let mut spread = [simd.splat_f32s(0.0); STATES_AT_ONCE];
        for (spread, &weight) in spread.iter_mut().zip(weights) {
            *spread = simd.splat_f32s(weight);
        }
        for (vector, density) in densities.iter_mut().enumerate() {
            *density = change(*density, vector);
            for (sums, &weight) in sums.iter_mut().zip(&spread) {
                sums[vector] = simd.mul_add_e_f32s(weight, *density, sums[vector]);
            }
        }
    }
    sums
}

/// 2ˣ for x ≤ 0, within 10⁻⁴ of its value. It is never so small that a weight makes it denormal.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const LOWEST: f32 = -60.0;
    // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    const MANTISSA_BITS: u32 = 23;
    // The cubic with the least relative error from 2ˣ between −½ and ½, highest power first.
    const SERIES: [f32; 4] = [0.055_172, 0.242_611, 0.693_261, 0.999_928];
    let x = simd.max_f32s(x, simd.splat_f32s(LOWEST));
    let rounded = simd.add_f32s(x, simd.splat_f32s(ROUNDER));
    let rest = simd.sub_f32s(x, simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER)));
    let mut series = simd.splat_f32s(SERIES[0]);
    for &term in &SERIES[1..] {
        series = simd.mul_add_e_f32s(series, rest, simd.splat_f32s(term));
    }
    let bits = simd.transmute_u32s_f32s(rounded);
    let power = simd.wrapping_dyn_shl_u32s(bits, simd.splat_u32s(MANTISSA_BITS));
    simd.transmute_f32s_u32s(simd.add_u32s(simd.transmute_u32s_f32s(series), power))
}
