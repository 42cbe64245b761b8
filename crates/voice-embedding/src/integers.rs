//! A layer whose weights are small whole numbers, run on the processor's integer dot products.
//!
//! Its input is rounded to 15 bits of the largest value at hand, and the sums are then exact. That changes an
//! embedding by about 10⁻⁵, and each instruction does twice the work that it does on floats.

use std::arch::x86_64::_mm512_dpwssds_epi32;
use std::iter::zip;

use pulp::bytemuck::{Pod, Zeroable, cast, cast_slice, pod_read_unaligned};
use pulp::x86::V3;
use pulp::{i32x8, i32x16};

use crate::layer::Layer;

/// The largest weight, in its output's steps.
const LARGEST_WEIGHT: f32 = 128.0;
/// A layer is left in floats if its sums could overflow with inputs of this many steps.
const LEAST_INPUT_STEPS: i64 = 1 << 14;
/// The outputs whose weights lie side by side.
const PANEL: usize = 64;
/// The frames whose sums are kept in registers.
const FRAMES: usize = 6;

#[derive(Debug, Clone)]
pub(crate) struct IntegerLayer {
    instructions: Instructions,
    taps: usize,
    /// From one tap's inputs to the next one's, in pairs.
    tap_distance: usize,
    /// The pairs of inputs in a frame.
    pairs: usize,
    /// For each panel of outputs, each tap and each pair of inputs.
    weights: Vec<Weights>,
    /// What a weight of 1 stands for in each output.
    steps: Vec<f32>,
    bias: Vec<f32>,
    /// The largest input with which no sum overflows.
    input_steps: f32,
}

/// The weights of two neighbouring inputs, for each output of a panel.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Weights([[i16; 2]; PANEL]);

#[derive(Debug, Clone, Copy)]
enum Instructions {
    Avx2(V3),
    Avx512(Vnni),
}

pulp::simd_type! {
    struct Vnni {
        foundation: "avx512f",
        words: "avx512bw",
        dot_products: "avx512vnni",
    }
}

impl IntegerLayer {
    /// The same layer, if each output's weights are 8-bit numbers times a power of two, and if the processor
    /// has the instructions.
    pub fn of(layer: &Layer) -> Option<Self> {
        let wide = Vnni::try_new().map(Instructions::Avx512);
        let narrow = V3::try_new().filter(|_| layer.inputs.is_multiple_of(2))?;
        with_avx2(
            narrow,
            #[inline(always)]
            || Self::with(wide.unwrap_or(Instructions::Avx2(narrow)), layer),
        )
    }

    #[inline(always)]
    fn with(instructions: Instructions, layer: &Layer) -> Option<Self> {
        let rows = || layer.weights.chunks_exact(layer.outputs());
        let mut steps = vec![f32::MIN_POSITIVE * LARGEST_WEIGHT; layer.outputs()];
        for row in rows() {
            zip(&mut steps, row).for_each(|(most, weight)| *most = most.max(weight.abs()));
        }
        for step in &mut steps {
            *step = (*step / LARGEST_WEIGHT).log2().ceil().exp2();
        }
        let depth = rows().len() / 2;
        let mut weights = vec![Weights([[0; 2]; PANEL]); layer.outputs().div_ceil(PANEL) * depth];
        let (mut sizes, mut scaled) = (vec![0.0; steps.len()], vec![0.0; steps.len()]);
        for (input, row) in rows().enumerate() {
            let mut is_whole = true;
            for ((own, size), (weight, step)) in zip(zip(&mut scaled, &mut sizes), zip(row, &steps))
            {
                *own = weight / step;
                *size += own.abs();
                is_whole &= *own == own.trunc();
            }
            if !is_whole {
                return None;
            }
            for (panel, scaled) in weights.chunks_mut(depth).zip(scaled.chunks(PANEL)) {
                for (pair, &weight) in zip(&mut panel[input / 2].0, scaled) {
                    pair[input % 2] = rounded(weight);
                }
            }
        }
        let largest_sum = sizes.into_iter().fold(1.0, f32::max) as i64;
        let input_steps = (i64::from(i32::MAX) / largest_sum).min(i16::MAX.into());
        (input_steps >= LEAST_INPUT_STEPS).then(|| Self {
            instructions,
            taps: layer.taps,
            tap_distance: layer.dilation * layer.inputs / 2,
            pairs: layer.inputs / 2,
            weights,
            steps,
            bias: layer.bias.clone(),
            input_steps: input_steps as f32,
        })
    }

    /// Replaces `out` by the layer's rectified output for some `frames`.
    pub fn apply(&self, frames: &[f32], out: &mut Vec<f32>) {
        let context = (self.taps - 1) * self.tap_distance;
        out.resize(
            (frames.len() / 2 - context) / self.pairs * self.bias.len(),
            0.0,
        );
        match self.instructions {
            Instructions::Avx2(simd) => with_avx2(
                simd,
                #[inline(always)]
                || self.apply_with::<_, 2>(simd, frames, out),
            ),
            Instructions::Avx512(simd) => with_vnni(
                simd,
                #[inline(always)]
                || self.apply_with::<_, 4>(simd, frames, out),
            ),
        }
    }

    /// Works on [`FRAMES`] frames and so many `VECTORS` of outputs at a time.
    #[inline(always)]
    fn apply_with<S: DotProducts, const VECTORS: usize>(
        &self,
        simd: S,
        frames: &[f32],
        out: &mut [f32],
    ) {
        // The bits of positive floats are in the order of their values, and integers are quicker to compare.
        let largest = frames.iter().fold(1e-30_f32.to_bits(), |most, value| {
            most.max(value.abs().to_bits())
        });
        let input_step = f32::from_bits(largest) / self.input_steps;
        // The last few frames are worked on together with some of zeros.
        let mut inputs = vec![0; frames.len() + FRAMES * 2 * self.pairs];
        for (own, value) in zip(&mut inputs, frames) {
            *own = rounded(value * input_step.recip());
        }
        let (outputs, lanes) = (
            self.bias.len(),
            size_of::<[S::Sums; VECTORS]>() / size_of::<i32>(),
        );
        for first in (0..outputs).step_by(lanes) {
            let depth = self.taps * self.pairs;
            let panel = &self.weights[first / PANEL * depth..][..depth];
            let own = first..outputs.min(first + lanes);
            for (tile, out) in out.chunks_mut(FRAMES * outputs).enumerate() {
                let inputs = &inputs.as_chunks().0[tile * FRAMES * self.pairs..];
                let sums = self.sums::<S, VECTORS>(simd, inputs, panel, first % PANEL);
                for (out, sums) in zip(out.chunks_mut(outputs), &sums) {
                    let lines = zip(&self.steps[own.clone()], &self.bias[own.clone()]);
                    let sums = zip(cast_slice::<_, i32>(sums), lines);
                    for (out, (&sum, (step, bias))) in zip(&mut out[own.clone()], sums) {
                        *out = (sum as f32 * (step * input_step) + bias).max(0.0);
                    }
                }
            }
        }
    }

    /// The sums of the first frames of the `inputs`, for the outputs of a `panel` from its `first`.
    #[inline(always)]
    fn sums<S: DotProducts, const VECTORS: usize>(
        &self,
        simd: S,
        inputs: &[[i16; 2]],
        panel: &[Weights],
        first: usize,
    ) -> [[S::Sums; VECTORS]; FRAMES] {
        let mut sums = [[S::Sums::zeroed(); VECTORS]; FRAMES];
        let lanes = size_of::<S::Sums>() / size_of::<i32>();
        for (tap, weights) in panel.chunks_exact(self.pairs).enumerate() {
            let mut rows: [&[[i16; 2]]; FRAMES] = [&[]; FRAMES];
            for (frame, row) in rows.iter_mut().enumerate() {
                *row = &inputs[tap * self.tap_distance + frame * self.pairs..][..weights.len()];
            }
            for (pair, weights) in weights.iter().enumerate() {
                let weights = &weights.0[first..][..VECTORS * lanes];
                for frame in 0..FRAMES {
                    for (vector, sums) in sums[frame].iter_mut().enumerate() {
                        let weights =
                            pod_read_unaligned(cast_slice(&weights[vector * lanes..][..lanes]));
                        *sums = simd.add_products(*sums, rows[frame][pair], weights);
                    }
                }
            }
        }
        sums
    }
}

// Handed straight to pulp, a closure is called through a shim that is not inlined, and lacks the instructions.
#[inline(always)]
fn with_avx2<T>(simd: V3, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

#[inline(always)]
fn with_vnni<T>(simd: Vnni, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// The nearest whole number, which must fit. Unlike a cast, this vectorises.
#[inline(always)]
fn rounded(value: f32) -> i16 {
    // Adding 1.5·2²³ rounds to an integer and leaves it in the low bits.
    (value + (3 << 22) as f32).to_bits() as i16
}

trait DotProducts: Copy {
    /// A vector of 32-bit lanes.
    type Sums: Pod;

    /// Adds to each lane the product of the `inputs` with the two 16-bit `weights` in that lane.
    fn add_products(self, sums: Self::Sums, inputs: [i16; 2], weights: Self::Sums) -> Self::Sums;
}

impl DotProducts for V3 {
    type Sums = i32x8;

    #[inline(always)]
    fn add_products(self, sums: i32x8, inputs: [i16; 2], weights: i32x8) -> i32x8 {
        let inputs = cast(self.splat_i32x8(cast(inputs)));
        let products = self.multiply_wrapping_add_adjacent_i16x16(inputs, cast(weights));
        cast(self.avx2._mm256_add_epi32(cast(sums), cast(products)))
    }
}

impl DotProducts for Vnni {
    type Sums = i32x16;

    /// No sum saturates. The compiler would split the instruction that wraps into two, which are slower.
    #[inline(always)]
    #[expect(unsafe_code, reason = "pulp has no wrapper for this instruction")]
    fn add_products(self, sums: i32x16, inputs: [i16; 2], weights: i32x16) -> i32x16 {
        let inputs = self.foundation._mm512_set1_epi32(cast(inputs));
        // SAFETY: the instruction needs only AVX-512 VNNI, and `self` exists only where that was detected.
        pulp::cast(unsafe { _mm512_dpwssds_epi32(pulp::cast(sums), inputs, pulp::cast(weights)) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    proptest! {
        #[test]
        fn each_instruction_set_gives_the_output_of_the_floats(
            (taps, dilation, pairs, outputs) in (1..4_usize, 1..4_usize, 1..20_usize, 1..140_usize),
            count in 1..15_usize,
            seed: u64,
        ) {
            let Some(narrow) = V3::try_new() else { return Ok(()) };
            let (random, inputs) = (&mut StdRng::seed_from_u64(seed), 2 * pairs);
            let weight = |at: usize| f32::from(random.random::<i8>()) / f32::from(128_u16 << (at % outputs % 3));
            let weights = (0..taps * inputs * outputs).map(weight).collect();
            let mut layer = Layer { taps, dilation, inputs, weights, bias: vec![0.3; outputs] };
            let frames = Vec::from_iter((0..(count + layer.context()) * inputs).map(|_| random.random_range(-1.0..1.0)));
            let (mut expected, mut found, mut by_avx2) = (Vec::new(), Vec::new(), Vec::new());
            layer.apply(&frames, &mut expected);
            IntegerLayer::of(&layer).unwrap().apply(&frames, &mut found);
            IntegerLayer::with(Instructions::Avx2(narrow), &layer).unwrap().apply(&frames, &mut by_avx2);
            prop_assert_eq!(&found, &by_avx2);
            prop_assert_eq!(found.len(), expected.len());
            prop_assert!(zip(found, expected).all(|(found, expected)| (found - expected.max(0.0)).abs() < 1e-3));
            layer.weights[0] = 0.1;
            prop_assert!(IntegerLayer::of(&layer).is_none());
        }
    }
}
