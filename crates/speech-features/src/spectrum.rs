//! The frame grid and each frame's power spectrum.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use crate::error::{Error, MAX_PIECE_SECONDS};
use crate::lanes::vectorised;

/// Samples per second that every function here expects.
pub const SAMPLE_RATE: usize = 16_000;
/// Seconds from one frame to the next.
pub const FRAME_SECONDS: f64 = 0.01;

pub(crate) const HOP: usize = 160;
pub(crate) const WINDOW: usize = 400;
const FFT_SIZE: usize = 512;
pub(crate) const BINS: usize = FFT_SIZE / 2 + 1;
pub(crate) const BIN_HZ: f32 = SAMPLE_RATE as f32 / FFT_SIZE as f32;
const PRE_EMPHASIS: f32 = 0.97;
/// Spectra are those of 16-bit sample values, as in Kaldi.
const FULL_SCALE: f32 = 32_768.0;
/// Samples may overshoot full scale, but past this their powers could overflow.
const MAX_SAMPLE: f32 = 1e6;

static FFT: LazyLock<Arc<dyn RealToComplex<f32>>> =
    LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(FFT_SIZE));
static HAMMING: LazyLock<[f32; WINDOW]> = LazyLock::new(|| weights(|cosine| 0.54 - 0.46 * cosine));
static POVEY: LazyLock<[f32; WINDOW]> =
    LazyLock::new(|| weights(|cosine| (0.5 - 0.5 * cosine).powf(0.85)));

/// How a frame is tapered before its spectrum is taken. The names are Kaldi's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Window {
    /// As WeSpeaker's models were trained.
    #[default]
    Hamming,
    /// Kaldi's default, as 3D-Speaker's models were trained.
    Povey,
}

/// A window whose weights are this function of a cosine with one period in the frame.
fn weights(of_cosine: fn(f32) -> f32) -> [f32; WINDOW] {
    std::array::from_fn(|i| FULL_SCALE * of_cosine((TAU * i as f32 / (WINDOW - 1) as f32).cos()))
}

/// The factor by which pre-emphasis multiplies the power in a bin.
pub(crate) fn emphasis(bin: usize) -> f32 {
    let angle = TAU * bin as f32 / FFT_SIZE as f32;
    1.0 + PRE_EMPHASIS * (PRE_EMPHASIS - 2.0 * angle.cos())
}

/// The centre of a frame, in seconds from the start of its piece. Only whole frames are taken.
pub fn frame_time(frame: usize) -> f64 {
    (frame * HOP + WINDOW / 2) as f64 / SAMPLE_RATE as f64
}

/// The frames, out of `count`, whose centres lie from `start` up to `end` seconds.
pub(crate) fn frames_between(start: f64, end: f64, count: usize) -> std::ops::Range<usize> {
    let first_from =
        |time: f64| (((time - frame_time(0)) / FRAME_SECONDS).ceil() as usize).min(count);
    first_from(start)..first_from(end.max(start))
}

/// Checks a piece and counts its frames.
pub(crate) fn count_frames(samples: &[f32]) -> Result<usize, Error> {
    if samples.len() > MAX_PIECE_SECONDS * SAMPLE_RATE {
        return Err(Error::TooLong {
            seconds: samples.len().div_ceil(SAMPLE_RATE),
        });
    }
    let is_usable = |sample: &f32| sample.abs() <= MAX_SAMPLE;
    // A search that never stops early is several times as fast.
    if !samples
        .iter()
        .fold(true, |all, sample| all & is_usable(sample))
        && let Some(index) = samples.iter().position(|sample| !is_usable(sample))
    {
        return Err(Error::Sample {
            index,
            value: samples[index],
        });
    }
    Ok(samples.windows(WINDOW).step_by(HOP).len())
}

/// Visits each frame's power spectrum, taken after mean removal, pre-emphasis and a Hamming window.
pub(crate) fn for_each_spectrum(
    samples: &[f32],
    visit: impl FnMut(&[f32; BINS]),
) -> Result<(), Error> {
    for_each_spectrum_in(Window::Hamming, samples, visit)
}

/// The same with any `window`.
pub(crate) fn for_each_spectrum_in(
    window: Window,
    samples: &[f32],
    mut visit: impl FnMut(&[f32; BINS]),
) -> Result<(), Error> {
    count_frames(samples)?;
    let fft = &*FFT;
    let taper = match window {
        Window::Hamming => &*HAMMING,
        Window::Povey => &*POVEY,
    };
    let mut scratch = fft.make_scratch_vec();
    let (mut shaped, mut bins, mut power) = ([0.0; FFT_SIZE], [Complex32::ZERO; BINS], [0.0; BINS]);
    for (frame, sum) in samples
        .windows(WINDOW)
        .step_by(HOP)
        .zip(frame_sums(samples))
    {
        let offset = (1.0 - PRE_EMPHASIS) * sum / WINDOW as f32;
        vectorised(
            #[inline(always)]
            || {
                shaped[0] = ((1.0 - PRE_EMPHASIS) * frame[0] - offset) * taper[0];
                let pairs = frame[1..].iter().zip(frame);
                for ((own, (sample, before)), weight) in
                    shaped[1..].iter_mut().zip(pairs).zip(&taper[1..])
                {
                    *own = (sample - PRE_EMPHASIS * before - offset) * weight;
                }
                shaped[WINDOW..].fill(0.0);
            },
        );
        fft.process_with_scratch(&mut shaped, &mut bins, &mut scratch)
            .expect("the buffers have the transform's size");
        vectorised(
            #[inline(always)]
            || {
                power
                    .iter_mut()
                    .zip(&bins)
                    .for_each(|(own, bin)| *own = bin.norm_sqr())
            },
        );
        visit(&power);
    }
    Ok(())
}

/// The sum of each frame's samples. Several frames are summed side by side, since each addition waits for the last.
fn frame_sums(samples: &[f32]) -> Vec<f32> {
    const AT_ONCE: usize = 8;
    let frames = Vec::from_iter(samples.array_windows::<WINDOW>().step_by(HOP));
    let mut all = Vec::with_capacity(frames.len());
    for some in frames.chunks(AT_ONCE) {
        let rows: [_; AT_ONCE] = std::array::from_fn(|row| some[row % some.len()]);
        let mut sums = [0.0; AT_ONCE];
        for at in 0..WINDOW {
            sums.iter_mut()
                .zip(rows)
                .for_each(|(sum, row)| *sum += row[at]);
        }
        all.extend(&sums[..some.len()]);
    }
    all
}
