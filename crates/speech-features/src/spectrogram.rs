//! A wide-band spectrogram, as a picture.

use realfft::RealFftPlanner;

use crate::SAMPLE_RATE;

/// A Hann window of 8 ms resolves as much as Praat's default Gaussian of 5 ms. Columns are 2 ms apart.
const WINDOW: usize = SAMPLE_RATE / 125;
const HOP: usize = SAMPLE_RATE / 500;
const FFT_SIZE: usize = 256;
/// What is this many decibels under the loudest point is white.
const RANGE: f32 = 55.0;

/// Time runs to the right, and frequency up from 0 to half the sample rate.
#[derive(Debug, Clone)]
pub struct Spectrogram {
    /// The number of columns, which is at least 1.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Row by row from the top. 0 is the loudest and 255 the faintest.
    pub pixels: Vec<u8>,
}

impl Spectrogram {
    /// Of a short stretch, with 6 dB of emphasis for each octave.
    pub fn of(samples: &[f32]) -> Self {
        let fft = RealFftPlanner::new().plan_fft_forward(FFT_SIZE);
        let (width, height) = (samples.len().div_ceil(HOP).max(1), FFT_SIZE / 2);
        let sample = |at: Option<usize>| at.and_then(|at| samples.get(at)).copied().unwrap_or(0.0);
        let (mut levels, mut bins) = (vec![0.0; width * height], fft.make_output_vec());
        for column in 0..width {
            let mut frame = fft.make_input_vec();
            for (at, value) in frame.iter_mut().take(WINDOW).enumerate() {
                let [before, now] =
                    [1, 0].map(|back| sample((column * HOP + at).checked_sub(WINDOW / 2 + back)));
                *value = (now - before)
                    * (std::f32::consts::PI * at as f32 / WINDOW as f32)
                        .sin()
                        .powi(2);
            }
            fft.process(&mut frame, &mut bins)
                .expect("the buffers have the transform's size");
            for (row, bin) in bins[..height].iter().rev().enumerate() {
                levels[row * width + column] = 10.0 * bin.norm_sqr().max(f32::MIN_POSITIVE).log10();
            }
        }
        let loudest = levels.iter().copied().fold(-120.0, f32::max);
        let shade = |level: &f32| (255.0 * (loudest - level) / RANGE) as u8;
        Self {
            width,
            height,
            pixels: levels.iter().map(shade).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_is_darkest_at_its_frequency() {
        let tone = |at: u16| (std::f32::consts::TAU * 2000.0 * f32::from(at) / 16_000.0).sin();
        let Spectrogram {
            width,
            height,
            pixels,
        } = Spectrogram::of(&Vec::from_iter((0..1600).map(tone)));
        let darkest = (0..height)
            .min_by_key(|row| pixels[row * width + width / 2])
            .unwrap();
        assert_eq!((width, height - 1 - darkest), (50, 32));
    }
}
