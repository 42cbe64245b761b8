//! The network's building blocks, on matrices of frames by channels.
//!
//! candle does the matrix products. Steps that touch each value once are plain loops in place,
//! which the compiler turns into vector code.

use candle_core::{CpuStorage, Device, InplaceOp1, Layout, Result, Tensor};
use candle_nn::VarBuilder;

/// Output frames of a convolution computed at once, which bounds the copy of their windows.
const BLOCK_FRAMES: usize = 1_024;

/// `x Wᵀ + b`.
pub(super) struct Linear {
    /// Inputs by outputs.
    weight: Tensor,
    bias: Vec<f32>,
}

impl Linear {
    pub(super) fn load(weights: &VarBuilder, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = weights.get((outputs, inputs), "weight")?.t()?;
        let bias = weights.get(outputs, "bias")?.to_vec1()?;
        Ok(Self { weight, bias })
    }

    pub(super) fn without_bias(mut self) -> Self {
        self.bias.fill(0.0);
        self
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor> {
        in_place(x.matmul(&self.weight)?, |values| {
            for row in values.chunks_exact_mut(self.bias.len()) {
                for (value, bias) in row.iter_mut().zip(&self.bias) {
                    *value += bias;
                }
            }
        })
    }
}

/// A convolution over time without padding. A window of frames is one contiguous slice, so the
/// convolution is a linear map of such slices.
pub(super) struct Convolution {
    map: Linear,
    /// Values in a window, and from one window to the next.
    window: usize,
    step: usize,
}

impl Convolution {
    /// `weight` is outputs by inputs by kernel width, as PyTorch has it.
    pub(super) fn new(weight: &Tensor, bias: Vec<f32>, stride: usize) -> Result<Self> {
        let (outputs, inputs, width) = weight.dims3()?;
        let by_tap = weight.transpose(1, 2)?;
        let weight = by_tap.reshape((outputs, width * inputs))?.t()?;
        Ok(Self {
            map: Linear { weight, bias },
            window: width * inputs,
            step: stride.saturating_mul(inputs),
        })
    }

    pub(super) fn forward(&self, frames: &[f32]) -> Result<Vec<f32>> {
        let windows: Vec<&[f32]> = frames.windows(self.window).step_by(self.step).collect();
        let mut output = Vec::with_capacity(windows.len() * self.map.bias.len());
        for block in windows.chunks(BLOCK_FRAMES) {
            let block = Tensor::from_vec(block.concat(), (block.len(), self.window), &Device::Cpu)?;
            output.extend(self.map.forward(&block)?.flatten_all()?.to_vec1::<f32>()?);
        }
        Ok(output)
    }
}

/// Standardisation, then a gain and an offset for each channel.
pub(super) struct Norm {
    gain: Vec<f32>,
    offset: Vec<f32>,
    epsilon: f64,
}

impl Norm {
    pub(super) fn load(weights: &VarBuilder, channels: usize, epsilon: f64) -> Result<Self> {
        let vector = |name| weights.get(channels, name)?.to_vec1();
        Ok(Self {
            gain: vector("weight")?,
            offset: vector("bias")?,
            epsilon,
        })
    }

    /// Layer normalisation of a copy of `x`.
    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor> {
        in_place(x.copy()?, |values| self.each_frame(values))
    }

    /// Layer normalisation: each frame over its channels.
    pub(super) fn each_frame(&self, values: &mut [f32]) {
        for frame in values.chunks_exact_mut(self.gain.len()) {
            let (mean, scale) = standardiser(frame, self.epsilon);
            for ((value, gain), offset) in frame.iter_mut().zip(&self.gain).zip(&self.offset) {
                *value = (*value - mean) * scale * gain + offset;
            }
        }
    }

    /// Group normalisation with a group for each channel: each channel over time.
    pub(super) fn each_channel(&self, values: &mut [f32]) {
        let channels = self.gain.len();
        let mut moments = vec![Moments::default(); channels];
        for frame in values.chunks_exact(channels) {
            for (&value, moments) in frame.iter().zip(&mut moments) {
                moments.add(value);
            }
        }
        let (mut means, mut scales) = (Vec::new(), Vec::new());
        for (moments, gain) in moments.iter().zip(&self.gain) {
            let (mean, scale) = moments.standardiser(values.len() / channels, self.epsilon);
            means.push(mean);
            scales.push(scale * gain);
        }
        for frame in values.chunks_exact_mut(channels) {
            for (((value, mean), scale), offset) in
                frame.iter_mut().zip(&means).zip(&scales).zip(&self.offset)
            {
                *value = (*value - mean) * scale + offset;
            }
        }
    }
}

/// The mean, and `1 / √(variance + epsilon)`.
pub(super) fn standardiser(values: &[f32], epsilon: f64) -> (f32, f32) {
    let mut moments = Moments::default();
    for &value in values {
        moments.add(value);
    }
    moments.standardiser(values.len(), epsilon)
}

#[derive(Clone, Default)]
struct Moments {
    sum: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f32) {
        self.sum += f64::from(value);
        self.squares += f64::from(value).powi(2);
    }

    fn standardiser(&self, count: usize, epsilon: f64) -> (f32, f32) {
        let mean = self.sum / count as f64;
        let variance = (self.squares / count as f64 - mean * mean).max(0.0);
        (mean as f32, (variance + epsilon).sqrt().recip() as f32)
    }
}

/// `x Φ(x)`, where Φ is the normal distribution function, as `max(x, 0) − |x| Φ(−|x|)`.
///
/// Φ(−a) is taken as `P(a)⁻¹⁶`, with the polynomial P fitted by weighted least squares on 0 to 7.
/// The result is within 4e-7, vanishes in the tail as it should, and needs no branch or call.
pub(super) fn gelu(values: &mut [f32]) {
    const P: [f32; 8] = [
        8.820_492e-7,
        -2.507_369e-6,
        7.966_059e-5,
        -8.920_344e-6,
        3.464_218_2e-3,
        2.206_031_8e-2,
        5.207_773_3e-2,
        1.044_273_7,
    ];
    for value in values {
        // Unlike `min`, `clamp` passes a NaN on.
        let size = value.abs().clamp(0.0, 7.0);
        let root = P[1..].iter().fold(P[0], |sum, term| sum * size + term);
        *value = value.max(0.0) - size / (0..4).fold(root, |power, _| power * power);
    }
}

/// Changes the values of a contiguous tensor that shares its storage with no other.
pub(super) fn in_place(tensor: Tensor, change: impl Fn(&mut [f32])) -> Result<Tensor> {
    struct Change<F>(F);

    impl<F: Fn(&mut [f32])> InplaceOp1 for Change<F> {
        fn name(&self) -> &'static str {
            "in place"
        }

        fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
            let (CpuStorage::F32(values), Some((start, end))) =
                (storage, layout.contiguous_offsets())
            else {
                candle_core::bail!("expected a contiguous f32 tensor");
            };
            self.0(&mut values[start..end]);
            Ok(())
        }
    }

    tensor.inplace_op1(&Change(change))?;
    Ok(tensor)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(length: usize) -> Vec<f32> {
        (0..length)
            .map(|index| (index as f32 * 0.37).sin())
            .collect()
    }

    fn assert_close(ours: &[f32], theirs: &Tensor) {
        let theirs: Vec<f32> = theirs.flatten_all().unwrap().to_vec1().unwrap();
        assert_eq!(ours.len(), theirs.len());
        assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 3e-6));
    }

    #[test]
    fn gelu_agrees_with_the_exact_one() {
        let mut values: Vec<f32> = (-8_000..8_000).map(|step| step as f32 / 1_000.0).collect();
        let exact = Tensor::new(&values[..], &Device::Cpu)
            .unwrap()
            .gelu_erf()
            .unwrap();
        gelu(&mut values);
        assert_close(&values, &exact);
    }

    #[test]
    fn convolution_agrees_with_candle_across_blocks() -> Result<()> {
        let frames = 2 * BLOCK_FRAMES + 50;
        let weight = Tensor::from_vec(ramp(4 * 2 * 3), (4, 2, 3), &Device::Cpu)?;
        let input = Tensor::from_vec(ramp(frames * 2), (1, frames, 2), &Device::Cpu)?;
        let direct = input.t()?.contiguous()?.conv1d(&weight, 0, 2, 1, 1)?.t()?;
        assert_close(
            &Convolution::new(&weight, vec![0.0; 4], 2)?.forward(&ramp(frames * 2))?,
            &direct,
        );
        Ok(())
    }
}
