//! Linear filters, applied to the spectrum of a whole piece.

use std::cell::RefCell;
use std::f32::consts::PI;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;

use crate::RATE;
use crate::draws::Draws;
use crate::level::factor;

/// A filter's gain is computed at this many frequencies, 2 Hz apart.
const GAIN_STEPS: usize = 4000;
/// Silence of this many samples keeps the end of a piece from ringing into its start.
const MARGIN: usize = 2048;
/// A microphone's response is a sum of this many ripples.
const RIPPLES: usize = 6;

thread_local! {
    static PLANNER: RefCell<RealFftPlanner<f32>> = RefCell::default();
}

/// The frequencies that pass, in hertz. Each edge is 6 dB down.
#[derive(Clone, Copy)]
pub(crate) struct Band {
    pub low: f32,
    pub high: f32,
    /// The width of the slope at each edge.
    pub slope: f32,
}

impl Band {
    pub fn gain(self, hertz: f32) -> f32 {
        let edge = |inside: f32| 0.5 + 0.5 * (PI * (inside / self.slope).clamp(-0.5, 0.5)).sin();
        edge(hertz - self.low) * edge(self.high - hertz)
    }
}

/// The spectrum of the samples, padded or cut to an even `size`.
pub(crate) fn spectrum(samples: &[f32], size: usize) -> Vec<Complex32> {
    let transform = PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(size));
    let mut padded = samples.to_vec();
    padded.resize(size, 0.0);
    let mut bins = transform.make_output_vec();
    (transform.process(&mut padded, &mut bins)).expect("the buffers have the transform's size");
    bins
}

/// The first `length` samples that have this spectrum.
pub(crate) fn waveform(mut bins: Vec<Complex32>, length: usize) -> Vec<f32> {
    let last = bins.len() - 1;
    let transform = PLANNER.with_borrow_mut(|planner| planner.plan_fft_inverse(2 * last));
    (bins[0].im, bins[last].im) = (0.0, 0.0);
    let mut samples = transform.make_output_vec();
    (transform.process(&mut bins, &mut samples)).expect("the spectrum is of real samples");
    let scale = 1.0 / samples.len() as f32;
    samples.truncate(length);
    samples.iter_mut().for_each(|sample| *sample *= scale);
    samples
}

/// Multiplies each frequency, in hertz, by its `gain`, and delays nothing.
pub(crate) fn filtered(samples: &[f32], gain: impl Fn(f32) -> f32) -> Vec<f32> {
    let hertz = |step: usize| step as f32 * RATE / 2.0 / GAIN_STEPS as f32;
    let gains: Vec<f32> = (0..=GAIN_STEPS).map(|step| gain(hertz(step))).collect();
    let size = (samples.len() + MARGIN).next_power_of_two();
    let mut bins = spectrum(samples, size);
    for (index, bin) in bins.iter_mut().enumerate() {
        *bin *= gains[index * 2 * GAIN_STEPS / size];
    }
    waveform(bins, samples.len())
}

/// The convolution, without what rings on past the end of the samples.
pub(crate) fn convolved(samples: &[f32], response: &[f32]) -> Vec<f32> {
    let size = (samples.len() + response.len()).next_power_of_two();
    let mut bins = spectrum(samples, size);
    for (bin, gain) in bins.iter_mut().zip(spectrum(response, size)) {
        *bin *= gain;
    }
    waveform(bins, samples.len())
}

/// A smooth, uneven gain for each frequency, of some `decibels` to either side of 1.
pub(crate) fn uneven(draws: &mut Draws, decibels: f32) -> impl Fn(f32) -> f32 + use<> {
    let sizes: [f32; RIPPLES] = std::array::from_fn(|_| draws.setting(-decibels..decibels));
    move |hertz| {
        let place = PI * (2.0 * hertz / RATE).sqrt();
        let ripple = |(turns, size): (u8, f32)| size * (f32::from(turns) * place).cos();
        factor((1..).zip(sizes).map(ripple).sum())
    }
}

/// A microphone: an uneven response that falls away at its low end, and often at its high end too.
pub(crate) fn microphone(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let unevenness = draws.setting(0.5..4.0);
    let response = uneven(draws, unevenness);
    let (low, low_order) = (draws.setting(20.0..300.0), draws.setting(1.5..5.0));
    let high = draws.setting(2500.0..12_000.0);
    let high_order = draws.setting(0.7..3.5).exp();
    filtered(&samples, |hertz| {
        let above = 1.0 + (hertz / high).powf(high_order);
        let below = 1.0 + (low / hertz.max(1.0)).powf(low_order);
        response(hertz) / (above * below)
    })
}
